// The steps of lone pendulums, each a flight under constant drive. Released hashes pin every operation and its order.
import { Runaway } from '../runaway.js';
import { TICK_SECONDS } from '../../model/time.js';
import type { Columns } from '../columns.js';
import type { Ledger } from '../ledger.js';
import { Motion } from '../motion.js';
import { sinCos } from '../trig.js';
import { fly, flyToAngle } from './flight.js';

const scratch = new Motion();

function motionAtStart(bodies: Columns, slot: number, out: Motion): Motion {
  out.angle = bodies.angle[slot];
  out.velocity = bodies.velocity[slot];
  out.sin = bodies.sin[slot];
  out.cos = bodies.cos[slot];
  out.squares = 0;
  return out;
}

export function motionAt(bodies: Columns, slot: number, atSeconds: number, out: Motion): Motion {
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

const runawayError = (id: number): Runaway => new Runaway(`pendulum ${id}`);

function setStepEnd(bodies: Columns, slot: number, endSeconds: number, end: Motion): void {
  if (Number.isNaN(end.angle)) throw runawayError(bodies.rank[slot]);
  bodies.endSeconds[slot] = endSeconds;
  bodies.endAngle[slot] = end.angle;
  bodies.endVelocity[slot] = end.velocity;
  bodies.endSin[slot] = end.sin;
  bodies.endCos[slot] = end.cos;
  bodies.endSquares[slot] = end.squares;
}

export function planStep(bodies: Columns, slot: number, drive: number, endSeconds: number): void {
  const seconds = endSeconds - bodies.startSeconds[slot];
  bodies.drive[slot] = drive;
  fly(motionAtStart(bodies, slot, scratch), bodies.stiffness[slot], bodies.damping[slot], drive, seconds);
  setStepEnd(bodies, slot, endSeconds, scratch);
}

/** With no contact force, to the end of the tick. */
export function planFreeStep(bodies: Columns, slot: number): void {
  const drive = (bodies.drive[slot] = bodies.freeDrive[slot]);
  const seconds = TICK_SECONDS - bodies.startSeconds[slot];
  fly(motionAtStart(bodies, slot, scratch), bodies.stiffness[slot], bodies.damping[slot], drive, seconds);
  setStepEnd(bodies, slot, TICK_SECONDS, scratch);
}

/** Ends the step at `atSeconds`, and leaves the body on a step of no length there. */
export function cutStep(bodies: Columns, ledger: Ledger, slot: number, atSeconds: number): void {
  cutStepAt(bodies, ledger, slot, atSeconds, motionAt(bodies, slot, atSeconds, scratch));
}

/** The same, where the motion at that moment is at hand. */
export function cutStepAt(bodies: Columns, ledger: Ledger, slot: number, atSeconds: number, reached: Motion): void {
  bookFlight(ledger, bodies, slot, reached);
  bodies.angle[slot] = reached.angle;
  bodies.velocity[slot] = reached.velocity;
  bodies.sin[slot] = reached.sin;
  bodies.cos[slot] = reached.cos;
  bodies.drive[slot] = bodies.freeDrive[slot];
  bodies.startSeconds[slot] = bodies.endSeconds[slot] = atSeconds;
}

/** Takes the pendulums to the end of the tick, which then counts as the start of the next. */
export function finishLoneSteps(bodies: Columns, ledger: Ledger, slots: readonly number[]): void {
  const { startSeconds, endSeconds, drive, freeDrive, damping, interruptions } = bodies;
  const { angle, velocity, sin, cos, endAngle, endVelocity, endSin, endCos } = bodies;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    const hasNothingToBook = drive[slot] === 0 && freeDrive[slot] === 0 && damping[slot] === 0;
    if (hasNothingToBook && startSeconds[slot] < TICK_SECONDS && endSeconds[slot] === TICK_SECONDS) {
      angle[slot] = endAngle[slot];
      velocity[slot] = endVelocity[slot];
      sin[slot] = endSin[slot];
      cos[slot] = endCos[slot];
    } else cutStep(bodies, ledger, slot, TICK_SECONDS);
    startSeconds[slot] = endSeconds[slot] = interruptions[slot] = 0;
  }
}

/** A bound on |ω| over the step. */
export function topVelocity(bodies: Columns, slot: number): number {
  const seconds = bodies.endSeconds[slot] - bodies.startSeconds[slot];
  return Math.abs(bodies.velocity[slot]) + (bodies.stiffness[slot] + Math.abs(bodies.drive[slot])) * seconds;
}

/** A bound on the acceleration of the body's points over the step, for each cm that they are from the pivot. */
export function topAcceleration(bodies: Columns, slot: number): number {
  const velocity = topVelocity(bodies, slot);
  return bodies.stiffness[slot] + Math.abs(bodies.drive[slot]) + (bodies.damping[slot] + velocity) * velocity;
}

/** The same, allowing for how little of gravity acts along a swing near the vertical. */
export function tightTopAcceleration(bodies: Columns, slot: number): number {
  const velocity = topVelocity(bodies, slot);
  const topSin = Math.abs(bodies.sin[slot]) + velocity * (bodies.endSeconds[slot] - bodies.startSeconds[slot]);
  return bodies.stiffness[slot] * topSin + Math.abs(bodies.drive[slot]) + (bodies.damping[slot] + velocity) * velocity;
}

/** Fills in the angle, velocity and squares at the end of a whole tick's free flight. `completeFreeSteps` must follow. */
export function flyTick(bodies: Columns, slot: number): void {
  const motion = motionAtStart(bodies, slot, scratch);
  flyToAngle(motion, bodies.stiffness[slot], bodies.damping[slot], bodies.freeDrive[slot], TICK_SECONDS);
  bodies.endAngle[slot] = motion.angle;
  bodies.endVelocity[slot] = motion.velocity;
  bodies.endSquares[slot] = motion.squares;
}

/**
 * Makes each pendulum's step a free one over the whole tick, once its flight is filled in.
 * In a loop of their own, the processor works on several sines at once.
 */
export function completeFreeSteps(bodies: Columns, slots: readonly number[]): void {
  const { endAngle, endSin, endCos, endSeconds, drive, freeDrive } = bodies;
  const motion = scratch;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (Number.isNaN((motion.angle = endAngle[slot]))) throw runawayError(bodies.rank[slot]);
    sinCos(motion);
    endSin[slot] = motion.sin;
    endCos[slot] = motion.cos;
    endSeconds[slot] = TICK_SECONDS;
    drive[slot] = freeDrive[slot];
  }
}

/** Books a body's flight from the start of its step to `reached`. */
export function bookFlight(ledger: Ledger, bodies: Columns, slot: number, reached: Motion): void {
  const inertia = bodies.inertia[slot];
  const turned = reached.angle - bodies.angle[slot];
  ledger.torqueWork += inertia * bodies.freeDrive[slot] * turned;
  ledger.restingLoss -= inertia * (bodies.drive[slot] - bodies.freeDrive[slot]) * turned;
  ledger.dampingLoss += inertia * bodies.damping[slot] * reached.squares;
}
