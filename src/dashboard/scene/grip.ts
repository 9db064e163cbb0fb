// Taking hold of a bob or a pivot.
import type { PendulumState } from '../../model/reports.js';
import type { PendulumFields } from '../../model/scenario.js';
import type { Vector } from '../../model/vector.js';
import type { Scenery } from '../paged.js';

export interface Grip {
  id: number;
  /** The fields that put the part held at a point. */
  changeFor(pointCm: Vector): PendulumFields;
}

const rounded = (value: number) => Number(value.toFixed(3));

export function reachCmOf({ id, radius }: PendulumState, shapes: Scenery['shapes']): number {
  return radius + Math.max(0, ...(shapes.get(id) ?? []).map(({ x, y }) => Math.hypot(x, y)));
}

export function gripAt(
  atCm: Vector,
  slackCm: number,
  pendulums: readonly PendulumState[],
  shapes: Scenery['shapes'],
): Grip | undefined {
  let nearest: Grip | undefined;
  let nearestCm = slackCm;
  for (const pendulum of pendulums) {
    const { id, pivotX, pivotY } = pendulum;
    const toBobCm = Math.hypot(atCm.x - pendulum.x, atCm.y - pendulum.y) - reachCmOf(pendulum, shapes);
    const toPivotCm = Math.hypot(atCm.x - pivotX, atCm.y - pivotY);
    if (Math.min(toBobCm, toPivotCm) >= nearestCm) continue;
    nearestCm = Math.min(toBobCm, toPivotCm);
    nearest = {
      id,
      changeFor: ({ x, y }) =>
        toBobCm <= toPivotCm
          ? { angle: rounded(Math.atan2(x - pivotX, pivotY - y)), angularVelocity: 0 }
          : { pivotX: rounded(pivotX + x - atCm.x), pivotY: rounded(pivotY + y - atCm.y) },
    };
  }
  return nearest;
}
