import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { badInput } from '../core/basics/errors.js';
import { flag, listOf, objectOf, oneOf, parse, wholeNumberIn } from '../core/scenario/input-checks.js';
import { type ScenarioFile, scenarioFileSchema, type ScenarioWithExpect } from '../core/scenario/file/scenario-file.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import { SWING_CHOICES, type SwingChoice } from '../lab/measures/first-last-or-all.js';
import { axisThrough, parseAxis } from '../lab/sweeps/parse-axis.js';
import { MOST_JOBS, MOST_RUNS, MOST_SEED, requireFitting } from '../lab/sweeps/options.js';
import { parseScatter } from '../lab/sweeps/scatter/parse-scatter.js';
import type { SweepVerdict } from '../lab/sweeps/verdict/tally.js';
import type { GridPoint } from '../lab/sweeps/grid.js';
import { MOST_PARTS, type SchedulerOptions, SCHEDULERS } from '../lab/sweeps/scheduler-options.js';
import type { Row } from '../lab/sweeps/result-rows.js';
import type { Questions } from '../lab/questions/inquiry.js';
import type { StartingEnergy } from '../lab/questions/starting-energy.js';
import { CONTROLLER_OPTIONS, type ControllerOptions, QUESTION_OPTIONS } from './run.js';
import { inOptionNames, withOptionNames } from './flags-to-option-names.js';
import type { Answer } from '../lab/sweeps/batch-of-outcomes.js';

/** They are all held at once, at a few hundred bytes each. */
export const MOST_ROWS = 2_000_000;
const MOST_SBATCH_OPTIONS = 100;

export interface SweepOptions<Field extends string = string, Measure extends string = string>
  extends Questions, StartingEnergy, ControllerOptions, SchedulerOptions {
  /** Formulas, or a name such as `period` or `lyapunov`. A row has each under its text. */
  measure?: readonly Measure[];
  /** Go up the range and down again, each run starting where the last ended. */
  carry?: boolean;
  /** By field, such as `length`, `1.mass` or a parameter's name: its values, or text such as `5deg..90deg:5deg`. Two may have several. */
  vary?: Partial<Record<Field, readonly number[] | string>>;
  /** By field, for any number of them: `"1..2"` draws evenly, and `"5+-0.1"` or `"5+-2%"` normally. */
  scatter?: Partial<Record<Field, string>>;
  /** Draws, which are the same for each combination in `vary`. Default 100. */
  runs?: number;
  /** Of the draws. Default 0. */
  seed?: number;
  /** Judge each run by the scenario's `expect`. */
  check?: boolean;
  /** The swing to measure. Default: the last. */
  swing?: SwingChoice;
  /** Give the state once a drive cycle, in place of the swings. */
  section?: boolean;
  /** Threads. Default: one for each core. */
  jobs?: number;
  onProgress?: (doneCount: number, runCount: number) => void;
  /** With `on`: what happens to the job, such as a lost task or a resumption. */
  onNote?: (line: string) => void;
  signal?: AbortSignal;
}

export interface SweepResult<Field extends string = string, Measure extends string = never> {
  /** In the order of the runs, in which the last field changes fastest. */
  rows: (Row & Partial<Record<Measure, number>> & { varied: Record<Field, number> })[];
  /** With `check`. */
  verdict?: SweepVerdict;
  warnings: string[];
}

export const SCATTER_OPTION = z.record(z.string(), z.string({ error: 'text such as "45..55" or "50+-2"' }), {
  error: 'text by field, such as { length: "50+-2" }',
});
const VALUES = 'a list of one number or more, or text such as "5deg..90deg:5deg"';
const optionsSchema = objectOf({
  vary: z
    .record(z.string(), z.union([z.array(z.number()).min(1, { error: VALUES }), z.string()], { error: VALUES }), {
      error: 'values by field, such as { length: [50, 100] }',
    })
    .optional(),
  scatter: SCATTER_OPTION.optional(),
  runs: wholeNumberIn(1, MOST_RUNS).optional(),
  seed: wholeNumberIn(0, MOST_SEED).optional(),
  check: flag.optional(),
  swing: oneOf(SWING_CHOICES).optional(),
  section: flag.optional(),
  carry: flag.optional(),
  ...QUESTION_OPTIONS,
  ...CONTROLLER_OPTIONS,
  on: oneOf(SCHEDULERS).optional(),
  parts: wholeNumberIn(1, MOST_PARTS).optional(),
  sbatch: listOf(z.string({ error: 'text such as "--time=30"' }), MOST_SBATCH_OPTIONS).optional(),
  workDir: z.string({ error: 'a path' }).optional(),
  resume: flag.optional(),
  jobs: wholeNumberIn(1, MOST_JOBS).optional(),
  onProgress: z.instanceof(Function, { error: 'a function' }).optional(),
  onNote: z.instanceof(Function, { error: 'a function' }).optional(),
  signal: z.instanceof(AbortSignal, { error: 'an AbortSignal' }).optional(),
});

