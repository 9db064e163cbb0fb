// Whether a driven motion has settled into one that repeats, from its state once a drive cycle.
//
// A run is finite, so the states never quite agree. They count as agreeing when they are close and not drawing apart, as
// chaos does while it passes near a cycle. Two things look like a repeat and are none. A free swing that is much slower
// than the drive changes little in a cycle, but much in many. And a disturbance that comes round every few cycles looks
// like a repeat of that length, but differs from one in that it fades.
import { wrappedAngle } from '../../../core/basics/physics/vector.js';

export const MOST_REPEAT_CYCLES = 32;
/** So many of the latest states are enough. */
export const STATES_FOR_A_REPEAT = 3 * MOST_REPEAT_CYCLES;

/** These three are shares of the motion's size, or of a radian if that is less. */
const CLOSE = 2e-3;
const MOST_DRIFT = 0.03;
const ROUNDING = 1e-8;
/** States are taken at whole thirds of a nanosecond, which shows under a fast drive and its harmonics. */
const JITTER_SECONDS = 3e-9;
/** From one third of the states to the next, a slow swing's mismatch may grow threefold as it sets off from its end. */
const MOST_SWING_GROWTH = 4;
/** By so much a repeat must agree better than a part of it does: to count at all, and to count although its half is close. */
const LEAST_GAIN = 30;
const SURE_GAIN = 1000;
const FADING = 0.99;
/** A transient is dying if it at least halves from one third of the states to the next. So much of it may be left. */
const DYING = 0.5;
const MOST_TRANSIENT = 0.02;
const LEAST_DYING_CYCLES = 4;

/** The angle, and the angular velocity over the drive's: both in rad. */
export type CycleState = readonly [angle: number, scaledVelocity: number];

/** 0 if it does not repeat. `sizeRad` is the motion's, where that is less than its distance from hanging still. */
export function cyclesToRepeat(states: readonly CycleState[], { hertz = 0, sizeRad = 1 } = {}): number {
  const sizes = states.map(([angle, velocity]) => Math.hypot(wrappedAngle(angle), velocity));
  const size = Math.min(1, sizeRad, Math.max(Number.MIN_VALUE, ...sizes.slice(-MOST_REPEAT_CYCLES)));
  const rounding = Math.max(ROUNDING, 2 * Math.PI * hertz * JITTER_SECONDS);
  /** The worst in a window of states, against those so many cycles before. */
  const mismatchOf = (cycles: number, windowsBack = 0, window = Math.max(2, cycles)): number => {
    const end = states.length - windowsBack * window;
    if (end - window - cycles < 0) return NaN;
    const gaps = states.slice(end - window, end).map(([angle, velocity], index) => {
      const earlier = states[end - window + index - cycles];
      return Math.hypot(wrappedAngle(angle - earlier[0]), velocity - earlier[1]);
    });
    return Math.max(...gaps) / size;
  };
  const third = Math.max(2, Math.floor(states.length / 3));
  const agrees = (cycles: number): boolean => {
    const mismatch = mismatchOf(cycles);
    if (mismatch < rounding) return true;
    const drift = mismatchOf(cycles * Math.max(1, Math.floor(third / cycles)), 0, Math.max(2, cycles));
    if (!(mismatch < CLOSE && drift < MOST_DRIFT)) return false;
    const hasStayed = drift < CLOSE && mismatchOf(cycles, 0, third) < MOST_SWING_GROWTH * mismatchOf(cycles, 1, third);
    return hasStayed || mismatch < 1.01 * mismatchOf(cycles, 1);
  };
  const gainOver = (part: number, whole: number): number => mismatchOf(part) / Math.max(mismatchOf(whole), rounding);
  const mayBeFlutter = (part: number, whole: number): boolean =>
    gainOver(part, whole) < LEAST_GAIN || mismatchOf(part, 0, whole) < FADING * mismatchOf(part, 1, whole);
  const isNearlySettled = (): boolean => {
    const latest = mismatchOf(1, 0, third);
    const kept = latest / mismatchOf(1, 1, third);
    // What is left of it is the rest of a geometric series.
    const left = Math.max(mismatchOf(1), (mismatchOf(third, 0, 2) * kept) / (1 - kept));
    return third >= LEAST_DYING_CYCLES && kept < DYING && mismatchOf(1) < DYING * latest && left < MOST_TRANSIENT;
  };

  let cycles = 1;
  while (cycles <= MOST_REPEAT_CYCLES && !agrees(cycles)) cycles++;
  if (cycles > MOST_REPEAT_CYCLES) return Number(isNearlySettled());
  for (let part = 1; part < cycles; part++)
    if (cycles % part === 0 && mayBeFlutter(part, cycles)) return Number(isNearlySettled());
  while (gainOver(cycles, 2 * cycles) > SURE_GAIN) cycles *= 2;
  return cycles;
}
