// A shake or a pump goes as sin(2π·frequency·t + phase), with t from the start of the run. A new frequency alone would
// move the bodies at once, so it comes with the phase that leaves them where they are.
import type { Cart } from '../model/scenario.js';
import { secondsOf, type Instant } from '../basics/time.js';
import { changedBody } from '../model/part-fields.js';
import type { Pendulum } from '../model/pendulum-fields.js';
import { TURN_RAD } from '../basics/physics/unit-factors.js';

/** Of the cycles so far, the share that rounding can account for. */
const ROUNDING = 4 * Number.EPSILON;

const shakes = ({ shakeX, shakeY }: Cart): boolean => shakeX !== 0 || shakeY !== 0;

/** The cart with those fields changed in mid-run. */
export function changedCart(before: Cart, fields: Partial<Cart>, now: Instant): Cart {
  const after = changedBody(before, fields);
  if (fields.shakePhase !== undefined || !(shakes(before) || shakes(after))) return after;
  return { ...after, shakePhase: keptPhase(before.shakePhase, before.shakeFrequency, after.shakeFrequency, now) };
}

export function withPumpPhaseKept(before: Pendulum, after: Pendulum, now: Instant): Pendulum {
  const { pump, pumpFrequency = 0, pumpPhase = 0 } = before;
  if (!pump || after.pumpPhase !== before.pumpPhase || after.pumpFrequency === before.pumpFrequency) return after;
  return { ...after, pumpPhase: keptPhase(pumpPhase, pumpFrequency, after.pumpFrequency ?? 0, now) };
}

function keptPhase(phase: number, hertzBefore: number, hertz: number, now: Instant): number {
  const seconds = secondsOf(now);
  const lostCycles = (hertzBefore - hertz) * seconds;
  const shiftCycles = lostCycles - Math.round(lostCycles);
  if (Math.abs(shiftCycles) <= ROUNDING * Math.max(hertzBefore, hertz) * seconds) return phase;
  const cycles = phase / TURN_RAD + shiftCycles;
  return TURN_RAD * (cycles - Math.round(cycles));
}
