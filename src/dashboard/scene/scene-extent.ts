// How much of the world a scene is likely to use.
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../link/read-pages.js';
import { reachCmOf } from './drag-handles.js';
import { distance, type Pose, type PosedPendulum } from './pose.js';

const LEAST_SWING_RAD = 0.35;
const NEIGHBOURS_IN_CLOSE_UP = 20;
const CM_PER_M = 100;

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
function swingRadOf({ angle, angularVelocity, length, gravity }: PosedPendulum): number {
  const rise = angularVelocity === 0 ? 0 : (angularVelocity ** 2 * length) / CM_PER_M / (2 * Math.abs(gravity));
  return Math.max(LEAST_SWING_RAD, Math.acos(Math.max(-1, Math.cos(angle) - rise)));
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
  const { length } = pendulum;
  const swingRad = swingRadOf(pendulum);
  const sidewaysCm = length * Math.sin(Math.min(swingRad, Math.PI / 2));
  return [
    { x: low.x - sidewaysCm, y: low.y - length },
    { x: high.x + sidewaysCm, y: high.y - length * Math.cos(swingRad) },
  ];
}

function extentOfSwings(pendulums: Iterable<PosedPendulum>, pose: Pose, { shapes }: Scenery): Extent {
  const extent = new Extent();
  for (const pendulum of pendulums) {
    const pivotRange = pivotRangeOf(pendulum, pose);
    for (const corner of pivotRange) extent.include(corner);
    for (const corner of bobRangeOf(pendulum, pivotRange)) extent.include(corner, reachCmOf(pendulum, shapes));
  }
  return extent;
}

export function extentOfAll(pose: Pose, scenery: Scenery): Extent {
  const extent = extentOfSwings(pose.pendulums.values(), pose, scenery);
  for (const { vertices, radius } of scenery.obstacles) for (const vertex of vertices) extent.include(vertex, radius);
  for (const { anchor } of scenery.springs) if (anchor) extent.include(anchor);
  for (const { body, position, minPosition = position, maxPosition = position } of pose.carts.values()) {
    extent.include({ x: body.left + minPosition, y: body.top });
    extent.include({ x: body.right + maxPosition, y: body.top });
  }
  return extent;
}

/** Of one pendulum and its neighbours; undefined if those are all there are. */
export function extentAround(focus: PosedPendulum, pose: Pose, scenery: Scenery): Extent | undefined {
  if (pose.pendulums.size <= NEIGHBOURS_IN_CLOSE_UP) return undefined;
  const distanceCmOf = ({ pivot }: PosedPendulum) => distance(pivot, focus.pivot);
  const byDistance = [...pose.pendulums.values()].sort((p, q) => distanceCmOf(p) - distanceCmOf(q));
  return extentOfSwings(byDistance.slice(0, NEIGHBOURS_IN_CLOSE_UP), pose, scenery);
}

/** Drives, links and carts can take a bob further than was foreseen. */
export function widenToHold(extent: Extent, pose: Pose, { shapes }: Scenery): void {
  for (const pendulum of pose.pendulums.values()) {
    extent.include(pendulum.pivot);
    extent.include(pendulum, reachCmOf(pendulum, shapes));
  }
  for (const { body, position } of pose.carts.values()) extent.include({ x: body.left + position, y: body.top });
}
