// The shape of one link between its pivot and its bob: how long it is, where pegs bend it, and how it sags.
import type { PendulumState } from '../../core/model/state-types.js';
import type { Vector } from '../../core/basics/physics/vector.js';

const SAG_POINTS = 48;
/** A slack string is drawn with its ends at least this share of its length apart sideways, so that it has a bight. */
const LEAST_SPAN = 1e-3;

export const distance = (p: Vector, q: Vector): number => Math.hypot(p.x - q.x, p.y - q.y);

/** The angle of a rod from one point to another. */
export const bearing = (from: Vector, to: Vector): number => Math.atan2(to.x - from.x, from.y - to.y);

export function toward(from: Vector, angleRad: number, distanceCm: number): Vector {
  return { x: from.x + distanceCm * Math.sin(angleRad), y: from.y - distanceCm * Math.cos(angleRad) };
}

export const isSlack = ({ string, stretch = 0 }: PendulumState): boolean => string === true && stretch < 0;

/** Only a string on a fixed pivot is ever caught, so `pivotX` and `pivotY` are then the world's. */
function wrappedCmOf({ wraps, pivotX, pivotY }: PendulumState): number {
  if (!wraps) return 0;
  return wraps.reduce(
    (sum, peg, index) => sum + distance(peg, index > 0 ? wraps[index - 1] : { x: pivotX, y: pivotY }),
    0,
  );
}

/** A pump can be faster than the states come, so its share is computed and never interpolated. */
export function paidOutCmOf(
  { length, pump, pumpFrequency = 0, pumpPhase = 0 }: PendulumState,
  timeSeconds: number,
): number {
  return pump ? length + pump * Math.sin(2 * Math.PI * pumpFrequency * timeSeconds + pumpPhase) : length;
}

/** From its last peg, or else its pivot, to its bob. */
export const spanCmOf = (pendulum: PendulumState, timeSeconds: number): number =>
  paidOutCmOf(pendulum, timeSeconds) - wrappedCmOf(pendulum) + (pendulum.stretch ?? 0);

/** The catenary of that length between two points that are nearer than it. */
export function sagBetween(from: Vector, to: Vector, lengthCm: number): Vector[] {
  const [widthCm, riseCm] = [Math.max(Math.abs(to.x - from.x), LEAST_SPAN * lengthCm), to.y - from.y];
  const ratio = Math.sqrt(lengthCm ** 2 - riseCm ** 2) / widthCm;
  if (!(ratio > 1 + 1e-9)) return [from, to];
  // Newton's method for sinh z = ratio·z, from above the root.
  let z = Math.min(Math.sqrt(6 * (ratio - 1)), 2 * Math.log(2 * ratio) + 1);
  for (let step = 0; step < 30; step++) z -= (Math.sinh(z) - ratio * z) / (Math.cosh(z) - ratio);
  const first = Math.atanh(riseCm / lengthCm) - z;
  return Array.from({ length: SAG_POINTS + 1 }, (_, index) => {
    const share = index / SAG_POINTS;
    return {
      x: from.x + share * (to.x - from.x),
      y: from.y + (widthCm / (2 * z)) * (Math.cosh(first + 2 * z * share) - Math.cosh(first)),
    };
  });
}
