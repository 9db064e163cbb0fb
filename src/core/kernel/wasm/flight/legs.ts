// Plans, cuts and ends the legs of lone pendulums. Released hashes pin every operation and its order.
import { angle, cos, damping, drive, freeDrive, pivotInertia, sin, velocity } from '../columns.js';
import { endAngle, endSeconds, startSeconds } from '../columns.js';
import { Integers, listed, lone, NEXT, SPARE } from '../columns.js';
import { TICK_SECONDS } from '../host-imports.js';
import { both, firstOf, pairOf, secondOf } from '../two-lane-helpers.js';
import { results } from '../results-for-javascript.js';
import { takeWork } from '../work-counter.js';
import { fly } from './flight.js';
import { motion } from './motion.js';
import { beginTick, completeLegs, finishIdealLegs, flyLegs, lookAt } from './pair-legs.js';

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

export function planLeg(slot: i32, drive: f64, untilSeconds: f64): i32 {
  flyLegs(slot, SPARE, pairOf(drive, 0), untilSeconds);
  completeLegs(slot, SPARE, pairOf(drive, 0), untilSeconds);
  noteRunaway(slot);
  return takeWork();
}

/** With no contact force, to the end of the tick. */
export function planFreeLegs(a: i32, b: i32): i32 {
  flyFree(a, b);
  completeFreeLegs(a, b);
  return takeWork();
}

/** The first half of that for the first `count` of `lone`. `completeLoneLegs` must follow. */
export function flyLoneToTickEnd(count: i32): i32 {
  return flyToTickEnd(lone, count);
}

export function flyListedToTickEnd(count: i32): i32 {
  return flyToTickEnd(listed, count);
}

function flyToTickEnd(slots: Integers, count: i32): i32 {
  for (let index = 0; index < count; index += 2) {
    const a = slots[index];
    const b = partnerIn(slots, index, count);
    if (b === a + 1) flyLegs(a, NEXT, both(freeDrive, a, NEXT), TICK_SECONDS);
    else flyFree(a, b);
  }
  return takeWork();
}

/** In a loop of their own, the processor works on several sines at once. */
export function completeLoneLegs(count: i32): void {
  for (let index = 0; index < count; index += 2) {
    const a = lone[index];
    const b = partnerIn(lone, index, count);
    if (b !== a + 1 || !completeLegs(a, NEXT, both(freeDrive, a, NEXT), TICK_SECONDS)) completeFreeLegs(a, b);
  }
}

function flyFree(a: i32, b: i32): void {
  flyLegs(a, b, both(freeDrive, a, b), TICK_SECONDS);
}

function completeFreeLegs(a: i32, b: i32): void {
  if (completeLegs(a, b, both(freeDrive, a, b), TICK_SECONDS)) return;
  noteRunaway(a);
  noteRunaway(b);
}

function noteRunaway(slot: i32): void {
  if (isNaN(endAngle[slot]) && results.runawaySlot < 0) results.runawaySlot = slot;
}

/** Books the flight from the start of its leg to that moment, and leaves its motion there in the first lane. */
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

/** Ends the leg at that moment, and leaves the body on a leg of no length there. */
export function cutLeg(slot: i32, atSeconds: f64): i32 {
  cutLegs(slot, SPARE, atSeconds);
  return takeWork();
}

function cutLegs(a: i32, b: i32, atSeconds: f64): void {
  lookAt(a, b, atSeconds);
  const angles = motion.angle;
  const velocities = motion.velocity;
  const sines = motion.sin;
  const cosines = motion.cos;
  const squares = motion.squares;
  cutLegAt(a, atSeconds, firstOf(angles), firstOf(velocities), firstOf(sines), firstOf(cosines), firstOf(squares));
  if (b === SPARE) return;
  cutLegAt(b, atSeconds, secondOf(angles), secondOf(velocities), secondOf(sines), secondOf(cosines), secondOf(squares));
}

/** The same, where the motion at that moment is at hand. */
export function cutLegAt(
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
export function finishLoneLegs(count: i32): i32 {
  for (let index = 0; index < count; index += 2) {
    const a = lone[index];
    const b = partnerIn(lone, index, count);
    if (b === a + 1 && finishIdealLegs(a, NEXT)) continue;
    cutLegs(a, b, TICK_SECONDS);
    beginTick(a, b);
  }
  return takeWork();
}
