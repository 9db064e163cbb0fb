import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { openScenarioFile } from '../src/scenario/read-file.js';
import { runInProcess } from './support/reference.js';

const DIRECTORY = join(import.meta.dirname, '../examples');

describe('the examples', () => {
  for (const file of readdirSync(DIRECTORY).filter((name) => name.endsWith('.yaml'))) {
    it(`${file} runs to its end with no warning`, async () => {
      const { scenario, warnings } = await openScenarioFile(join(DIRECTORY, file));
      // An endless one gets an end.
      const maxTime = scenario.maxTime || 20;
      const result = await runInProcess({ ...scenario, maxTime });
      expect([...warnings, ...result.warnings]).to.deep.equal([]);
      expect(result).to.include({ isFinished: true, time: maxTime });
    });
  }
});
