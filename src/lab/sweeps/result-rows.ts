import type { PendulumState } from '../../core/model/state-types.js';
import type { Direction } from './carry.js';
import type { RunResult, SectionPoint } from '../runs/types.js';
import type { Measures } from '../../core/model/swing-types.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { SwingChoice } from '../measures/first-last-or-all.js';
import { badInput } from '../../core/basics/errors.js';
import { type BodyReading, type BodyReadings, readingsOfState } from '../../core/model/body-readings.js';
import { partIdsIn, pendulumIdsIn, withValues } from '../../core/scenario/parse-field-path.js';
import type { Axis } from './parse-axis.js';
import { isScattered } from './scatter/parse-scatter.js';
import { hasCarts, hasDrive, readingsIn } from '../runs/run-wide-settings.js';
import { formulasOf, isSteadyMeasure, type Measure, MEASURES, measuresSwings, type SweepOptions } from './options.js';

const NO_DRIVE = "nothing is driven; give a driveTorque, a pump, or a cart's shake";

/** Of a pendulum, of one of its swings, of a cart, or of a section's moment. What does not apply is left out. */
export interface Row extends Partial<
  Record<
    Measure | 'id' | 'swing' | 'startTime' | 'time' | 'firstPeriod' | 'lyapunovUncertainty' | 'position' | 'velocity',
    number
  >
> {
  direction?: Direction;
  cart?: string;
  motion?: Measures['motion'];
  stateHash?: string;
  /** Of a scatter: the number of its draw, from 1. */
  run?: number;
  passed?: boolean;
  /** The least room that an expectation had left, as a share of what it allows. Below 0, it failed. */
  margin?: number;
  /** The first expectation that failed, or why the run broke down. */
  failure?: string;
}
export type Column = keyof Row;
export interface Ending extends Pick<RunResult, 'carts' | 'collisionCount' | 'stateHash' | 'measures' | 'lyapunov'> {
  pendulums: (PendulumState & Partial<Measures>)[];
}

/** A row also has a cell for each formula that is measured, under its text. */
export const cellOf = (row: Row, column: string): string | number | boolean | undefined =>
  Object.hasOwn(row, column) ? row[column as Column] : undefined;

const OTHER_COLUMNS: Column[] = ['id', 'swing', 'startTime', 'time', 'firstPeriod', 'cart', 'motion', 'stateHash'];
export const isColumn = (name: string): boolean =>
  Object.hasOwn(MEASURES, name) || OTHER_COLUMNS.some((column) => column === name);

/** A formula's cell would take the place of the row's own. `time` is the same either way. */
export function refuseTakenName(formula: string, ofRun: readonly Column[]): void {
  if (
    formula !== 'time' &&
    [...OTHER_COLUMNS, ...ofRun, 'direction', 'lyapunovUncertainty', 'varied'].includes(formula)
  )
    throw badInput(`--measure is ${formula}, which is the name of another column; write it as (${formula})`);
}

export const FINAL_READINGS: Record<BodyReading, Measure> = {
  current: 'finalCurrent',
  length: 'finalLength',
  hoistSpeed: 'finalHoistSpeed',
  stretch: 'finalStretch',
  stretchVelocity: 'finalStretchVelocity',
  tension: 'finalTension',
};

/** Those that tell of a run as a whole, in a sweep that is scattered or checked. */
export function runColumnsOf(axes: readonly Axis[], { check }: SweepOptions): Column[] {
  const ofDraw: Column[] = axes.some(isScattered) ? ['run'] : [];
  if (check) return [...ofDraw, 'passed', 'margin', 'failure'];
  return ofDraw.length > 0 ? [...ofDraw, 'failure'] : [];
}

export function columnsOf(scenario: ScenarioInput, axes: readonly Axis[], options: SweepOptions): string[] {
  const { carry, measure = [] } = options;
  const usual = usualColumnsOf(scenario, axes, options);
  for (const name of measure) requireMeasurable(name, usual);
  const asked = measure.flatMap((name) => (name === 'lyapunov' ? [name, 'lyapunovUncertainty'] : name));
  const ofRun = runColumnsOf(axes, options);
  // Its text is long, and may have commas.
  const last = ofRun.splice(-1);
  return [...new Set([...(carry ? ['direction'] : []), ...ofRun, ...usual, ...asked, ...formulasOf(options), ...last])];
}

function usualColumnsOf(scenario: ScenarioInput, axes: readonly Axis[], options: SweepOptions): Column[] {
  const { section, sectionAt, swing } = options;
  const ofCarts: Column[] = sectionAt !== undefined && hasCarts(scenario) ? ['cart', 'position', 'velocity'] : [];
  if (section || sectionAt !== undefined) return ['time', 'id', 'angle', 'angularVelocity', ...ofCarts];
  const columns: Column[] = [
    'id',
    ...(measuresSwings(options) ? (['motion', 'period', 'amplitude'] as const) : []),
    'finalAngle',
    'finalAngularVelocity',
    'collisionCount',
    'stateHash',
  ];
  if (hasCarts(scenario)) columns.push('cart', 'finalPosition', 'finalVelocity');
  const varied = withVariedParts(scenario, axes);
  columns.push(...readingsIn(varied).map((name) => FINAL_READINGS[name]));
  if (swing === 'all') columns.push('swing', 'startTime');
  if (hasDrive(varied) && measuresSwings(options)) columns.push('steadyAmplitude', 'steadyPhase');
  return columns;
}

