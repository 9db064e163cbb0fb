import type { RunResult } from '../client/run-scenario.js';
import { collisionTable, pendulumTable } from './format-reports.js';
import { countOf, fixed, table } from './text.js';

const MAX_LISTED_COLLISIONS = 10;

export function formatSummary(result: RunResult): string {
  const { time, pendulumCount, collisionCount, warnings, stateHash } = result;
  return [
    [`Ran ${countOf(pendulumCount, 'pendulum')} for ${time} s, with ${countOf(collisionCount, 'collision')}.`],
    pendulumTable(result.pendulums),
    collisionLines(result),
    energyLines(result),
    warnings.map((warning) => `Warning: ${warning}`),
    [`State hash: ${stateHash}`],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function collisionLines({ collisions }: RunResult): string[] {
  if (collisions.length === 0) return [];
  const listed = collisions.slice(-MAX_LISTED_COLLISIONS);
  return [
    listed.length < collisions.length ? `The last ${listed.length} collisions (--json lists more)` : 'Collisions',
    ...collisionTable(listed),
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
