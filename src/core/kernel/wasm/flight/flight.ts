// Free flight of two pendulums, each in Taylor steps that are short enough for its own pace. A lane with no seconds to
// fly stays as it is. The bits of a lane never depend on the other.
'use lanes';
import { MAX_PACE, paceOf, STEP_PHASE } from '../../../dynamics/lone/bounds.js';
import { sinCos } from '../../../basics/physics/trig.js';
import { FLIGHT_STEP_COST } from '../host.js';
import { countOf } from '../pair.js';
import { countWork } from '../work.js';
import { dampedStep } from './damped-step.js';
import { idealStep } from './ideal-step.js';
import { motion } from './motion.js';

export function fly(stiffness: number, damping: number, drive: number, seconds: number): void {
  flyToAngle(stiffness, damping, drive, seconds);
  sinCos(motion);
}

/** Leaves the sine and cosine behind, for a caller that works them out for many at once. */
export function flyToAngle(stiffness: number, damping: number, drive: number, seconds: number): void {
  const velocity = motion.velocity;
  const isShort = (velocity * velocity + stiffness) * seconds * seconds <= STEP_PHASE * STEP_PHASE;
  const isOneIdealStep = damping === 0 && drive === 0 && isShort;
  motion.squares = 0;
  if (isOneIdealStep) idealStep(stiffness, seconds, seconds > 0);
  else flyInSteps(stiffness, damping, drive, seconds, isOneIdealStep);
}

/** @noinline */
function flyInSteps(stiffness: number, damping: number, drive: number, seconds: number, isOneStep: boolean): void {
  let leftSeconds = seconds;
  while (leftSeconds > 0) {
    const pace = paceOf(motion.velocity, stiffness, damping, drive);
    const isRunaway = leftSeconds > 0 && !isOneStep && !(pace <= MAX_PACE);
    const isFlying = leftSeconds > 0 && !isRunaway;
    const steps = pace * leftSeconds * (1 / STEP_PHASE);
    const isDivided = isFlying && !isOneStep && steps > 1;
    countWork((FLIGHT_STEP_COST * countOf(isDivided)) as i32);
    takeStep(stiffness, damping, drive, isDivided ? leftSeconds / Math.ceil(steps) : leftSeconds, isFlying);
    motion.angle = isRunaway ? NaN : motion.angle;
    motion.velocity = isRunaway ? NaN : motion.velocity;
    if (!isDivided) return;
    leftSeconds = isDivided ? leftSeconds - leftSeconds / Math.ceil(steps) : 0;
    sinCos(motion);
  }
}

function takeStep(stiffness: number, damping: number, drive: number, seconds: number, isFlying: boolean): void {
  const isIdeal = damping === 0 && drive === 0;
  if (isIdeal || !isFlying) idealStep(stiffness, seconds, isFlying);
  else if (!isIdeal || !isFlying) dampedStep(stiffness, damping, drive, seconds, isFlying);
  else {
    idealStep(stiffness, seconds, isFlying && isIdeal);
    dampedStep(stiffness, damping, drive, seconds, isFlying && !isIdeal);
  }
}
