import * as z from 'zod';
import { badInput } from '../core/basics/errors.js';
import { flag, objectOf, oneOf, parse, wholeNumberIn } from '../core/scenario/input-checks.js';
import { type ScenarioInput, scenarioSchema, time } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import { SWING_CHOICES, type SwingChoice } from '../lab/measures/first-last-or-all.js';
import { axisThrough, parseAxis } from '../lab/sweeps/parse-axis.js';
import { MOST_JOBS, requireFitting } from '../lab/sweeps/options.js';
import type { Row } from '../lab/sweeps/result-rows.js';
import { withOptionNames } from './flags-to-option-names.js';

/** They are all held at once, at a few hundred bytes each. */
const MOST_ROWS = 2_000_000;

export interface SweepOptions<Field extends string = string> {
  /** By field, such as `length`, `1.mass` or a parameter's name: its values, or text such as `5deg..90deg:5deg`. Two may have several. */
  vary: Record<Field, readonly number[] | string>;
  /** The swing to measure. Default: the last. */
  swing?: SwingChoice;
  /** Give the state once a drive cycle, in place of the swings. */
  section?: boolean;
  /** s, for a section. */
  fromTime?: number;
  toTime?: number;
  /** Threads. Default: one for each core. */
  jobs?: number;
  onProgress?: (doneCount: number, runCount: number) => void;
  signal?: AbortSignal;
}

export interface SweepResult<Field extends string = string> {
  /** In the order of the runs, in which the last field changes fastest. */
  rows: (Row & { varied: Record<Field, number> })[];
  warnings: string[];
}

const VALUES = 'a list of one number or more, or text such as "5deg..90deg:5deg"';
const optionsSchema = objectOf({
  vary: z.record(z.string(), z.union([z.array(z.number()).min(1, { error: VALUES }), z.string()], { error: VALUES }), {
    error: 'values by field, such as { length: [50, 100] }',
  }),
  swing: oneOf(SWING_CHOICES).optional(),
  section: flag.optional(),
  fromTime: time.optional(),
  toTime: time.optional(),
  jobs: wholeNumberIn(1, MOST_JOBS).optional(),
  onProgress: z.instanceof(Function, { error: 'a function' }).optional(),
  signal: z.instanceof(AbortSignal, { error: 'an AbortSignal' }).optional(),
});

/** Runs a scenario for every combination of some fields' values, on threads, as `pendulum sweep` does. */
export function sweep<Field extends string>(
  scenario: ScenarioInput,
  options: SweepOptions<Field>,
): Promise<SweepResult<Field>> {
  return withOptionNames(async () => {
    parse(scenarioSchema, scenario, 'the scenario');
    const { vary, swing, section, fromTime, toTime, jobs, signal } = parse(optionsSchema, options, 'the options');
    const [from, to] = [fromTime, toTime].map((seconds) =>
      seconds === undefined ? undefined : { seconds, unit: 's' },
    );
    const asked = { swing, section, from, to };
    requireFitting(asked);
    const fields = Object.keys(vary);
    const axes = Object.entries(vary).map(([field, values]) =>
      typeof values === 'string' ? parseAxis(`${field}=${values}`, scenario) : axisThrough(field, values, scenario),
    );
    // Loaded here, so that a program that never sweeps starts no slower.
    const { Sweep } = await import('../lab/sweeps/sweep.js');
    const { answersOnThreads } = await import('./sweep-threads/pool.js');
    const runs = new Sweep(scenario, axes, asked);
    const rows: SweepResult<Field>['rows'] = [];
    const warnings = [...unitWarningsOf(scenario), ...axes.flatMap((axis) => axis.warnings)];
    let doneCount = 0;
    try {
      for await (const [point, answer] of answersOnThreads(runs.plan, runs.points, jobs, signal)) {
        signal?.throwIfAborted();
        const run = runs.take(point, answer);
        const varied = Object.fromEntries(fields.map((field, axis) => [field, point[axis]])) as Record<Field, number>;
        for (const row of run.rows) rows.push({ varied, ...row });
        if (rows.length > MOST_ROWS)
          throw badInput(`the sweep has more than ${MOST_ROWS} rows; run it in several parts`);
        warnings.push(...run.warnings);
        options.onProgress?.(++doneCount, runs.points.length);
      }
    } catch (error) {
      // Its own reason, as `runScenario` gives it.
      signal?.throwIfAborted();
      throw error;
    }
    return { rows, warnings: [...warnings, ...runs.advice] };
  });
}
