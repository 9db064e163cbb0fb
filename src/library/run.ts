import * as z from 'zod';
import { badInput } from '../core/basics/errors.js';
import { describeValue, flag, listOf, numberIn, parse } from '../core/scenario/input-checks.js';
import type { ExpectationCheck } from '../core/scenario/expect/check.js';
import { type ScenarioInput, time } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import { warningsOfNoRise } from '../lab/questions/questioned-run.js';
import { readMeasure } from '../lab/questions/read-formulas.js';
import { LocalEngine } from '../lab/runs/in-process-engine.js';
import { spanWithin } from '../lab/runs/time-span.js';
import { runChecked } from '../lab/runs/run-scenario.js';
import type { Controller, RunOptions as LabOptions, RunResult } from '../lab/runs/types.js';
import { withOptionNames } from './flags-to-option-names.js';

export interface ControllerOptions {
  /** A function of a sample; or a shell command, started for each run, that answers lines of JSON. */
  controller?: Controller | string;
  /** s that such a command has for each answer, its start included. Default: 30. */
  wait?: number;
}

export type RunOptions = Omit<LabOptions, 'controller'> & ControllerOptions;

const MOST_MEASURES = 100;
const MOST_WAIT_SECONDS = 1e9;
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
const wait = numberIn(0.001, MOST_WAIT_SECONDS, 's').optional();
export const CONTROLLER_OPTIONS = {
  controller: z
    .custom<Controller | string>((value) => typeof value === 'string' || typeof value === 'function', {
      error: 'a function of a sample, or a command as text',
    })
    .optional(),
  wait,
};
const questionsSchema = z.object({
  ...QUESTION_OPTIONS,
  wait,
  lyapunov: z.union([flag, z.literal('largest')], { error: 'true, false or "largest"' }).optional(),
});

const OTHER_OPTIONS: (keyof RunOptions)[] = ['controller', 'samplers', 'everySwing', 'onProgress', 'signal'];
const OPTION_NAMES = [...Object.keys(questionsSchema.shape), ...OTHER_OPTIONS];

const warningsOfUnknownOptions = (options: RunOptions): string[] =>
  Object.keys(options)
    .filter((key) => !OPTION_NAMES.includes(key))
    .map(
      (key) =>
        `${describeValue(key)} is an unknown option, and has no effect; the options are ${OPTION_NAMES.join(', ')}`,
    );

function requireUsableSpan(scenario: ScenarioInput, { fromTime, toTime, sectionAt, measure = [] }: RunOptions): void {
  const [from, to] = [fromTime, toTime].map((seconds) => (seconds === undefined ? undefined : { seconds, unit: 's' }));
  if (!from && !to) return;
  const { simulation } = new LocalEngine(scenario);
  if (sectionAt === undefined && measure.every((text) => readMeasure(text, simulation.world).totals.length === 0))
    throw badInput(`${from ? '--from' : '--to'} needs --section-at, or a measure with max(…), min(…) or rms(…)`);
  spanWithin({ from, to }, simulation.scenario.maxTime);
}

async function runControlled(
  scenario: ScenarioInput,
  { controller, ...options }: RunOptions,
  check?: ExpectationCheck,
): Promise<RunResult> {
  if (typeof controller !== 'string') {
    if (options.wait !== undefined) throw badInput('--wait needs --controller to be a command');
    return runChecked(scenario, { ...options, controller }, check);
  }
  const { withControllerProgram } = await import('./controller-program/controller-program.js');
  return withControllerProgram(controller, options, (program) =>
    runChecked(scenario, { ...options, controller: program }, check),
  );
}

/** Runs a scenario flat out to its `maxTime`, in this process, and measures each pendulum's latest swing. */
export function runScenario(scenario: ScenarioInput, options: RunOptions = {}): Promise<RunResult> {
  return runAndCheck(scenario, options);
}

export async function runAndCheck(
  scenario: ScenarioInput,
  options: RunOptions,
  check?: ExpectationCheck,
): Promise<RunResult> {
  const isAsking = Object.keys(parse(questionsSchema, options, 'the options')).length > 0;
  const compute = async () => {
    requireUsableSpan(scenario, options);
    const result = await runControlled(scenario, options, check);
    // No reader of text has looked at the units of a program's plain numbers.
    const ofInput = [...warningsOfUnknownOptions(options), ...unitWarningsOf(scenario)];
    return { ...result, warnings: [...ofInput, ...result.warnings, ...warningsOfNoRise(result)] };
  };
  return isAsking || typeof options.controller === 'string' ? withOptionNames(compute) : compute();
}
