// Taking hold of a bob or a pivot.
import type { PendulumState } from '../../model/reports.js';
import type { PendulumFields } from '../../model/scenario.js';
import type { Vector } from '../../model/vector.js';
import type { Scenery } from '../paged.js';
import type { Pose } from './pose.js';

export interface Grip {
  id: number;
  /** The fields that put the part held at a point. The pivot may have moved since it was taken. */
  changeFor(pointCm: Vector, pivotNowCm: Vector): PendulumFields;
}

const rounded = (value: number) => Number(value.toFixed(3));

export function reachCmOf({ id, radius }: PendulumState, shapes: Scenery['shapes']): number {
  return radius + Math.max(0, ...(shapes.get(id) ?? []).map(({ x, y }) => Math.hypot(x, y)));
}

/** A link's pivot is its parent's bob, so it is the parent that is taken there. A pivot on a cart moves on the cart. */
export function gripAt(
  atCm: Vector,
  slackCm: number,
  { pendulums }: Pose,
  shapes: Scenery['shapes'],
): Grip | undefined {
  let nearest: Grip | undefined;
  let nearestCm = slackCm;
  for (const pendulum of pendulums.values()) {
    const { id, parent, pivot, pivotX, pivotY } = pendulum;
    const toBobCm = Math.hypot(atCm.x - pendulum.x, atCm.y - pendulum.y) - reachCmOf(pendulum, shapes);
    const toPivotCm = parent === undefined ? Math.hypot(atCm.x - pivot.x, atCm.y - pivot.y) : Infinity;
    if (Math.min(toBobCm, toPivotCm) >= nearestCm) continue;
    nearestCm = Math.min(toBobCm, toPivotCm);
    nearest = {
      id,
      changeFor: ({ x, y }, pivotNow) =>
        toBobCm <= toPivotCm
          ? { angle: rounded(Math.atan2(x - pivotNow.x, pivotNow.y - y)), angularVelocity: 0 }
          : { pivotX: rounded(pivotX + x - atCm.x), pivotY: rounded(pivotY + y - atCm.y) },
    };
  }
  return nearest;
}
