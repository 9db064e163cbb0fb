// How fast a lone pendulum's motion can be. The kernel is compiled from this file too.
'use lanes';

/** rad. With pace × piece below this, the terms left out are at the level of rounding. */
export const PIECE_PHASE = 0.12;

/** 1/s. Motion faster than this would make a tick's work unbounded, and flies to NaN. */
export const MAX_PACE = 1e5;

/** The inverse of the time in which the motion changes appreciably, in 1/s. */
export function paceOf(velocity: number, stiffness: number, damping: number, drive: number): number {
  return Math.sqrt(velocity * velocity + stiffness + Math.abs(drive)) + damping;
}

/** A bound on |ω| over a leg of so many seconds. */
export function topVelocityOf(velocity: number, stiffness: number, drive: number, seconds: number): number {
  return Math.abs(velocity) + (stiffness + Math.abs(drive)) * seconds;
}

/**
 * A bound on the acceleration of the body's points, for each cm that they are from the pivot. `pull` is the most that
 * gravity gives along the swing.
 */
export function topAccelerationOf(topVelocity: number, pull: number, damping: number, drive: number): number {
  return pull + Math.abs(drive) + (damping + topVelocity) * topVelocity;
}
