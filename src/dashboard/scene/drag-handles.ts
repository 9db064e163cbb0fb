// Taking hold of a bob, a pivot, a cart, an obstacle or a spring's anchor.
import type { Subject } from '../../core/model/event-kinds.js';
import type { PendulumState } from '../../core/model/state-types.js';
import { type Vector, wrappedAngle } from '../../core/basics/physics/vector.js';
import type { Update } from '../../core/scenario/partial-update.js';
import type { Scenery } from '../link/read-pages.js';
import { alongRod, distance, type Pose, type PosedPendulum } from './pose.js';

export interface Grip {
  subject: Subject;
  /** What puts the part held at a point. The scene may have moved on since it was taken. */
  updateFor(pointCm: Vector, now: Pose): Update;
}

export interface Surroundings {
  pose: Pose;
  scenery: Scenery;
  doBobsCollide: boolean;
}

/** A carried bob is left this clear, so that rounding never makes the two overlap. */
const CLEARANCE_CM = 1e-9;

const rounded = (value: number) => Number(value.toFixed(3));

export function reachCmOf({ id, radius }: PendulumState, shapes: Scenery['shapes']): number {
  return radius + Math.max(0, ...(shapes.get(id) ?? []).map(({ x, y }) => Math.hypot(x, y)));
}

function distanceToOutline(at: Vector, corners: readonly Vector[]): number {
  const edges = corners.map((from, index) => {
    const to = corners[(index + 1) % corners.length];
    const [along, toPoint] = [to, at].map(({ x, y }) => ({ x: x - from.x, y: y - from.y }));
    const share = Math.max(
      0,
      Math.min(1, (along.x * toPoint.x + along.y * toPoint.y) / (along.x ** 2 + along.y ** 2) || 0),
    );
    return {
      side: Math.sign(along.x * toPoint.y - along.y * toPoint.x),
      cm: distance(toPoint, { x: share * along.x, y: share * along.y }),
    };
  });
  return corners.length > 2 && edges.every(({ side }) => side === edges[0].side)
    ? 0
    : Math.min(...edges.map(({ cm }) => cm));
}

/** Each with how far it is. A link's pivot is its parent's bob, so it is the parent that is taken there. */
function* gripsNear(
  at: Vector,
  slackCm: number,
  { pose, scenery, doBobsCollide }: Surroundings,
): Generator<[number, Grip]> {
  const moved = (from: Vector, to: Vector) => ({ x: rounded(from.x + to.x - at.x), y: rounded(from.y + to.y - at.y) });
  for (const pendulum of pose.pendulums.values()) {
    const { id, parent, pivot, pivotX, pivotY } = pendulum;
    const subject = { noun: 'pendulum', id } as const;
    const swing: Grip['updateFor'] = ({ x, y }, now) => {
      const held = { ...pendulum, ...now.pendulums.get(id) };
      held.angle = rounded(Math.atan2(x - held.pivot.x, held.pivot.y - y));
      const carried = doBobsCollide && !scenery.shapes.has(id) ? carriedBy(held, pose, scenery) : [];
      return { pendulums: [held, ...carried].map((each) => ({ id: each.id, angle: each.angle, angularVelocity: 0 })) };
    };
    yield [distance(at, pendulum) - reachCmOf(pendulum, scenery.shapes), { subject, updateFor: swing }];
    if (parent !== undefined) continue;
    const shift = (to: Vector) => {
      const { x, y } = moved({ x: pivotX, y: pivotY }, to);
      return { pendulums: [{ id, pivotX: x, pivotY: y }] };
    };
    // On a cart, the rest of the cart must stay in reach.
    yield [distance(at, pivot) + (pendulum.cart === undefined ? 0 : slackCm / 2), { subject, updateFor: shift }];
  }
  for (const { id, body, position, minPosition = -Infinity, maxPosition = Infinity } of pose.carts.values()) {
    const ends = [body.left - slackCm, body.right + slackCm].map((x) => ({ x: x + position, y: body.top }));
    const roll = (to: Vector) => ({
      carts: [
        { id, position: Math.max(minPosition, Math.min(maxPosition, rounded(position + to.x - at.x))), velocity: 0 },
      ],
    });
    yield [Math.max(0.9 * slackCm, distanceToOutline(at, ends)), { subject: { noun: 'cart', id }, updateFor: roll }];
  }
  for (const { id, vertices, radius } of scenery.obstacles) {
    const shift = (to: Vector) => ({ obstacles: [{ id, vertices: vertices.map((corner) => moved(corner, to)) }] });
    yield [
      Math.max(0, distanceToOutline(at, vertices) - radius),
      { subject: { noun: 'obstacle', id }, updateFor: shift },
    ];
  }
  for (const { id, anchor } of scenery.springs) {
    if (anchor)
      yield [
        distance(at, anchor),
        { subject: { noun: 'spring', id }, updateFor: (to) => ({ springs: [{ id, anchor: moved(anchor, to) }] }) },
      ];
  }
}

export function gripAt(atCm: Vector, slackCm: number, surroundings: Surroundings): Grip | undefined {
  let [nearestCm, nearest]: [number, Grip | undefined] = [slackCm, undefined];
  for (const [cm, grip] of gripsNear(atCm, slackCm, surroundings))
    if (cm < nearestCm) [nearestCm, nearest] = [cm, grip];
  return nearest;
}

/** The discs of its row that a held one pushes ahead of it, on either side, at their new angles. */
function carriedBy(held: PosedPendulum, { pendulums }: Pose, { shapes }: Scenery): PosedPendulum[] {
  if (held.parent !== undefined) return [];
  const row = [...pendulums.values()].filter(
    ({ id, parent }) => id !== held.id && parent === undefined && !shapes.has(id),
  );
  return [1, -1].flatMap((way) => {
    const carried: PosedPendulum[] = [];
    const ahead = row
      .filter(({ pivot }) => way * (pivot.x - held.pivot.x) > 0)
      .sort((p, q) => way * (p.pivot.x - q.pivot.x));
    for (const next of ahead) {
      const angle = touchingAngle(carried.at(-1) ?? held, next, way);
      if (!(way * (angle - wrappedAngle(next.angle)) > 0)) break;
      carried.push({ ...next, angle });
    }
    return carried;
  });
}

/** At which `next` just touches the pusher's bob, on the side that `way` points to. NaN if that bob is off its circle. */
function touchingAngle(pusher: PosedPendulum, next: PosedPendulum, way: number): number {
  const bob = alongRod(pusher, pusher.length);
  const [reachCm, gapCm] = [distance(bob, next.pivot), pusher.radius + next.radius + CLEARANCE_CM];
  const opening = Math.acos((reachCm ** 2 + next.length ** 2 - gapCm ** 2) / (2 * reachCm * next.length));
  return Math.atan2(bob.x - next.pivot.x, next.pivot.y - bob.y) + way * opening;
}
