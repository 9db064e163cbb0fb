// Whether a driven motion has settled into one that repeats, from its state once a drive cycle.
//
// A run is finite, so the states never quite agree. They count as agreeing when they are close and not drawing apart, as
// chaos does while it passes near a cycle. A disturbance that changes sign with every repeat looks like a repeat of twice
// the length, but differs from it in that both mismatches then fade together.
import { wrappedAngle } from './vector.js';

const MOST_REPEAT_CYCLES = 32;
/** So many of the latest states are enough. */
export const STATES_FOR_A_REPEAT = 3 * MOST_REPEAT_CYCLES;

/** These two are shares of the motion's size, or of a radian if that is less. */
const CLOSE = 2e-3;
const ROUNDING = 1e-8;
/** By so much a repeat must agree better than its half does: to count at all, and to count although the half is close. */
const LEAST_GAIN = 30;
const SURE_GAIN = 1000;
const FADING = 0.99;

/** The angle, and the angular velocity over the drive's: both in rad. */
export type CycleState = readonly [angle: number, scaledVelocity: number];

/** 0 if it does not repeat. */
export function cyclesToRepeat(states: readonly CycleState[]): number {
  const sizes = states.map(([angle, velocity]) => Math.hypot(wrappedAngle(angle), velocity));
  const size = Math.min(1, Math.max(Number.MIN_VALUE, ...sizes.slice(-MOST_REPEAT_CYCLES)));
  const mismatchOf = (cycles: number, windowsBack = 0): number => {
    const window = Math.max(2, cycles);
    const end = states.length - windowsBack * window;
    if (end - window - cycles < 0) return NaN;
    const gaps = states.slice(end - window, end).map(([angle, velocity], index) => {
      const earlier = states[end - window + index - cycles];
      return Math.hypot(wrappedAngle(angle - earlier[0]), velocity - earlier[1]);
    });
    return Math.max(...gaps) / size;
  };
  const agrees = (cycles: number): boolean =>
    mismatchOf(cycles) < ROUNDING || mismatchOf(cycles) < Math.min(CLOSE, 1.01 * mismatchOf(cycles, 1));
  const gainOver = (half: number): number => mismatchOf(half) / Math.max(mismatchOf(2 * half), ROUNDING);
  const mayBeFlutter = (half: number): boolean =>
    gainOver(half) < LEAST_GAIN || mismatchOf(half) < FADING * mismatchOf(half, 1);

  let cycles = 1;
  while (cycles <= MOST_REPEAT_CYCLES && !agrees(cycles)) cycles++;
  if (cycles > MOST_REPEAT_CYCLES || (cycles % 2 === 0 && mayBeFlutter(cycles / 2))) return 0;
  while (gainOver(cycles) > SURE_GAIN) cycles *= 2;
  return cycles;
}
