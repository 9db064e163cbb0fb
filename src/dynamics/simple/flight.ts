// Free flight, in Taylor steps that are short enough for its pace.
import { COST, spend } from '../../model/work.js';
import { dampedStep } from './damped-step.js';
import { idealStep } from './ideal-step.js';
import type { Motion, Step } from '../motion.js';
import { sinCos } from '../trig.js';

/** rad. With pace × step below this, the terms left out are at the level of rounding. */
export const STEP_PHASE = 0.12;

/** 1/s. Motion faster than this would make a tick's work unbounded, and flies to NaN. */
export const MAX_PACE = 1e5;

/** The inverse of the time in which the motion changes appreciably, in 1/s. */
export function paceOf(velocity: number, stiffness: number, damping: number, drive: number): number {
  return Math.sqrt(velocity * velocity + stiffness + Math.abs(drive)) + damping;
}

const step: Step = { stiffness: NaN, damping: NaN, drive: NaN, seconds: NaN };

export function fly(motion: Motion, stiffness: number, damping: number, drive: number, seconds: number): void {
  flyToAngle(motion, stiffness, damping, drive, seconds);
  sinCos(motion);
}

/** Leaves the sine and cosine behind, for a caller that needs neither or works them out for many at once. */
export function flyToAngle(motion: Motion, stiffness: number, damping: number, drive: number, seconds: number): void {
  const { velocity } = motion;
  const isIdeal = damping === 0 && drive === 0;
  motion.squares = 0;
  step.stiffness = stiffness;
  step.seconds = seconds;
  if (isIdeal && seconds > 0 && (velocity * velocity + stiffness) * seconds * seconds <= STEP_PHASE * STEP_PHASE) {
    idealStep(motion, step);
    return;
  }
  step.damping = damping;
  step.drive = drive;
  flyInSteps(motion, isIdeal);
}

function flyInSteps(motion: Motion, isIdeal: boolean): void {
  for (let leftSeconds = step.seconds; leftSeconds > 0;) {
    const pace = paceOf(motion.velocity, step.stiffness, step.damping, step.drive);
    if (!(pace <= MAX_PACE)) {
      motion.set(NaN, NaN);
      return;
    }
    const steps = pace * leftSeconds * (1 / STEP_PHASE);
    if (steps > 1) spend(COST.flightStep);
    step.seconds = steps <= 1 ? leftSeconds : leftSeconds / Math.ceil(steps);
    leftSeconds -= step.seconds;
    if (isIdeal) idealStep(motion, step);
    else dampedStep(motion, step);
    if (leftSeconds > 0) sinCos(motion);
  }
}
