import type { RunResult } from '../client/run-scenario.js';

const MAX_LISTED_PENDULUMS = 20;
const MAX_LISTED_COLLISIONS = 10;

export function formatSummary(result: RunResult): string {
  const { time, pendulumCount, collisionCount, warnings, stateHash } = result;
  return [
    [`Ran ${countOf(pendulumCount, 'pendulum')} for ${time} s, with ${countOf(collisionCount, 'collision')}.`],
    pendulumLines(result),
    collisionLines(result),
    energyLines(result),
    warnings.map((warning) => `Warning: ${warning}`),
    [`State hash: ${stateHash}`],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function pendulumLines({ pendulums }: RunResult): string[] {
  if (pendulums.length === 0) return [];
  const listed = pendulums.slice(0, MAX_LISTED_PENDULUMS);
  const rows = listed.map(({ id, angle, angularVelocity, x, y }) => [
    String(id),
    fixed(angle, 6),
    fixed(angularVelocity, 6),
    fixed(x, 3),
    fixed(y, 3),
  ]);
  return [
    listed.length < pendulums.length ? `The first ${listed.length} pendulums (--json lists all)` : 'Pendulums',
    ...table([['id', 'angle (rad)', 'angular velocity (rad/s)', 'x (cm)', 'y (cm)'], ...rows]),
  ];
}

function collisionLines({ collisions }: RunResult): string[] {
  if (collisions.length === 0) return [];
  const listed = collisions.slice(-MAX_LISTED_COLLISIONS);
  const rows = listed.map(({ time, pendulum, otherPendulum, obstacle, closingSpeed }) => [
    fixed(time, 6),
    `${pendulum} and ${String(obstacle ?? otherPendulum)}`,
    fixed(closingSpeed, 3),
  ]);
  return [
    listed.length < collisions.length ? `The last ${listed.length} collisions (--json lists more)` : 'Collisions',
    ...table([['time (s)', 'between', 'closing speed (cm/s)'], ...rows]),
  ];
}

/** Signed, so that the entries add up to the energy at the end. */
function energyLines({ energy }: RunResult): string[] {
  const changes = Object.entries({
    torque: energy.torqueWork,
    events: energy.eventWork,
    damping: -energy.dampingLoss,
    impacts: -energy.impactLoss,
    'resting contact': -energy.restingLoss,
    correction: energy.correction,
  }).filter(([, joules]) => Number(fixed(joules, 6)) !== 0);
  const entries: [string, number][] = [
    ['at the start', energy.initial],
    ...changes,
    ['at the end', energy.kinetic + energy.potential],
    ['of it kinetic', energy.kinetic],
  ];
  return ['Energy (J)', ...table(entries.map(([name, joules]) => [name, fixed(joules, 6)]))];
}

function table(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column] + 2)).join(''));
}

/** Rounds first, so that a tiny negative number loses its sign. */
function fixed(value: number, decimals: number): string {
  return Number(value.toFixed(decimals)).toFixed(decimals);
}

function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
