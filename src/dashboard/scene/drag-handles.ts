// Taking hold of a bob, a pivot, a cart, an arm, an obstacle, a peg or a spring's anchor.
import { type Vector, wrappedAngle } from '../../core/basics/physics/vector.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Update } from '../../core/scenario/partial-update.js';
import type { Editable } from '../editing/editable-items.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import { armAngleToward, inPlane, pictured } from '../../lab/scene/arm-view.js';
import { bearing, distance, toward } from '../../lab/scene/link-geometry.js';
import { type Pose, type PosedPendulum, tipOf, reachCmOf } from '../../lab/scene/pose.js';

export interface Grip {
  subject: Editable;
  /** Of a bob, a cart or an arm, which a run pushes and does not put: how hard a pointer at that point pulls. */
  pullFor?: (pointCm: Vector, now: Pose) => Pull;
  /** What puts the part held at a point. The scene may have moved on since it was taken. */
  updateFor(pointCm: Vector, now: Pose): Update;
}

export interface Pull {
  body: BodyId;
  /** In the body's own plane; for an arm, x is along its tip's circle. */
  byCm: Vector;
  /** In the picture. */
  arrowCm: [from: Vector, to: Vector];
}

export interface Surroundings {
  pose: Pose;
  scenery: Scenery;
  doBobsCollide: boolean;
  isPushing: boolean;
}

/** A carried bob is left this clear, so that rounding never makes the two overlap. */
const CLEARANCE_CM = 1e-9;

/** A string's bob that is held within this share of its length from taut is taken to be taut. */
const TAUT_SHARE = 0.1;
const CLEARANCE_RAD = 1e-9;

const rounded = (value: number) => Number(value.toFixed(3));

/** The bearing, with as many whole turns as bring it nearest to the present angle. */
const turnNearest = (bearingRad: number, presentRad: number) =>
  rounded(presentRad + wrappedAngle(bearingRad - presentRad));

const shifted = (point: Vector, by: Vector): Vector => ({ x: point.x + by.x, y: point.y + by.y });
const between = (from: Vector, to: Vector): Vector => ({ x: to.x - from.x, y: to.y - from.y });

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

interface Limits {
  minAngle?: number;
  maxAngle?: number;
}

/** The nearest that the limits allow, which count from `zeroRad`. Whole turns come and go as they need. */
function withinLimits(angleRad: number, { minAngle = -Infinity, maxAngle = Infinity }: Limits, zeroRad = 0): number {
  const clearanceRad = zeroRad === 0 ? 0 : CLEARANCE_RAD;
  const clamped = (rad: number) =>
    Math.max(zeroRad + minAngle + clearanceRad, Math.min(zeroRad + maxAngle - clearanceRad, rad));
  const nearestRad = clamped(angleRad);
  return nearestRad === angleRad ? angleRad : clamped(nearestRad + wrappedAngle(angleRad - nearestRad));
}

/**
 * Limits tie a link's starting angle to its parent's. So where a chain has one, all its links start anew as they are
 * drawn, and those that the held one pushes go along. Otherwise only the held one does.
 */
function linksPosedWith(held: PosedPendulum, { pendulums }: Pose): PosedPendulum[] {
  const all = [...pendulums.values()].map((link) => (link.id === held.id ? held : link));
  let top = held;
  for (let link: PosedPendulum | undefined = held; link; link = pendulums.get(link.parent ?? NaN)) top = link;
  const chain = [{ ...top, angle: withinLimits(top.angle, top) }];
  for (const above of chain)
    for (const link of all)
      if (link.parent === above.id) chain.push({ ...link, angle: withinLimits(link.angle, link, above.angle) });
  return chain.slice(1).some(({ minAngle, maxAngle }) => (minAngle ?? maxAngle) !== undefined) ? chain : [held];
}

/** A spring or a string follows the pointer in and out too. */
function stretchFor({ pivot, paidOutCm, string, stiffness }: PosedPendulum, to: Vector) {
  if (!string && !stiffness) return {};
  const stretch = rounded(distance(pivot, to) - paidOutCm);
  return { stretch: stiffness || stretch < -TAUT_SHARE * paidOutCm ? stretch : 0, stretchVelocity: 0 };
}

