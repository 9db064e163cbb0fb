// What can be said of a gap without looking again. The kernel is compiled from this file too.
import { GAP_PRECISION_CM } from '../tolerances.js';

/** How long a gap that opens at `speed` stays open, if its second derivative is no less than −`bound`. */
export function safeSeconds(gap: number, speed: number, bound: number): number {
  const root = Math.sqrt(speed * speed + 2 * bound * gap);
  return speed < 0 ? (2 * gap) / (root - speed) : (root + speed) / bound;
}

/** cm: the size of the numbers that place a body about its pivot, and so of their rounding. */
export function roundedSizeOf(length: number, extent: number, angle: number): number {
  return (length + extent) * (1 + Math.abs(angle));
}

/** How finely rounding lets the gap of a pair be known, in cm, from the sum of their rounded sizes. */
export function gapPrecisionOf(roundedSizeCm: number): number {
  return Math.max(GAP_PRECISION_CM, 16 * Number.EPSILON * roundedSizeCm);
}
