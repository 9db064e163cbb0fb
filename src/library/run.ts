import * as z from 'zod';
import { flag, listOf, parse } from '../core/scenario/input-checks.js';
import { type ScenarioInput, time } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import { warningsOfNoRise } from '../lab/questions/questioned-run.js';
import { runScenario as run } from '../lab/runs/run-scenario.js';
import type { RunOptions, RunResult } from '../lab/runs/types.js';
import { withOptionNames } from './flags-to-option-names.js';

const MOST_MEASURES = 100;
const formula = z.string({ error: 'a formula, as text' });

/** Those that a run and a sweep share. */
export const QUESTION_OPTIONS = {
  until: formula.optional(),
  sectionAt: formula.optional(),
  measure: listOf(formula, MOST_MEASURES).optional(),
  energy: z.number({ error: 'a number of joules' }).optional(),
  solve: z.string({ error: 'a field, such as "0.angularVelocity"' }).optional(),
  fromTime: time.optional(),
  toTime: time.optional(),
};
const questionsSchema = z.object({
  ...QUESTION_OPTIONS,
  lyapunov: z.union([flag, z.literal('largest')], { error: 'true, false or "largest"' }).optional(),
});

/** Runs a scenario flat out to its `maxTime`, in this process, and measures each pendulum's latest swing. */
export async function runScenario(scenario: ScenarioInput, options: RunOptions = {}): Promise<RunResult> {
  const isAsking = Object.keys(parse(questionsSchema, options, 'the options')).length > 0;
  const compute = async () => {
    const result = await run(scenario, options);
    // No reader of text has looked at the units of a program's plain numbers.
    return { ...result, warnings: [...unitWarningsOf(scenario), ...result.warnings, ...warningsOfNoRise(result)] };
  };
  return isAsking ? withOptionNames(compute) : compute();
}