/** Each with how far it is. A link's pivot is its parent's bob, so it is the parent that is taken there. */
function* gripsNear(
  at: Vector,
  slackCm: number,
  { pose, scenery, doBobsCollide, isPushing }: Surroundings,
): Generator<[number, Grip]> {
  const moved = (from: Vector, to: Vector) => ({ x: rounded(from.x + to.x - at.x), y: rounded(from.y + to.y - at.y) });
  for (const pendulum of pose.pendulums.values()) {
    const { id, parent, pivot, pivotX, pivotY, arm } = pendulum;
    const subject = { noun: 'pendulum', id } as const;
    const swing: Grip['updateFor'] = (pointCm, now) => {
      const held = { ...pendulum, ...now.pendulums.get(id) };
      const to = inPlane(pointCm, held.arm);
      held.angle = withinLimits(
        turnNearest(bearing(held.pivot, to), held.angle),
        held,
        now.pendulums.get(parent ?? NaN)?.angle,
      );
      const stretch = stretchFor(held, to);
      held.spanCm = held.paidOutCm + (stretch.stretch ?? 0);
      const carried = doBobsCollide && !scenery.shapes.has(id) ? carriedBy(held, pose, scenery) : [];
      const atRest = (each: PosedPendulum) => ({
        id: each.id,
        angle: each.angle,
        angularVelocity: 0,
        ...(each.id === id && stretch),
      });
      return { pendulums: [...linksPosedWith(held, now), ...carried].map(atRest) };
    };
    const pullFor: Grip['pullFor'] = (to, now) => {
      const held = now.pendulums.get(id) ?? pendulum;
      const bob = pictured(held, held.arm);
      const byCm = between(inPlane(at, held.arm), inPlane(to, held.arm));
      return { body: id, byCm, arrowCm: [bob, shifted(bob, between(at, to))] };
    };
    const offBobCm = distance(at, pictured(pendulum, arm)) - reachCmOf(pendulum, scenery.shapes);
    yield [offBobCm, { subject, updateFor: swing, pullFor }];
    // A heavy rod may have no bob to see. It gives way to whatever else is there.
    if (pendulum.rodMass && !pendulum.stiffness) {
      const offRodCm = distanceToOutline(at, [pictured(pivot, arm), pictured(pendulum, arm)]);
      yield [Math.max(0.95 * slackCm, offRodCm), { subject, updateFor: swing, pullFor }];
    }
    if (parent !== undefined || arm) continue;
    const shift = (to: Vector) => {
      const { x, y } = moved({ x: pivotX, y: pivotY }, to);
      return { pendulums: [{ id, pivotX: x, pivotY: y }] };
    };
    // A cart that has one pivot is taken by it. With more, the rest of the cart must stay in reach.
    const body = pose.carts.get(pendulum.cart ?? '')?.body;
    if (body && (isPushing || (body.left === body.right && body.top === body.bottom))) continue;
    yield [distance(at, pivot) + (body ? slackCm / 2 : 0), { subject, updateFor: shift }];
  }
  for (const { id, body, position, minPosition = -Infinity, maxPosition = Infinity } of pose.carts.values()) {
    const ends = [body.left - slackCm, body.right + slackCm].map((x) => ({ x: x + position, y: body.top }));
    const roll = (to: Vector) => ({
      carts: [
        { id, position: Math.max(minPosition, Math.min(maxPosition, rounded(position + to.x - at.x))), velocity: 0 },
      ],
    });
    const pullFor: Grip['pullFor'] = (to, now) => {
      const from = { x: (body.left + body.right) / 2 + (now.carts.get(id)?.position ?? position), y: body.top };
      const byCm = { x: to.x - at.x, y: 0 };
      return { body: id, byCm, arrowCm: [from, shifted(from, byCm)] };
    };
    const grip = { subject: { noun: 'cart', id }, updateFor: roll, pullFor } as const;
    yield [Math.max(0.9 * slackCm, distanceToOutline(at, ends)), grip];
  }
  for (const arm of pose.arms.values()) {
    const { id, axisX, heightCm } = arm;
    const turn = (to: Vector) => ({
      carts: [
        { id, angle: withinLimits(turnNearest(armAngleToward(to, arm, heightCm), arm.angle), arm), angularVelocity: 0 },
      ],
    });
    const pullFor: Grip['pullFor'] = (to, now) => {
      const turnRad = wrappedAngle(armAngleToward(to, arm, heightCm) - armAngleToward(at, arm, heightCm));
      const held = now.arms.get(id) ?? arm;
      const byCm = { x: turnRad * arm.armLength, y: 0 };
      return { body: id, byCm, arrowCm: [tipOf(held), pictured({ x: byCm.x, y: heightCm }, held)] };
    };
    yield [
      distanceToOutline(at, [{ x: axisX, y: heightCm }, tipOf(arm)]),
      { subject: { noun: 'cart', id }, updateFor: turn, pullFor },
    ];
  }
  for (const peg of scenery.pegs) {
    const { id } = peg;
    yield [
      distance(at, peg),
      { subject: { noun: 'peg', id }, updateFor: (to) => ({ pegs: [{ id, ...moved(peg, to) }] }) },
    ];
  }
  for (const { id, vertices, radius } of scenery.obstacles) {
    const shift = (to: Vector) => ({ obstacles: [{ id, vertices: vertices.map((corner) => moved(corner, to)) }] });
    yield [
      Math.max(0, distanceToOutline(at, vertices) - radius),
      { subject: { noun: 'obstacle', id }, updateFor: shift },
    ];
  }
  for (const { id, anchor, pendulum } of scenery.springs) {
    if (anchor && !pose.pendulums.get(pendulum)?.arm)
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
    ({ id, parent, arm, wraps }) =>
      id !== held.id && parent === undefined && arm?.id === held.arm?.id && !wraps?.length && !shapes.has(id),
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
  const bob = toward(pusher.pivot, pusher.angle, pusher.spanCm);
  const [reachCm, gapCm] = [distance(bob, next.pivot), pusher.radius + next.radius + CLEARANCE_CM];
  const opening = Math.acos((reachCm ** 2 + next.spanCm ** 2 - gapCm ** 2) / (2 * reachCm * next.spanCm));
  return bearing(next.pivot, bob) + way * opening;
}
