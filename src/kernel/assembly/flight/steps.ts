// Plans, cuts and ends the steps of lone pendulums. Released hashes pin every operation and its order.
import { angle, cos, damping, drive, freeDrive, pivotInertia, interruptions, sin, velocity } from '../columns.js';
import { endAngle, endCos, endSeconds, endSin, endVelocity, startSeconds } from '../columns.js';
import { Integers, listed, lone, SPARE } from '../columns.js';
import { TICK_SECONDS } from '../host.js';
import { both, firstOf, pairOf } from '../pair.js';
import { results } from '../results.js';
import { takeWork } from '../work.js';
import { fly } from './flight.js';
import { motion } from './motion.js';
import { completeSteps, flySteps, lookAt } from './pair-steps.js';

/** The slot that shares the lanes with the one at that even place of a list. */
export function partnerIn(slots: Integers, index: i32, count: i32): i32 {
  return index + 1 < count ? slots[index + 1] : SPARE;
}

/** Flies the first lane of `motion` on, whatever body it is of. */
export function flyAlone(stiffness: f64, damping: f64, drive: f64, seconds: f64): i32 {
  fly(pairOf(stiffness, 0), pairOf(damping, 0), pairOf(drive, 0), pairOf(seconds, 0));
  return takeWork();
}

export function lookAtPair(a: i32, b: i32, atSeconds: f64): i32 {
  lookAt(a, b, atSeconds);
  return takeWork();
}

export function planStep(slot: i32, drive: f64, untilSeconds: f64): i32 {
  flySteps(slot, SPARE, pairOf(drive, 0), untilSeconds);
  completeSteps(slot, SPARE, pairOf(drive, 0), untilSeconds);
  noteRunaway(slot);
  return takeWork();
}

/** With no contact force, to the end of the tick. */
export function planFreeSteps(a: i32, b: i32): i32 {
  flySteps(a, b, both(freeDrive, a, b), TICK_SECONDS);
  completeFreeSteps(a, b);
  return takeWork();
}

/** The first half of that for the first `count` of `lone` or of `listed`. `completeLoneSteps` must follow. */
export function flyToTickEnd(areListed: bool, count: i32): i32 {
  const slots = areListed ? listed : lone;
  for (let index = 0; index < count; index += 2) {
    const a = slots[index];
    const b = partnerIn(slots, index, count);
    flySteps(a, b, both(freeDrive, a, b), TICK_SECONDS);
  }
  return takeWork();
}

/** In a loop of their own, the processor works on several sines at once. */
export function completeLoneSteps(count: i32): void {
  for (let index = 0; index < count; index += 2) completeFreeSteps(lone[index], partnerIn(lone, index, count));
}

function completeFreeSteps(a: i32, b: i32): void {
  completeSteps(a, b, both(freeDrive, a, b), TICK_SECONDS);
  noteRunaway(a);
  noteRunaway(b);
}

function noteRunaway(slot: i32): void {
  if (isNaN(endAngle[slot]) && results.runawaySlot < 0) results.runawaySlot = slot;
}

/** Books the flight from the start of its step to that moment, and leaves its motion there in the first lane. */
export function bookFlight(slot: i32, atSeconds: f64): i32 {
  lookAt(slot, SPARE, atSeconds);
  book(slot, firstOf(motion.angle), firstOf(motion.squares));
  return takeWork();
}

function book(slot: i32, reachedAngle: f64, squares: f64): void {
  const turned = reachedAngle - angle[slot];
  results.torqueWork += pivotInertia[slot] * freeDrive[slot] * turned;
  results.restingLoss -= pivotInertia[slot] * (drive[slot] - freeDrive[slot]) * turned;
  results.dampingLoss += pivotInertia[slot] * damping[slot] * squares;
}

/** Ends the step at that moment, and leaves the body on a step of no length there. */
export function cutStep(slot: i32, atSeconds: f64): i32 {
  lookAt(slot, SPARE, atSeconds);
  cutAtFirstLane(slot, atSeconds);
  return takeWork();
}

function cutAtFirstLane(slot: i32, atSeconds: f64): void {
  const reachedAngle = firstOf(motion.angle);
  const reachedVelocity = firstOf(motion.velocity);
  cutStepAt(
    slot,
    atSeconds,
    reachedAngle,
    reachedVelocity,
    firstOf(motion.sin),
    firstOf(motion.cos),
    firstOf(motion.squares),
  );
}

/** The same, where the motion at that moment is at hand. */
export function cutStepAt(
  slot: i32,
  atSeconds: f64,
  toAngle: f64,
  toVelocity: f64,
  toSin: f64,
  toCos: f64,
  squares: f64,
): void {
  book(slot, toAngle, squares);
  angle[slot] = toAngle;
  velocity[slot] = toVelocity;
  sin[slot] = toSin;
  cos[slot] = toCos;
  drive[slot] = freeDrive[slot];
  startSeconds[slot] = atSeconds;
  endSeconds[slot] = atSeconds;
}

/** Takes the first `count` of `lone` to the end of the tick, which then counts as the start of the next. */
export function finishLoneSteps(count: i32): i32 {
  for (let index = 0; index < count; index++) {
    const slot = lone[index];
    const hasNothingToBook = drive[slot] === 0 && freeDrive[slot] === 0 && damping[slot] === 0;
    if (hasNothingToBook && startSeconds[slot] < TICK_SECONDS && endSeconds[slot] === TICK_SECONDS) {
      angle[slot] = endAngle[slot];
      velocity[slot] = endVelocity[slot];
      sin[slot] = endSin[slot];
      cos[slot] = endCos[slot];
    } else {
      lookAt(slot, SPARE, TICK_SECONDS);
      cutAtFirstLane(slot, TICK_SECONDS);
    }
    startSeconds[slot] = 0;
    endSeconds[slot] = 0;
    interruptions[slot] = 0;
  }
  return takeWork();
}