/** All that is known before the first run. `file` is what the scenario was read from. */
export async function plannedSweep(input: ScenarioWithExpect, options: SweepOptions, file?: ScenarioFile) {
  const { expect } = parse(scenarioFileSchema.omit({ $schema: true }), input, 'the scenario');
  const scenario = { ...input };
  delete scenario.expect;
  const {
    vary = {},
    scatter = {},
    fromTime,
    toTime,
    jobs,
    signal,
    ...given
  } = parse(optionsSchema, options, 'the options');
  const [from, to] = [fromTime, toTime].map((seconds) => (seconds === undefined ? undefined : { seconds, unit: 's' }));
  const asked = { ...given, onProgress: undefined, onNote: undefined, from, to };
  requireFitting(asked);
  const fields = [...Object.keys(vary), ...Object.keys(scatter)];
  const axes = Object.entries(vary).map(([field, values]) =>
    typeof values === 'string' ? parseAxis(`${field}=${values}`, scenario) : axisThrough(field, values, scenario),
  );
  axes.push(...Object.entries(scatter).map(([field, text]) => parseScatter(`${field}=${text}`, scenario)));
  // Loaded here, so that a program that never sweeps starts no slower.
  const { Sweep } = await import('../lab/sweeps/sweep.js');
  const { answersOnThreads } = await import('./sweep-threads/pool.js');
  const runs = new Sweep(scenario, axes, asked, file ?? { expect });
  // The result calls each field what its caller did.
  const names = runs.axes.map(({ name }, axis) => fields.at(axis) ?? name);
  const warnings = [...unitWarningsOf(scenario), ...axes.flatMap((axis) => axis.warnings), ...runs.firstWarnings];
  const slurm = asked.on && (await import('./slurm/answers-on-slurm.js'));
  const onNote = (line: string) => options.onNote?.(inOptionNames(line));
  const answersAt = (points: GridPoint[]) =>
    slurm
      ? slurm.answersOnSlurm(runs.plan, points, { ...options, onNote })
      : answersOnThreads(runs.plan, points, jobs, signal);
  return { runs, names, warnings, answersAt };
}

/** One function answers all the runs, and cannot be copied. So the first run is made again after the last. */
function requireNoMemory(first: Answer | undefined, again: Answer): void {
  if (!isDeepStrictEqual(first, again))
    throw badInput(
      'the controller gave the first run another result when it was repeated, so it carries something from run to run, or is random; have it start afresh when sample is 0',
    );
}

/** Runs a scenario for every combination of some fields' values, or for draws of them, on threads, as `pendulum sweep` does. */
export function sweep<Field extends string, Measure extends string = never>(
  input: ScenarioWithExpect,
  options: SweepOptions<Field, Measure>,
): Promise<SweepResult<Field, Measure>> {
  return withOptionNames(async () => {
    const { runs, names, warnings, answersAt } = await plannedSweep(input, options);
    const [{ points }, { signal }] = [runs, options];
    const rows: SweepResult<Field, Measure>['rows'] = [];
    let doneCount = 0;
    let firstAnswer: Answer | undefined;
    try {
      for await (const [point, answer] of answersAt(points)) {
        signal?.throwIfAborted();
        firstAnswer ??= answer;
        const run = runs.take(point, answer);
        const varied = Object.fromEntries(names.map((field, axis) => [field, point[axis]])) as Record<Field, number>;
        for (const row of run.rows) rows.push({ varied, ...row } as (typeof rows)[number]);
        if (rows.length > MOST_ROWS)
          throw badInput(`the sweep has more than ${MOST_ROWS} rows; run it in several parts`);
        warnings.push(...run.warnings);
        // Slurm's runs finish in any order, and are counted as they do.
        if (!options.on) options.onProgress?.(++doneCount, points.length);
      }
      if (typeof options.controller === 'function' && points.length > 1)
        for await (const [, again] of answersAt([points[0]])) requireNoMemory(firstAnswer, again);
    } catch (error) {
      // Its own reason, as `runScenario` gives it.
      signal?.throwIfAborted();
      throw error;
    }
    return {
      rows,
      ...(runs.tally && { verdict: runs.tally.verdict(names) }),
      warnings: [...warnings, ...runs.notes, ...runs.advice],
    };
  });
}
