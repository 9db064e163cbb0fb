// One run of a sweep.
import { LocalEngine } from '../runs/in-process-engine.js';
import { sectionObserver } from '../runs/run-samplers.js';
import { runChecked, runWithoutSwings } from '../runs/run-scenario.js';
import type { ClosingController } from '../runs/command-sources.js';
import { requireSections } from '../runs/poincare-sections.js';
import type { Controller, Sample } from '../runs/types.js';
import { badInput, type Failure, failureIn, PendulumError } from '../../core/basics/errors.js';
import { ExpectationCheck } from '../../core/scenario/expect/check.js';
import { expectationErrors } from '../../core/scenario/expect/impossible-expectations.js';
import type { Expectations } from '../../core/scenario/expect/schema.js';
import type { WrittenUnits } from '../../core/scenario/expect/verdict.js';
import { invalid } from '../../core/scenario/input-checks.js';
import { problemsOfScenario } from '../../core/scenario/scenario-problems.js';
import { BROKE_DOWN, COULD_NOT_START, type Judgement, judgementOf } from './verdict/judge-run.js';
import { compareInstants, secondsOf } from '../../core/basics/time.js';
import { type Target, withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { spanWithin } from '../runs/time-span.js';
import { hasSwingChanged } from '../measures/first-last-or-all.js';
import { refuseEndless } from '../runs/run-wide-settings.js';
import { type GridPoint, runNumberOf } from './grid.js';
import { formulasOf, measuresSwings, type SweepOptions } from './options.js';
import { type CarriedState, inWholeCycles, startingFrom } from './carry.js';
import { type Questions, readQuestions } from '../questions/inquiry.js';
import { MOST_SECTION_ROWS, warningsOfNoRise } from '../questions/questioned-run.js';
import { startWithEnergy, velocityToSolve } from '../questions/starting-energy.js';
import { emptyRowsOf, type Ending, type Row, rowsOf, rowsOfSection } from './result-rows.js';

export interface SweepPlan {
  scenario: ScenarioInput;
  targets: Target[];
  options: SweepOptions;
  /** Only if the runs are to be checked. */
  expect?: Expectations;
  writtenUnits?: WrittenUnits;
  /** See side-by-side.ts. */
  isSideBySide?: boolean;
}

export interface Outcome {
  rows: Row[];
  warnings: string[];
  /** Some pendulum's last swing is unlike its first. */
  hasSwingChanged?: boolean;
  /** It was left out, since its start has more than the energy that was asked for. */
  leastJoules?: number;
  /** For the next run of a carried sweep. */
  end?: CarriedState;
  /** If it was checked, or broke down. */
  judgement?: Judgement;
  /** It broke down before its controller had got going. */
  earlyError?: Failure;
}

/** A program that answers once and ends is found out at the second sample. */
const MOST_EARLY_SAMPLES = 2;

/** Throws what the run would, as far as that shows before it starts. */
export function requireRunnable({ scenario, targets, options, expect }: SweepPlan, point: GridPoint): void {
  const varied = withValues(scenario, targets, point);
  refuseEndless(varied);
  const local = new LocalEngine(varied);
  if (options.section) sectionSpanOf(local, options);
  else spanWithin(options, local.simulation.scenario.maxTime);
  readQuestions(questionsOf(options), local.simulation.world);
  if (options.carry) inWholeCycles(varied);
  const errors = expect ? expectationErrors(expect, local.simulation.scenario) : [];
  if (errors.length > 0) throw invalid(errors);
}

export function questionsOf(options: SweepOptions): Questions {
  const { until, sectionAt, from, to } = options;
  return { until, sectionAt, measure: formulasOf(options), fromTime: from?.seconds, toTime: to?.seconds };
}

/** In a sweep that is scattered or checked, a breakdown is an outcome like another. In any other it is thrown. */
export async function outcomeAt(plan: SweepPlan, point: GridPoint, carried?: CarriedState): Promise<Outcome> {
  let sampleCount = 0;
  const { controller } = plan.options;
  const counting = (given: ClosingController): ClosingController => {
    const answer: Controller = (sample) => {
      sampleCount++;
      return given(sample);
    };
    return Object.assign(answer, { close: given.close });
  };
  try {
    return await wholeOutcomeAt(
      plan,
      point,
      carried,
      typeof controller === 'function' ? counting(controller) : undefined,
    );
  } catch (error) {
    const goesOn = plan.expect !== undefined || runNumberOf(point, plan.targets) !== undefined;
    if (!goesOn || !(error instanceof PendulumError) || error.code === 'CANCELLED') throw error;
    const isInvalid = problemsOfScenario(withValues(plan.scenario, plan.targets, point)).errors.length > 0;
    return {
      rows: emptyRowsOf(plan.scenario),
      warnings: [],
      judgement: { failures: [{ cause: isInvalid ? COULD_NOT_START : BROKE_DOWN, message: error.message }] },
      ...(sampleCount > 0 && sampleCount <= MOST_EARLY_SAMPLES && { earlyError: failureIn(error) }),
    };
  }
}

async function wholeOutcomeAt(
  { scenario, targets, options, expect, writtenUnits }: SweepPlan,
  point: GridPoint,
  carried: CarriedState | undefined,
  controller: Controller | undefined,
): Promise<Outcome> {
  let varied = withValues(scenario, targets, point);
  if (options.carry) varied = inWholeCycles(carried ? startingFrom(varied, carried) : varied);
  const solved = velocityToSolve(varied, options);
  const start = solved && options.energy !== undefined ? startWithEnergy(varied, solved, options.energy) : varied;
  if ('leastJoules' in start) return { rows: [], warnings: [], ...start };
  if (options.section && controller) return controlledSectionOf(start, options, controller);
  if (options.section) return sectionOf(new LocalEngine(start), options);
  const hasSwings = measuresSwings(options);
  const check = expect && new ExpectationCheck(expect, writtenUnits);
  const result = await runChecked(
    start,
    {
      ...questionsOf(options),
      controller,
      skipsSwings: !hasSwings && !expect?.period?.length,
      everySwing: options.swing === 'all',
      lyapunov: options.measure?.includes('lyapunov') && 'largest',
    },
    check,
  );
  const { section, warnings, carts } = result;
  const pendulums = hasSwings ? result.pendulums : result.pendulums.map((each) => ({ ...each, motion: undefined }));
  const outcome = section
    ? { rows: rowsOfSection(section), warnings: [...warnings, ...warningsOfNoRise(result)] }
    : outcomeOf({ ...result, pendulums }, options);
  if (check) return { ...outcome, judgement: judgementOf(check, result) };
  return options.carry ? { ...outcome, end: { pendulums, carts } } : outcome;
}

export function outcomeOf(result: Ending & { warnings: string[] }, { swing }: SweepOptions): Outcome {
  const { warnings, pendulums } = result;
  return {
    rows: rowsOf(result, swing),
    warnings,
    hasSwingChanged: pendulums.some(({ motion, ...each }) => motion && hasSwingChanged({ motion, ...each })),
  };
}

function sectionSpanOf({ simulation }: LocalEngine, options: SweepOptions) {
  const span = spanWithin(options, simulation.scenario.maxTime);
  const sections = [...requireSections(simulation)];
  requireFewRows(sections.reduce((sum, [rate, ids]) => sum + rate * (span.toTime - span.fromTime) * ids.length, 0));
  return span;
}

function requireFewRows(count: number): void {
  if (count > MOST_SECTION_ROWS)
    throw badInput(
      `the section has ${Math.round(count)} rows or more, and one run may have ${MOST_SECTION_ROWS}; give a later --from`,
    );
}

function addToSection(rows: Row[], { time, pendulums }: Sample): void {
  for (const { id, angle, angularVelocity } of pendulums) rows.push({ time, id, angle, angularVelocity });
  // An event may have raised a frequency.
  requireFewRows(rows.length);
}

const warningsOfSection = (rows: Row[]) => (rows.length > 0 ? [] : ['no drive cycle ends in that span of time']);

async function controlledSectionOf(
  start: ScenarioInput,
  options: SweepOptions,
  controller: Controller,
): Promise<Outcome> {
  const rows: Row[] = [];
  const onSample = (sample: Sample) => addToSection(rows, sample);
  const span = sectionSpanOf(new LocalEngine(start), options);
  const { warnings } = await runWithoutSwings(start, {
    controller,
    samplers: [{ rate: 'drive-cycle', ...span, onSample }],
  });
  return { rows, warnings: [...warnings, ...warningsOfSection(rows)] };
}

function sectionOf(local: LocalEngine, options: SweepOptions): Outcome {
  const { simulation } = local;
  const { control, world } = simulation;
  const rows: Row[] = [];
  const onSample = (sample: Sample) => addToSection(rows, sample);
  const span = sectionSpanOf(local, options);
  const observer = sectionObserver({ rate: 'drive-cycle', ...span, onSample }, simulation);
  for (;;) {
    while (!control.isReturnDue && compareInstants(observer.dueAt, world.now) <= 0) observer.look(world);
    const isPast = observer.dueAt.tick === Infinity && secondsOf(world.now) > span.toTime;
    if (control.isFinished || (isPast && !options.carry)) break;
    local.tickToward(observer.dueAt);
    simulation.takeNews();
  }
  return {
    rows,
    ...(options.carry && { end: simulation.state({ limit: Infinity }) }),
    warnings: [...local.warnings, ...warningsOfSection(rows)],
  };
}
