// A body is always on a step: a flight under constant drive, planned ahead to its end. Looking at a moment of the step
// changes nothing; only a cut does.
import { PendulumError } from '../model/errors.js';
import { TICK_SECONDS } from '../model/time.js';
import { fly, flyToAngle, MAX_PACE } from './simple/flight.js';
import { Motion } from './simple/motion.js';
import { sinCos } from './trig.js';
import type { Bodies } from './bodies.js';
import { bookFlight, type Ledger } from './ledger.js';

const scratch = new Motion();

function motionAtStart(bodies: Bodies, slot: number, out: Motion): Motion {
  out.angle = bodies.angle[slot];
  out.velocity = bodies.velocity[slot];
  out.sin = bodies.sin[slot];
  out.cos = bodies.cos[slot];
  out.squares = 0;
  return out;
}

export function motionAt(bodies: Bodies, slot: number, atSeconds: number, out: Motion): Motion {
  const flownSeconds = atSeconds - bodies.startSeconds[slot];
  if (flownSeconds === 0 || bodies.isFixed(slot)) return motionAtStart(bodies, slot, out);
  if (atSeconds === bodies.endSeconds[slot]) {
    out.angle = bodies.endAngle[slot];
    out.velocity = bodies.endVelocity[slot];
    out.sin = bodies.endSin[slot];
    out.cos = bodies.endCos[slot];
    out.squares = bodies.endSquares[slot];
  } else {
    fly(
      motionAtStart(bodies, slot, out),
      bodies.stiffness[slot],
      bodies.damping[slot],
      bodies.drive[slot],
      flownSeconds,
    );
  }
  return out;
}

function runawayError(id: number): PendulumError {
  const message = `pendulum ${id} moves faster than ${MAX_PACE} rad/s, which is past what can be simulated`;
  return new PendulumError('FAILED_PRECONDITION', message);
}

function setStepEnd(bodies: Bodies, slot: number, endSeconds: number, end: Motion): void {
  if (Number.isNaN(end.angle)) throw runawayError(bodies.rank[slot]);
  bodies.endSeconds[slot] = endSeconds;
  bodies.endAngle[slot] = end.angle;
  bodies.endVelocity[slot] = end.velocity;
  bodies.endSin[slot] = end.sin;
  bodies.endCos[slot] = end.cos;
  bodies.endSquares[slot] = end.squares;
}

export function planStep(bodies: Bodies, slot: number, drive: number, endSeconds: number): void {
  const seconds = endSeconds - bodies.startSeconds[slot];
  bodies.drive[slot] = drive;
  fly(motionAtStart(bodies, slot, scratch), bodies.stiffness[slot], bodies.damping[slot], drive, seconds);
  setStepEnd(bodies, slot, endSeconds, scratch);
}

/** With no contact force, to the end of the tick. */
export function planFreeStep(bodies: Bodies, slot: number): void {
  const drive = (bodies.drive[slot] = bodies.freeDrive[slot]);
  const seconds = TICK_SECONDS - bodies.startSeconds[slot];
  fly(motionAtStart(bodies, slot, scratch), bodies.stiffness[slot], bodies.damping[slot], drive, seconds);
  setStepEnd(bodies, slot, TICK_SECONDS, scratch);
}

/** Ends the step at `atSeconds`, and leaves the body on a step of no length there. */
export function cutStep(bodies: Bodies, ledger: Ledger, slot: number, atSeconds: number): void {
  cutStepAt(bodies, ledger, slot, atSeconds, motionAt(bodies, slot, atSeconds, scratch));
}

/** The same, where the motion at that moment is at hand. */
export function cutStepAt(bodies: Bodies, ledger: Ledger, slot: number, atSeconds: number, reached: Motion): void {
  bookFlight(ledger, bodies, slot, reached);
  bodies.angle[slot] = reached.angle;
  bodies.velocity[slot] = reached.velocity;
  bodies.sin[slot] = reached.sin;
  bodies.cos[slot] = reached.cos;
  bodies.drive[slot] = bodies.freeDrive[slot];
  bodies.startSeconds[slot] = bodies.endSeconds[slot] = atSeconds;
}

