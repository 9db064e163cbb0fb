// Scenes that are valid, but whose results would mislead somebody who meant the obvious thing.
import { LISTED } from '../../basics/limits.js';
import { hasPartActingAtRest } from '../../model/part-fields.js';
import type { Obstacle, Pendulum, Scenario } from '../../model/scenario.js';
import { type Vector, wrappedAngle } from '../../basics/physics/vector.js';

/** Of a pendulum and an obstacle. A scene with more is not somebody's first try. */
const MOST_PAIRS = 1e5;
const UPRIGHT_TOLERANCE_RAD = 1e-12;

export function sceneWarnings(scenario: Scenario, isPolicyChosen: boolean): string[] {
  const warnings = [
    ...(isPolicyChosen ? [] : sharedPlace(scenario)),
    ...rodOnlyObstacles(scenario),
    ...upright(scenario),
  ];
  return warnings.slice(0, LISTED.unitWarnings);
}

const farthestOf = (vertices: readonly Vector[], { x, y }: Vector = { x: 0, y: 0 }): number =>
  vertices.reduce((most, vertex) => Math.max(most, Math.hypot(vertex.x - x, vertex.y - y)), 0);

const reachOf = ({ vertices, radius }: Pendulum): number => farthestOf(vertices) + radius;

/** Pendulums that are listed to be compared have the same pivot by default. Only the first pair is named. */
function sharedPlace({ pendulums }: Scenario): string[] {
  const byPlumbLine = new Map<string | number, Pendulum>();
  for (const [index, pendulum] of pendulums.entries()) {
    if (pendulum.parent !== undefined) continue;
    const line = pendulum.cart === undefined ? pendulum.pivotX : `${pendulum.pivotX} ${pendulum.cart}`;
    const other = byPlumbLine.get(line);
    byPlumbLine.set(line, pendulum);
    if (!other) continue;
    const gapCm = Math.abs(other.pivotY - other.length - (pendulum.pivotY - pendulum.length));
    if (gapCm >= reachOf(other) + reachOf(pendulum)) continue;
    return [
      `pendulums[${index}] hangs in the same place as pendulum ${other.id}, so their bobs collide. To compare pendulums, set onCollision to pass-through, or give each its own pivotX; if they are meant to collide, choose an onCollision`,
    ];
  }
  return [];
}

function rodOnlyObstacles({ pendulums, obstacles, events }: Scenario): string[] {
  const mayChangeReach = events.some(
    ({ addPendulum, set }) => addPendulum ?? set?.length ?? set?.pivotX ?? set?.pivotY ?? set?.radius ?? set?.vertices,
  );
  const isFixed = ({ parent, cart }: Pendulum) => parent === undefined && cart === undefined;
  if (mayChangeReach || pendulums.length * obstacles.length > MOST_PAIRS || !pendulums.every(isFixed)) return [];
  return obstacles.flatMap((obstacle, index) => {
    const places = pendulums.map((pendulum) => placeOf(obstacle, pendulum));
    const inside = places.indexOf('inside');
    if (inside < 0 || places.includes('in reach')) return [];
    return `obstacles[${index}] is where only the rod of pendulum ${pendulums[inside].id} passes, and rods touch nothing, so it does nothing. A string that wraps round a peg is not modelled`;
  });
}

/** Beside the circle that the bob goes round. In doubt, it is in reach. */
function placeOf({ vertices, radius }: Obstacle, pendulum: Pendulum): 'inside' | 'in reach' | 'outside' {
  const farthestCm = farthestOf(vertices, { x: pendulum.pivotX, y: pendulum.pivotY });
  const marginCm = radius + reachOf(pendulum);
  if (farthestCm < pendulum.length - marginCm) return 'inside';
  const nearestCm = farthestCm - 2 * farthestOf(vertices, vertices.at(0));
  return nearestCm > pendulum.length + marginCm ? 'outside' : 'in reach';
}

function upright({ pendulums, springs, events, control }: Scenario): string[] {
  if (control || events.length + springs.length > 0) return [];
  const parents = new Set(pendulums.map(({ parent }) => parent));
  return pendulums.flatMap((pendulum, index) => {
    const { id, angle, angularVelocity, torque, gravity, parent, cart } = pendulum;
    const isBalanced = Math.abs(wrappedAngle(angle - Math.PI)) < UPRIGHT_TOLERANCE_RAD && angularVelocity === 0;
    if (!isBalanced || gravity === 0 || torque || hasPartActingAtRest(pendulum)) return [];
    if ((parent ?? cart) !== undefined || parents.has(id)) return [];
    return `pendulums[${index}].angle is straight up, at rest, where it would stay for ever. It topples only because 180° is rounded to 16 digits, so its period says nothing about a pendulum; start it a little to one side`;
  });
}
