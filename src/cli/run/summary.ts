import type { RunResult } from '../../lab/runs/types.js';
import { cartTable, collisionTable, pendulumTable, warningLines } from '../output/format-reports.js';
import { countOf, fixed, table } from '../../lab/text.js';
import type { SwingChoice } from '../../lab/measures/swing-choice.js';
import { swingTables } from './swing-tables.js';

const MAX_LISTED_COLLISIONS = 10;

export function formatSummary(result: RunResult, swing?: SwingChoice): string {
  const { time, pendulumCount, collisionCount, warnings, stateHash } = result;
  const andCarts = result.carts.length > 0 ? ` and ${countOf(result.carts.length, 'cart')}` : '';
  return [
    [
      `Ran ${countOf(pendulumCount, 'pendulum')}${andCarts} for ${time} s, with ${countOf(collisionCount, 'collision')}.`,
    ],
    ...swingTables(result, swing),
    pendulumTable(result.pendulums),
    cartTable(result.carts),
    collisionLines(result),
    energyLines(result),
    warningLines(warnings),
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
    drives: energy.driveWork,
    'forces on carts': energy.forceWork,
    servos: energy.servoWork,
    events: energy.eventWork,
    damping: -energy.dampingLoss,
    drag: -energy.dragLoss,
    friction: -energy.frictionLoss,
    impacts: -energy.impactLoss,
    'resting contact': -energy.restingLoss,
    correction: energy.correction,
  }).filter(([, joules]) => Number(fixed(joules, 6)) !== 0);
  const entries: [string, number][] = [
    ['at the start', energy.initial],
    ...changes,
    ['at the end', energy.kinetic + energy.potential + energy.spring],
    ['of it kinetic', energy.kinetic],
  ];
  if (energy.spring !== 0) entries.push(['of it in springs', energy.spring]);
  return ['Energy (J)', ...table(entries.map(([name, joules]) => [name, fixed(joules, 6)]))];
}
