import * as z from 'zod';
import { LIMITS } from '../core/basics/limits.js';
import { ShownUnits } from '../core/scenario/display-units.js';
import type { WrittenUnits } from '../core/scenario/expect/verdict.js';
import { numberIn, objectOf, parse, wholeNumberIn } from '../core/scenario/input-checks.js';
import { type ScenarioInput, scenarioSchema } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import type { ClassSet } from '../lab/class-sets/class-set.js';
import { type ClassSetOptions, MOST_IN_A_SET } from '../lab/class-sets/options.js';
import { MOST_SEED } from '../lab/sweeps/options.js';
import { parseScatter } from '../lab/sweeps/scatter/parse-scatter.js';
import { withOptionNames } from './flags-to-option-names.js';
import { SCATTER_OPTION } from './sweep.js';

export type { ClassSet };

export interface MeasureOptions extends ClassSetOptions {
  /** By field: `"40..80"` draws evenly, and `"60+-5"` normally. */
  scatter?: Record<string, string>;
  onProgress?: (doneCount: number, copyCount: number) => void;
  signal?: AbortSignal;
}

const LENGTHS = 'a list of one length or more, in cm, or text such as "20cm..1m:20cm"';
const optionsSchema = objectOf({
  copies: wholeNumberIn(1, MOST_IN_A_SET.copies),
  scatter: SCATTER_OPTION,
  seed: wholeNumberIn(0, MOST_SEED),
  rate: z.number({ error: 'a number of Hz' }),
  noise: z.number({ error: 'a number of rad' }),
  maxTime: numberIn(0, LIMITS.seconds, 's'),
  lengths: z.union([z.array(z.number()).min(1, { error: LENGTHS }), z.string()], { error: LENGTHS }),
  swings: wholeNumberIn(1, MOST_IN_A_SET.swings),
  trials: wholeNumberIn(1, MOST_IN_A_SET.trials),
  stopwatchError: z.number({ error: 'a number of s' }),
  onProgress: z.instanceof(Function, { error: 'a function' }),
  signal: z.instanceof(AbortSignal, { error: 'an AbortSignal' }),
}).partial();

/** The files that `pendulum measure` writes, as text. Angles are recorded in rad. */
export function measure(scenario: ScenarioInput, options: MeasureOptions = {}): Promise<ClassSet> {
  return measureInUnits(scenario, options, undefined);
}

export function measureInUnits(
  scenario: ScenarioInput,
  options: MeasureOptions,
  writtenUnits: WrittenUnits | undefined,
): Promise<ClassSet> {
  return withOptionNames(async () => {
    parse(scenarioSchema, scenario, 'the scenario');
    const { scatter = {}, ...given } = parse(optionsSchema, options, 'the options');
    const scattered = Object.entries(scatter).map(([field, text]) => parseScatter(`${field}=${text}`, scenario));
    // Loaded here, so that a program that never measures starts no slower.
    const { makeClassSet } = await import('../lab/class-sets/class-set.js');
    const request = { ...given, onProgress: options.onProgress, units: ShownUnits.of(writtenUnits) };
    const set = await makeClassSet(scenario, scattered, request);
    return { ...set, warnings: [...unitWarningsOf(scenario), ...set.warnings] };
  });
}
