// How much of the world a scene is likely to use.
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../runs/scenery.js';
import { pictured, TILT } from './arm-view.js';
import { distance } from './link-geometry.js';
import { baseRadiusCmOf, type Pose, type PosedArm, type PosedPendulum, reachCmOf } from './pose.js';

const LEAST_SWING_RAD = 0.35;
const NEIGHBOURS_IN_CLOSE_UP = 20;

/** A box in the world, which only grows. */
export class Extent {
  left = Infinity;
  right = -Infinity;
  bottom = Infinity;
  top = -Infinity;

  get isEmpty(): boolean {
    return this.left > this.right;
  }

  include({ x, y }: Vector, radiusCm = 0): void {
    [this.left, this.right] = [Math.min(this.left, x - radiusCm), Math.max(this.right, x + radiusCm)];
    [this.bottom, this.top] = [Math.min(this.bottom, y - radiusCm), Math.max(this.top, y + radiusCm)];
  }
}

/** How far its present energy can carry it. */
function swingRadOf({ pivot, y, angularVelocity, spanCm, paidOutCm, stretch = 0, gravity }: PosedPendulum): number {
  const riseCm = angularVelocity === 0 ? 0 : (angularVelocity * spanCm) ** 2 / CM_PER_METRE / (2 * Math.abs(gravity));
  const cos = (pivot.y - y - riseCm) / (paidOutCm + Math.max(0, stretch));
  return Math.max(LEAST_SWING_RAD, Math.acos(Math.max(-1, Math.min(1, cos))));
}

/** With the pump out, and a spring at the bottom of its bounce. */
function longestCmOf({ length, pump = 0, stiffness, stretch = 0, mass, gravity }: PosedPendulum): number {
  const sagCm = stiffness ? (CM_PER_METRE * mass * gravity) / stiffness : 0;
  return length + Math.abs(pump) + (stiffness ? sagCm + Math.abs(Math.max(0, stretch) - sagCm) : 0);
}

/** Two opposite corners of the box that a point stays in. */
type Range = [lowerLeft: Vector, upperRight: Vector];

function pivotRangeOf(pendulum: PosedPendulum, pose: Pose): Range {
  const { pivot, pivotX, pivotY } = pendulum;
  const parent = pendulum.parent === undefined ? undefined : pose.pendulums.get(pendulum.parent);
  if (parent) return bobRangeOf(parent, pivotRangeOf(parent, pose));
  const cart = pendulum.cart === undefined ? undefined : pose.carts.get(pendulum.cart);
  if (!cart) return [pivot, pivot];
  const [shakeXCm, shakeYCm] = [Math.abs(cart.shakeX), Math.abs(cart.shakeY)];
  return [
    { x: pivotX + (cart.minPosition ?? cart.position) - shakeXCm, y: pivotY - shakeYCm },
    { x: pivotX + (cart.maxPosition ?? cart.position) + shakeXCm, y: pivotY + shakeYCm },
  ];
}

function bobRangeOf(pendulum: PosedPendulum, [low, high]: Range): Range {
  const [length, swingRad] = [longestCmOf(pendulum), swingRadOf(pendulum)];
  const sidewaysCm = length * Math.sin(Math.min(swingRad, Math.PI / 2));
  return [
    { x: low.x - sidewaysCm, y: low.y - length },
    { x: high.x + sidewaysCm, y: high.y - length * Math.cos(swingRad) },
  ];
}

/** All the way round, since an arm may turn. */
function includeCircle(extent: Extent, { axisX }: PosedArm, radiusCm: number, heightCm: number, paddingCm = 0): void {
  for (const way of [-1, 1])
    extent.include({ x: axisX + way * radiusCm, y: heightCm + way * TILT * radiusCm }, paddingCm);
}

function extentOfSwings(pendulums: Iterable<PosedPendulum>, pose: Pose, { shapes }: Scenery): Extent {
  const extent = new Extent();
  for (const pendulum of pendulums) {
    const pivotRange = pivotRangeOf(pendulum, pose);
    const { arm } = pendulum;
    const include = (corner: Vector, paddingCm = 0) =>
      arm
        ? includeCircle(extent, arm, Math.hypot(arm.armLength, corner.x), corner.y, paddingCm)
        : extent.include(corner, paddingCm);
    for (const corner of pivotRange) include(corner);
    for (const corner of bobRangeOf(pendulum, pivotRange)) include(corner, reachCmOf(pendulum, shapes));
  }
  return extent;
}

export function extentOfAll(pose: Pose, scenery: Scenery): Extent {
  const extent = extentOfSwings(pose.pendulums.values(), pose, scenery);
  widenToHoldScenery(extent, pose, scenery);
  return extent;
}

export function widenToHoldScenery(extent: Extent, pose: Pose, scenery: Scenery): void {
  for (const { vertices, radius } of scenery.obstacles) for (const vertex of vertices) extent.include(vertex, radius);
  for (const { anchor, pendulum } of scenery.springs)
    if (anchor) extent.include(pictured(anchor, pose.pendulums.get(pendulum)?.arm));
  for (const peg of scenery.pegs) extent.include(peg);
  for (const arm of pose.arms.values()) {
    includeCircle(extent, arm, arm.armLength, arm.heightCm);
    includeCircle(extent, arm, baseRadiusCmOf(arm), arm.floorCm);
  }
  for (const { body, position, minPosition = position, maxPosition = position } of pose.carts.values()) {
    extent.include({ x: body.left + minPosition, y: body.top });
    extent.include({ x: body.right + maxPosition, y: body.top });
  }
}

/** Of one pendulum and its neighbours; undefined if those are all there are. */
export function extentAround(focus: PosedPendulum, pose: Pose, scenery: Scenery): Extent | undefined {
  if (pose.pendulums.size <= NEIGHBOURS_IN_CLOSE_UP) return undefined;
  const distanceCmOf = ({ pivot, arm }: PosedPendulum) =>
    distance(pictured(pivot, arm), pictured(focus.pivot, focus.arm));
  const byDistance = [...pose.pendulums.values()].sort((p, q) => distanceCmOf(p) - distanceCmOf(q));
  return extentOfSwings(byDistance.slice(0, NEIGHBOURS_IN_CLOSE_UP), pose, scenery);
}

/** Drives, links and carts can take a bob further than was foreseen. */
export function widenToHold(extent: Extent, pose: Pose, { shapes }: Scenery): void {
  for (const pendulum of pose.pendulums.values()) {
    extent.include(pictured(pendulum.pivot, pendulum.arm));
    extent.include(pictured(pendulum, pendulum.arm), reachCmOf(pendulum, shapes));
  }
  for (const { body, position } of pose.carts.values()) extent.include({ x: body.left + position, y: body.top });
}
