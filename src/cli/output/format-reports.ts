// What the master reports, as lines for people.
import { LIMITS } from '../../core/basics/limits.js';
import { MECHANISM_NUMBERS } from '../../core/model/pendulum-fields.js';
import {
  describeHold,
  holdIn,
  type CartState,
  type Collision,
  type EventRecord,
  type Hold,
  type PendulumState,
  type State,
} from '../../core/model/state-types.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { alignColumns, countOf, fixed, table } from '../../lab/text-tables.js';
import {
  BODY_READINGS,
  type BodyReadings,
  readingsOfState,
  readingsReportedBy,
} from '../../core/model/body-readings.js';

export const MAX_LISTED_PENDULUMS = 20;

export function headline(state: State): string {
  const { simulation, phase, time, pendulumCount, collisionCount, pendingEventCount, waitingFor } = state;
  const counts = [countOf(pendulumCount, 'pendulum'), countOf(collisionCount, 'collision')];
  if (pendingEventCount > 0) counts.push(countOf(pendingEventCount, 'pending event'));
  return [
    `${simulation}: ${phase} at ${time} s${state.isRunning ? ` (${paceOf(state)})` : ''}`,
    counts.join(', '),
    ...(state.isDurable ? [] : ['not durable']),
    ...(state.isPaused && state.pauseReason ? [state.pauseReason] : []),
    ...(waitingFor.length > 0 ? [`waiting for ${waitingFor.join(', ')}`] : []),
  ].join('; ');
}

function paceOf({ mode, timeScale, achievedTimeScale, isBehind }: State): string {
  if (mode === 'manual') return mode;
  if (isBehind) return `speed ${timeScale}, but behind: it reaches ${Number(achievedTimeScale.toPrecision(2))}`;
  return timeScale >= LIMITS.timeScale ? 'flat out' : `speed ${timeScale}`;
}

export function warningLines(warnings: string[]): string[] {
  return warnings.map((warning) => `Warning: ${warning}`);
}

/** With the command that goes on from it. */
export function holdLine(hold: Hold): string {
  const { simulation, emergency, stopId, isGone } = hold;
  const command = emergency === 'held' ? `release ${stopId}` : 'start';
  const option = simulation === DEFAULT_SIMULATION ? '' : ` --simulation ${simulation}`;
  return `${simulation}${isGone ? ' (gone)' : ''}: ${describeHold(hold)}: \`pendulum ${command}${option}\``;
}

/** Of the hold that a call's answer tells of, if any. */
export function holdLines({ state, hold = state && holdIn(state) }: { state?: State; hold?: Hold }): string[] {
  return hold ? [holdLine(hold)] : [];
}

/** For the answer to a change. */
export function changeLines({ state, warnings = [] }: { state: State; warnings?: string[] }): string[] {
  return [headline(state), ...warningLines(warnings)];
}

function tableWithReadings(heading: string[], rows: string[][], bodies: readonly BodyReadings[]): string[] {
  // With their rates too, the table would be wider than a terminal.
  const names = readingsReportedBy(bodies).filter((name) => name !== 'hoistSpeed' && name !== 'stretchVelocity');
  const cellsOf = (body: BodyReadings) =>
    names.map((name) => readingsOfState(body)[name]).map((value) => (value === undefined ? '' : fixed(value, 6)));
  return table([
    [...heading, ...names.map((name) => `${name} (${BODY_READINGS[name]})`)],
    ...rows.map((row, index) => [...row, ...cellsOf(bodies[index])]),
  ]);
}

function titledTable<Body extends PendulumState | CartState>(
  title: string,
  bodies: Body[],
  heading: string[],
  cellsOf: (body: Body) => string[],
): string[] {
  if (bodies.length === 0) return [];
  const listed = bodies.slice(0, MAX_LISTED_PENDULUMS);
  const rows = listed.map((body) => [String(body.id), ...cellsOf(body)]);
  return [
    listed.length < bodies.length ? `The first ${listed.length} ${title.toLowerCase()} (--json lists all)` : title,
    ...tableWithReadings(['id', ...heading], rows, listed),
  ];
}

export function pendulumTable(pendulums: PendulumState[]): string[] {
  const heading = ['angle (rad)', 'angular velocity (rad/s)', 'x (cm)', 'y (cm)'];
  return titledTable('Pendulums', pendulums, heading, ({ angle, angularVelocity, x, y }) => [
    fixed(angle, 6),
    fixed(angularVelocity, 6),
    fixed(x, 3),
    fixed(y, 3),
  ]);
}

/** Those on rails, and then the arms. */
export function cartTable(carts: CartState[]): string[] {
  const [onRails, arms] = [true, false].map((isOnRail) =>
    carts.filter(({ angle }) => (angle === undefined) === isOnRail),
  );
  return [
    ...titledTable('Carts', onRails, ['position (cm)', 'velocity (cm/s)'], ({ position, velocity }) => [
      fixed(position, 3),
      fixed(velocity, 3),
    ]),
    ...titledTable(
      'Arms',
      arms,
      ['angle (rad)', 'angular velocity (rad/s)'],
      ({ angle = NaN, angularVelocity = NaN }) => [fixed(angle, 6), fixed(angularVelocity, 6)],
    ),
  ];
}

export function parameterLines(parameters: Record<string, number> = {}): string[] {
  const settings = Object.entries(parameters).map(([name, value]) => `${name}=${value}`);
  return settings.length > 0 ? [`Parameters: ${settings.join(', ')}`] : [];
}

export function collisionTable(collisions: Collision[]): string[] {
  const rows = collisions.map(({ time, pendulum, otherPendulum, obstacle, cart, limit, closingSpeed }) => [
    String(time),
    pendulum === undefined
      ? `${String(cart)} and its end stop`
      : `${pendulum} and ${limit ? `its ${limit}` : String(obstacle ?? otherPendulum)}`,
    fixed(closingSpeed, 3),
  ]);
  return table([['time (s)', 'between', 'closing speed (cm/s)'], ...rows]);
}

export function eventTable(events: EventRecord[]): string[] {
  const rows = events.map((record) => [
    record.id,
    String(record.event.time),
    record.status,
    record.reason ? `${actionOf(record)}: ${record.reason}` : actionOf(record),
  ]);
  return alignColumns([['EVENT', 'TIME (s)', 'STATUS', 'ACTION'], ...rows]);
}

export function nextEventLines({ nextEvent: next }: State): string[] {
  return next ? [`Next is event ${next.id} at ${next.event.time} s: ${actionOf(next)}`] : [];
}

function actionOf({ kind, event }: EventRecord): string {
  const fields = Object.entries<unknown>({ ...event[kind] }).flatMap(([name, value]) => {
    if (value === 0 && kind === 'addPendulum' && MECHANISM_NUMBERS.some((field) => field === name)) return [];
    if (value === 0 && kind === 'addCart') return [];
    if (!Array.isArray(value)) return `${name}=${JSON.stringify(value)}`;
    if (name === 'unset' && value.length > 0) return `unset=${value.join()}`;
    return value.length > 0 ? `(${value.length} ${name})` : [];
  });
  return [kind, ...fields].join(' ');
}
