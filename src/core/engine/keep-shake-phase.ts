// A shake goes as sin(2π·shakeFrequency·t + shakePhase), with t from the start of the run. A new frequency alone would
// move the pivots at once, so it comes with the phase that leaves them where they are.
import type { Cart } from '../model/scenario.js';
import { secondsOf, type Instant } from '../basics/time.js';
import { changedBody } from '../model/part-fields.js';

const TURN_RAD = 2 * Math.PI;
/** Of the cycles so far, the share that rounding can account for. */
const ROUNDING = 4 * Number.EPSILON;

const shakes = ({ shakeX, shakeY }: Cart): boolean => shakeX !== 0 || shakeY !== 0;

/** The cart with those fields changed in mid-run. */
export function changedCart(before: Cart, fields: Partial<Cart>, now: Instant): Cart {
  const after = changedBody(before, fields);
  if (fields.shakePhase !== undefined || !(shakes(before) || shakes(after))) return after;
  const seconds = secondsOf(now);
  const lostCycles = (before.shakeFrequency - after.shakeFrequency) * seconds;
  const shiftCycles = lostCycles - Math.round(lostCycles);
  if (Math.abs(shiftCycles) <= ROUNDING * Math.max(before.shakeFrequency, after.shakeFrequency) * seconds) return after;
  const cycles = before.shakePhase / TURN_RAD + shiftCycles;
  return { ...after, shakePhase: TURN_RAD * (cycles - Math.round(cycles)) };
}
