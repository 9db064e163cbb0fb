// Tells a jump from a steep stretch, so that no line is drawn through values that were never taken.
import { extent } from 'd3-array';
import { GAP, type Point } from './figure.js';

/** Steps on each side that one is compared with. With one, a barely resolved peak would pass for a jump. */
export const NEIGHBOUR_COUNT = 2;
/** A jump is so many times as steep as its neighbours, and spans this share of the curve's range. */
const LEAST_CONTRAST = 5;
const LEAST_SHARE = 0.02;
/** A curve whose slope grows so fast toward a step, from both sides, goes through it. */
const STEEPENING = 1.5;

/** Slopes that are not known are NaN or missing. A step at an end is no jump: the curve may be running away. */
export function isJumpAt(slopes: ArrayLike<number>, index: number): boolean {
  const slope = slopes[index];
  const isDwarfed = (other: number) => LEAST_CONTRAST * Math.abs(other) < Math.abs(slope);
  if (!isDwarfed(slopes[index - 1]) || !isDwarfed(slopes[index + 1])) return false;
  let steepeningSides = 0;
  for (const way of [-1, 1]) {
    const [near, far] = [slopes[index + way], slopes[index + NEIGHBOUR_COUNT * way]];
    if (!isDwarfed(far || 0)) return false;
    if (near * slope > 0 && far * slope > 0 && near / far > STEEPENING) steepeningSides++;
  }
  return steepeningSides < 2;
}

export function leastJumpOf(points: readonly Point[], axis: number): number {
  const [least = 0, most = 0] = extent(points, (point) => point[axis]);
  // Rounding has jumps too.
  return Math.max(LEAST_SHARE * (most - least), 1e-9 * Math.abs(most));
}

function withGaps(points: readonly Point[], axes: number[], runOf: (index: number) => number): Point[] {
  const tests = axes.map((axis) => {
    const rises = points.map((point, index) => (index > 0 ? point[axis] - points[index - 1][axis] : NaN));
    const [slopes, least] = [
      rises.map((rise, index) => (index > 0 ? rise / runOf(index) : NaN)),
      leastJumpOf(points, axis),
    ];
    return (index: number) => Math.abs(rises[index]) > least && isJumpAt(slopes, index);
  });
  return points.flatMap((point, index) => (tests.some((isJump) => isJump(index)) ? [GAP, point] : [point]));
}

/** For y against a rising x. */
export const graphWithGaps = (points: readonly Point[]): Point[] =>
  withGaps(points, [1], (index) => points[index][0] - points[index - 1][0]);

/** For points of a plane at even times. */
export const orbitWithGaps = (points: readonly Point[]): Point[] => withGaps(points, [0, 1], () => 1);
