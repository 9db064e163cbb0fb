import { expectToMatch, referenceCases, referenceResult } from './support/reference.js';

describe('the reference cases, in one process', () => {
  for (const reference of referenceCases) {
    it(`${reference.name}: ${reference.about}`, async () => {
      expectToMatch(await referenceResult(reference.name), reference);
    });
  }
});
