// One run of a sweep.
import { LocalEngine } from '../runs/in-process-engine.js';
import { sectionObserver } from '../runs/run-samplers.js';
import { runScenario, runWithoutSwings } from '../runs/run-scenario.js';
import { requireSections } from '../runs/poincare-sections.js';
import type { Controller, Sample } from '../runs/types.js';
import { badInput } from '../../core/basics/errors.js';
import { compareInstants, secondsOf } from '../../core/basics/time.js';
import { type Target, withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { spanWithin } from '../runs/time-span.js';
import { hasSwingChanged } from '../measures/first-last-or-all.js';
import { refuseEndless } from '../runs/run-wide-settings.js';
import type { GridPoint } from './grid.js';
import { formulasOf, measuresSwings, type SweepOptions } from './options.js';
import { type CarriedState, inWholeCycles, startingFrom } from './carry.js';
import { type Questions, readQuestions } from '../questions/inquiry.js';
import { MOST_SECTION_ROWS, warningsOfNoRise } from '../questions/questioned-run.js';
import { startWithEnergy, velocityToSolve } from '../questions/starting-energy.js';
import { type Ending, type Row, rowsOf, rowsOfSection } from './result-rows.js';

export interface SweepPlan {
  scenario: ScenarioInput;
  targets: Target[];
  options: SweepOptions;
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
}

/** Throws what the run would, as far as that shows before it starts. */
export function requireRunnable({ scenario, targets, options }: SweepPlan, point: GridPoint): void {
  const varied = withValues(scenario, targets, point);
  refuseEndless(varied);
  const local = new LocalEngine(varied);
  if (options.section) sectionSpanOf(local, options);
  else spanWithin(options, local.simulation.scenario.maxTime);
  readQuestions(questionsOf(options), local.simulation.world);
  if (options.carry) inWholeCycles(varied);
}

export function questionsOf(options: SweepOptions): Questions {
  const { until, sectionAt, from, to } = options;
  return { until, sectionAt, measure: formulasOf(options), fromTime: from?.seconds, toTime: to?.seconds };
}

export async function outcomeAt(
  { scenario, targets, options }: SweepPlan,
  point: GridPoint,
  carried?: CarriedState,
): Promise<Outcome> {
  let varied = withValues(scenario, targets, point);
  if (options.carry) varied = inWholeCycles(carried ? startingFrom(varied, carried) : varied);
  const solved = velocityToSolve(varied, options);
  const start = solved && options.energy !== undefined ? startWithEnergy(varied, solved, options.energy) : varied;
  if ('leastJoules' in start) return { rows: [], warnings: [], ...start };
  const controller = typeof options.controller === 'function' ? options.controller : undefined;
  if (options.section && controller) return controlledSectionOf(start, options, controller);
  if (options.section) return sectionOf(new LocalEngine(start), options);
  const hasSwings = measuresSwings(options);
  const result = await (hasSwings ? runScenario : runWithoutSwings)(start, {
    ...questionsOf(options),
    controller,
    everySwing: options.swing === 'all',
    lyapunov: options.measure?.includes('lyapunov') && 'largest',
  });
  const { section, warnings, carts } = result;
  const pendulums = hasSwings ? result.pendulums : result.pendulums.map((each) => ({ ...each, motion: undefined }));
  const outcome = section
    ? { rows: rowsOfSection(section), warnings: [...warnings, ...warningsOfNoRise(result)] }
    : outcomeOf({ ...result, pendulums }, options);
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