/** A varied field may bring a part of its own, with any value but 0. */
function withVariedParts(scenario: ScenarioInput, axes: readonly Axis[]): ScenarioInput {
  return withValues(
    scenario,
    axes,
    axes.map(({ values }) => values.find(Boolean) ?? 0),
  );
}

/** These are not refused, since scripts may rely on that. */
export function adviceOnEmptyColumns(
  scenario: ScenarioInput,
  axes: readonly Axis[],
  { measure = [] }: SweepOptions,
): string[] {
  return measure.flatMap((name) => {
    if ((name === 'finalPosition' || name === 'finalVelocity') && !hasCarts(scenario))
      return `${name} is empty, since the scenario has no cart; a pendulum has finalAngle and finalAngularVelocity`;
    const isUndriven = name === 'repeatCycles' && !hasDrive(withVariedParts(scenario, axes));
    return isUndriven ? `${name} is empty, since ${NO_DRIVE}` : [];
  });
}

function requireMeasurable(measure: string, columns: readonly Column[]): void {
  if (isSteadyMeasure(measure) && !columns.some(isSteadyMeasure))
    throw badInput(`--measure is ${measure}, but ${NO_DRIVE}`);
  const reading = Object.entries(FINAL_READINGS).find(([, column]) => column === measure);
  if (reading && !columns.includes(reading[1]))
    throw badInput(`--measure is ${reading[1]}, but no body of the scenario has a ${reading[0]} that can change`);
}

function finalReadingsOf(state: BodyReadings): Row {
  const readings = Object.entries(readingsOfState(state)) as [BodyReading, number][];
  return Object.fromEntries(readings.map(([name, value]) => [FINAL_READINGS[name], value]));
}

/** One for each pendulum, or for each of its swings, and then for each cart. */
export function rowsOf(
  { pendulums, carts, collisionCount, stateHash, measures, lyapunov }: Ending,
  choice: SwingChoice | undefined,
): Row[] {
  const ofRun = {
    ...measures,
    ...(lyapunov && { lyapunov: lyapunov[0].value, lyapunovUncertainty: lyapunov[0].uncertainty }),
  };
  const rows = pendulums.flatMap((pendulum): Row[] => {
    const { id, motion, angle: finalAngle, angularVelocity: finalAngularVelocity, repeatCycles } = pendulum;
    const ending = {
      finalAngle,
      finalAngularVelocity,
      collisionCount,
      stateHash,
      repeatCycles,
      steadyAmplitude: pendulum.steadyAmplitude,
      steadyPhase: pendulum.steadyPhase,
      ...finalReadingsOf(pendulum),
      ...ofRun,
    };
    if (motion === undefined) return [{ id, ...ending }];
    return swingCellsOf(pendulum, choice).map((cells) => ({ id, motion, ...cells, ...ending }));
  });
  return rows.concat(
    carts.map((cart) => ({
      cart: cart.id,
      ...(cart.angle !== undefined && { finalAngle: cart.angle, finalAngularVelocity: cart.angularVelocity }),
      finalPosition: cart.position,
      finalVelocity: cart.velocity,
      ...finalReadingsOf(cart),
      collisionCount,
      stateHash,
      ...ofRun,
    })),
  );
}

/** For a run that broke down: as many as another has, so that a mean over the rows is one over the runs. */
export function emptyRowsOf(scenario: ScenarioInput): Row[] {
  return [
    ...pendulumIdsIn(scenario)
      .sort((p, q) => p - q)
      .map((id) => ({ id })),
    ...partIdsIn(scenario, 'cart').map((cart) => ({ cart })),
  ];
}

export function rowsOfSection(section: SectionPoint[]): Row[] {
  return section.flatMap(({ time, pendulums, carts, measures }) => [
    ...pendulums.map(({ id, angle, angularVelocity }) => ({ time, id, angle, angularVelocity, ...measures })),
    ...carts.map(({ id, angle, angularVelocity, position, velocity }) => ({
      time,
      cart: id,
      angle,
      angularVelocity,
      position,
      velocity,
      ...measures,
    })),
  ]);
}

function swingCellsOf(
  { motion, period, amplitude, firstSwing, swings = [] }: Partial<Measures>,
  choice: SwingChoice | undefined,
): Row[] {
  if (choice === 'first') return [{ period: firstSwing?.period, amplitude: firstSwing?.amplitude }];
  if (choice !== 'all')
    return [{ period, amplitude, firstPeriod: motion === 'irregular' ? undefined : firstSwing?.period }];
  return swings.length > 0 ? swings.map((swing, index) => ({ ...swing, swing: index + 1 })) : [{}];
}
