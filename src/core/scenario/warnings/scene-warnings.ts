// Scenes that are valid, but whose results would mislead somebody who meant the obvious thing.
import { LISTED } from '../../basics/limits.js';
import { isArm } from '../../model/cart-fields.js';
import { forcesAddedBy } from '../../model/event-kinds.js';
import { hasLimits } from '../../model/linkage/limit-problems.js';
import { givenOf, hasPartActingAtRest } from '../../model/part-fields.js';
import { canStretch, isHoisted } from '../../parts/length/length-fields.js';
import { imitatedHoist } from './length-jumps.js';
import type { Obstacle, Pendulum, PendulumFields, Scenario } from '../../model/scenario.js';
import { type Vector, wrappedAngle } from '../../basics/physics/vector.js';

/** Of a pendulum and an obstacle. A scene with more is not somebody's first try. */
const MOST_PAIRS = 1e5;
const UPRIGHT_TOLERANCE_RAD = 1e-12;

export function sceneWarnings(scenario: Scenario, isPolicyChosen: boolean): string[] {
  const warnings = [
    ...imitatedHoist(scenario),
    ...(isPolicyChosen ? [] : sharedPlace(scenario)),
    ...rodOnlyObstacles(scenario),
    ...obstaclesBesideArms(scenario),
    ...upright(scenario),
  ];
  return warnings.slice(0, LISTED.unitWarnings);
}

const farthestOf = (vertices: readonly Vector[], { x, y }: Vector = { x: 0, y: 0 }): number =>
  vertices.reduce((most, vertex) => Math.max(most, Math.hypot(vertex.x - x, vertex.y - y)), 0);

const reachOf = ({ vertices, radius }: Pendulum): number => farthestOf(vertices) + radius;

/** Its bob can get farther from the pivot than its length, or be kept nearer. */
const variesInLength = (fields: PendulumFields): boolean => Boolean(fields.stiffness) || isHoisted(givenOf(fields));

/** Pendulums that are listed to be compared have the same pivot by default. Only the first pair is named. */
function sharedPlace({ pendulums }: Scenario): string[] {
  const byPlumbLine = new Map<string | number, Pendulum>();
  for (const [index, pendulum] of pendulums.entries()) {
    if (pendulum.parent !== undefined || variesInLength(pendulum)) continue;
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

function rodOnlyObstacles({ pendulums, obstacles, events, pegs, forces = [] }: Scenario): string[] {
  if (obstacles.length === 0 || pegs) return [];
  const mayHoist = forces.concat(forcesAddedBy(events)).some(({ hoistAcceleration }) => hoistAcceleration);
  if (mayHoist || pendulums.some((pendulum) => variesInLength(pendulum) || pendulum.stretch)) return [];
  const mayChangeReach = events.some(
    ({ addPendulum, addPeg, set }) =>
      (addPendulum ??
        addPeg ??
        set?.length ??
        set?.pivotX ??
        set?.pivotY ??
        set?.radius ??
        set?.vertices ??
        set?.string ??
        set?.stretch) !== undefined ||
      (set && variesInLength(set)),
  );
  const isFixed = ({ parent, cart }: Pendulum) => parent === undefined && cart === undefined;
  if (mayChangeReach || pendulums.length * obstacles.length > MOST_PAIRS || !pendulums.every(isFixed)) return [];
  return obstacles.flatMap((obstacle, index) => {
    const places = pendulums.map((pendulum) => placeOf(obstacle, pendulum));
    const inside = places.indexOf('inside');
    if (inside < 0 || places.includes('in reach')) return [];
    const { id, string } = pendulums[inside];
    return string
      ? `obstacles[${index}] is where only the string of pendulum ${id} passes while it is taut, and obstacles touch only bobs. To catch the string, list the point under pegs`
      : `obstacles[${index}] is where only the rod of pendulum ${id} passes, and rods touch nothing, so it does nothing. For a string that wraps round it, set string: true and list the point under pegs`;
  });
}

function obstaclesBesideArms({ pendulums, carts, obstacles, events }: Scenario): string[] {
  const armIds = new Set<string | undefined>(carts.filter(isArm).map(({ id }) => id));
  if (obstacles.length === 0 || armIds.size === 0 || pendulums.length === 0) return [];
  const mayLeaveArms = events.some(({ addPendulum, set }) => addPendulum ?? set?.unset);
  if (mayLeaveArms || pendulums.some(({ parent, cart }) => parent === undefined && !armIds.has(cart))) return [];
  return [
    'obstacles[0] does nothing: every pendulum is on an arm, and those touch only each other. To stop one, give it minAngle or maxAngle',
  ];
}

/** Beside the circle that the bob goes round. In doubt, it is in reach. */
function placeOf({ vertices, radius }: Obstacle, pendulum: Pendulum): 'inside' | 'in reach' | 'outside' {
  const farthestCm = farthestOf(vertices, { x: pendulum.pivotX, y: pendulum.pivotY });
  const marginCm = radius + reachOf(pendulum);
  if (farthestCm < pendulum.length - marginCm) return 'inside';
  const nearestCm = farthestCm - 2 * farthestOf(vertices, vertices.at(0));
  return nearestCm > pendulum.length + marginCm ? 'outside' : 'in reach';
}

function upright({ pendulums, springs, events, control, forces }: Scenario): string[] {
  if (control || forces || events.length + springs.length > 0) return [];
  const parents = new Set(pendulums.map(({ parent }) => parent));
  return pendulums.flatMap((pendulum, index) => {
    const { id, angle, angularVelocity, torque, gravity, parent, cart } = pendulum;
    const isBalanced = Math.abs(wrappedAngle(angle - Math.PI)) < UPRIGHT_TOLERANCE_RAD && angularVelocity === 0;
    if (!isBalanced || gravity === 0 || torque || hasPartActingAtRest(pendulum)) return [];
    if (canStretch(givenOf(pendulum)) || variesInLength(pendulum) || hasLimits(pendulum)) return [];
    if ((parent ?? cart) !== undefined || parents.has(id)) return [];
    return `pendulums[${index}].angle is straight up, at rest, where it would stay for ever. It topples only because 180° is rounded to 16 digits, so its period says nothing about a pendulum; start it a little to one side`;
  });
}

export const isUprightWarning = (warning: string): boolean => warning.includes('.angle is straight up, at rest');
