// What the points of a Poincaré section come to: whether they repeat, and where the circle of angles is best cut.
import { greatest, max, min, pairs } from 'd3-array';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';

export interface SectionPoint {
  angle: number;
  angularVelocity: number;
}

const TURN = 2 * Math.PI;
const MOST_DOTS = 32;
/** rad. */
const SAME_POINT = 1e-6;
/** Points that close in on one another slowly, by turns, are not yet so many points that repeat. */
const LEAST_SEPARATION_PER_MISMATCH = 1000;
/** rad. With no wider gap than this, the points fill the circle. */
const LEAST_GAP = 0.5;

/** The latest points, in order, if the motion has come to repeat them. */
export function repeatedCycleOf(points: readonly SectionPoint[], hertz: number): SectionPoint[] | undefined {
  const distance = (one: SectionPoint, other: SectionPoint) =>
    Math.hypot(wrappedAngle(one.angle - other.angle), (one.angularVelocity - other.angularVelocity) / (TURN * hertz));
  for (let count = 1; count <= MOST_DOTS && 3 * count <= points.length; count++) {
    const recent = points.slice(-3 * count);
    const mismatch = max(recent.slice(count), (point, at) => distance(point, recent[at])) ?? 0;
    if (mismatch > SAME_POINT) continue;
    const cycle = points.slice(-count);
    const separation = min(cycle.flatMap((one, at) => cycle.slice(0, at).map((other) => distance(one, other))));
    return (separation ?? Infinity) > LEAST_SEPARATION_PER_MISMATCH * mismatch ? cycle : undefined;
  }
  return undefined;
}

/** Puts an angle into one turn: from −180° to 180°, unless that would cut through these points and another would not. */
export function turnFor(points: readonly SectionPoint[]): (angle: number) => number {
  const angles = points.map(({ angle }) => wrappedAngle(angle)).sort((a, b) => a - b);
  const gapAtSeam = TURN - ((angles.at(-1) ?? 0) - (angles.at(0) ?? 0));
  const [before, after] = greatest(pairs(angles), ([one, other]) => other - one) ?? [0, 0];
  const widest = after - before;
  const middle = widest > Math.max(LEAST_GAP, 2 * gapAtSeam) ? (before + after) / 2 + Math.PI : 0;
  const isAstride = angles.length > 0 && angles.every((angle) => Math.PI - Math.abs(angle) < LEAST_GAP);
  const centre = isAstride ? Math.PI : middle;
  return (angle) => centre + wrappedAngle(angle - centre);
}
