import * as z from 'zod';
import { objectOf, parse } from '../core/scenario/input-checks.js';
import { type ScenarioInput, scenarioSchema } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import type { LinearModel, LinearRequest } from '../lab/linear/types.js';
import { withOptionNames } from './flags-to-option-names.js';

export type { LinearModel };
export type LinearizeOptions = LinearRequest;

const names = (example: string) => z.array(z.string({ error: 'text' }), { error: `a list, such as ["${example}"]` });
const optionsSchema = objectOf({
  at: z.record(z.string(), z.union([z.number(), z.string()], { error: 'a number, or text such as "180deg"' }), {
    error: 'values by field, such as { "0.angle": "180deg" }',
  }),
  atStart: z.boolean({ error: 'true or false' }),
  withoutForces: z.union([z.boolean(), names('force-0')], { error: 'true, false or a list of ids' }),
  inputs: names('0.torque'),
  outputs: names('0.angle'),
  rate: z.number({ error: 'a number of Hz' }),
}).partial();

/** The linear model about the equilibrium nearest the start, as `pendulum linearize --json` gives it. */
export function linearize(scenario: ScenarioInput, options: LinearizeOptions = {}): Promise<LinearModel> {
  return withOptionNames(async () => {
    parse(scenarioSchema, scenario, 'the scenario');
    const request = parse(optionsSchema, options, 'the options');
    // Loaded here, so that a program that never linearises starts no slower.
    const { model } = (await import('../lab/linear/linearize.js')).linearize(scenario, request);
    return { ...model, warnings: [...unitWarningsOf(scenario), ...model.warnings] };
  });
}
