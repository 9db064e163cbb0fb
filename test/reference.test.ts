import { expectToMatch, referenceCases, runInProcess } from './support/reference.js';

describe('the reference cases, in one process', () => {
  for (const reference of referenceCases) {
    it(`${reference.name}: ${reference.about}`, async () => {
      expectToMatch(await runInProcess(reference.scenario), reference);
    });
  }
});