/** Takes every pendulum to the end of the tick, which then counts as the start of the next. */
export function finishSteps(bodies: Bodies, ledger: Ledger): void {
  const { pendulumSlots, startSeconds, endSeconds, drive, freeDrive, damping, interruptions } = bodies;
  const { angle, velocity, sin, cos, endAngle, endVelocity, endSin, endCos } = bodies;
  for (let index = 0; index < pendulumSlots.length; index++) {
    const slot = pendulumSlots[index];
    const hasNothingToBook = drive[slot] === 0 && freeDrive[slot] === 0 && damping[slot] === 0;
    if (hasNothingToBook && startSeconds[slot] < TICK_SECONDS && endSeconds[slot] === TICK_SECONDS) {
      angle[slot] = endAngle[slot];
      velocity[slot] = endVelocity[slot];
      sin[slot] = endSin[slot];
      cos[slot] = endCos[slot];
    } else cutStep(bodies, ledger, slot, TICK_SECONDS);
    startSeconds[slot] = endSeconds[slot] = interruptions[slot] = 0;
  }
  const { slots } = bodies;
  for (let index = pendulumSlots.length; index < slots.length; index++) startSeconds[slots[index]] = 0;
}

/** A bound on |ω| over the step. */
export function topVelocity(bodies: Bodies, slot: number): number {
  const seconds = bodies.endSeconds[slot] - bodies.startSeconds[slot];
  return Math.abs(bodies.velocity[slot]) + (bodies.stiffness[slot] + Math.abs(bodies.drive[slot])) * seconds;
}

/** A bound on the acceleration of the body's points over the step, for each cm that they are from the pivot. */
export function topAcceleration(bodies: Bodies, slot: number): number {
  const velocity = topVelocity(bodies, slot);
  return bodies.stiffness[slot] + Math.abs(bodies.drive[slot]) + (bodies.damping[slot] + velocity) * velocity;
}

/** The same, allowing for how little of gravity acts along a swing near the vertical. */
export function tightTopAcceleration(bodies: Bodies, slot: number): number {
  const velocity = topVelocity(bodies, slot);
  const topSin = Math.abs(bodies.sin[slot]) + velocity * (bodies.endSeconds[slot] - bodies.startSeconds[slot]);
  return bodies.stiffness[slot] * topSin + Math.abs(bodies.drive[slot]) + (bodies.damping[slot] + velocity) * velocity;
}

/** Fills in the angle, velocity and squares at the end of a whole tick's free flight. `completeFreeSteps` must follow. */
export function flyTick(bodies: Bodies, slot: number): void {
  const motion = motionAtStart(bodies, slot, scratch);
  flyToAngle(motion, bodies.stiffness[slot], bodies.damping[slot], bodies.freeDrive[slot], TICK_SECONDS);
  bodies.endAngle[slot] = motion.angle;
  bodies.endVelocity[slot] = motion.velocity;
  bodies.endSquares[slot] = motion.squares;
}

/**
 * Makes every pendulum's step a free one over the whole tick, once its flight is filled in.
 * In a loop of their own, the processor works on several sines at once.
 */
export function completeFreeSteps(bodies: Bodies): void {
  const { pendulumSlots, endAngle, endSin, endCos, endSeconds, drive, freeDrive } = bodies;
  const motion = scratch;
  for (let index = 0; index < pendulumSlots.length; index++) {
    const slot = pendulumSlots[index];
    if (Number.isNaN((motion.angle = endAngle[slot]))) throw runawayError(bodies.rank[slot]);
    sinCos(motion);
    endSin[slot] = motion.sin;
    endCos[slot] = motion.cos;
    endSeconds[slot] = TICK_SECONDS;
    drive[slot] = freeDrive[slot];
  }
}

/** Whoever flies the pendulums freely at the start of each tick. */
export interface Flights {
  /** Plans every pendulum's step to the end of `tick`; or none, and returns false, if it has no flights for it yet. */
  planTick(bodies: Bodies, tick: number): boolean;
}

export const LOCAL_FLIGHTS: Flights = {
  planTick(bodies) {
    const { pendulumSlots } = bodies;
    for (let index = 0; index < pendulumSlots.length; index++) flyTick(bodies, pendulumSlots[index]);
    completeFreeSteps(bodies);
    return true;
  },
};
