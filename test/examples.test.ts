import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { runChecked } from '../src/lab/runs/run-scenario.js';
import { ExpectationCheck } from '../src/core/scenario/expect/check.js';
import { parseTargetOfRun, withValues } from '../src/core/scenario/parse-field-path.js';
import { openScenarioFile } from '../src/library/read-file.js';
import { runInProcess } from './support/reference.js';

const DIRECTORY = join(import.meta.dirname, '../examples');

describe('the examples', () => {
  for (const file of readdirSync(DIRECTORY).filter((name) => name.endsWith('.yaml'))) {
    it(`${file} runs to its end with no warning, and as it expects`, async () => {
      const { scenario, warnings, expect: expectations } = await openScenarioFile(join(DIRECTORY, file));
      // An endless one gets an end.
      const maxTime = scenario.maxTime || 20;
      const result = await runInProcess({ ...scenario, maxTime });
      expect([...warnings, ...result.warnings]).to.deep.equal([]);
      expect(result).to.include({ isFinished: true, time: maxTime });
      if (!expectations) return;
      const check = new ExpectationCheck(expectations);
      const verdicts = check.verdicts(await runChecked(scenario, {}, check));
      expect(verdicts.filter(({ passed }) => !passed)).to.deep.equal([]);
    });
  }

  for (const file of readdirSync(DIRECTORY, { recursive: true }).filter((name) =>
    /^(lab.|lqr.)?[\w-]+\.yaml$/.test(name),
  ))
    it(`${file} says what to look at, and runs at both ends of each slider`, async () => {
      const { scenario, warnings } = await openScenarioFile(join(DIRECTORY, file));
      expect(warnings).to.deep.equal([]);
      expect(scenario).to.include.keys('title', 'description', 'sliders');
      for (const { field, min, max } of scenario.sliders)
        for (const value of [min, max]) {
          const moved = withValues(scenario, [parseTargetOfRun(field, scenario)], [value]);
          const maxTime = Math.min(20, scenario.maxTime || Infinity);
          const result = await runInProcess({ ...moved, maxTime, control: undefined });
          expect(result.warnings, `${field} = ${value}`).to.deep.equal([]);
        }
    });
});
