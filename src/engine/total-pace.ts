// A flight's cost grows with its pace, so the sum of the paces bounds what a tick costs whoever flies it.
import type { Bodies } from '../dynamics/bodies.js';
import { PendulumError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { Pendulum } from '../model/scenario.js';
import { TICK_SECONDS } from '../model/time.js';
import { COST } from '../model/work.js';
import { MAX_PACE, paceOf, STEP_PHASE } from '../dynamics/simple/flight.js';
import { driveOf, stiffnessOf } from '../dynamics/units.js';

/** With the speed that a torque can add in `seconds`. */
function paceWithin(seconds: number, velocity: number, stiffness: number, damping: number, drive: number): number {
  return Math.min(MAX_PACE, paceOf(Math.abs(velocity) + Math.abs(drive) * seconds, stiffness, damping, drive));
}

/** rad/s, over the next `ticks`. */
export function totalPaceOf({ pendulumSlots, velocity, stiffness, damping, freeDrive }: Bodies, ticks = 1): number {
  let total = 0;
  for (const slot of pendulumSlots)
    total += paceWithin(ticks * TICK_SECONDS, velocity[slot], stiffness[slot], damping[slot], freeDrive[slot]);
  return total;
}

export function startingPaceOf(pendulums: readonly Pendulum[]): number {
  return pendulums.reduce(
    (total, { angularVelocity, gravity, length, damping, torque, mass }) =>
      total +
      paceWithin(TICK_SECONDS, angularVelocity, stiffnessOf(gravity, length), damping, driveOf(torque, mass, length)),
    0,
  );
}

/** What does not raise the pace is let through, so that a scene past the limit can be slowed bit by bit. */
export function requirePace(totalPace: number, paceBefore = 0): void {
  if (totalPace <= Math.max(LIMITS.totalPace, paceBefore)) return;
  throw new PendulumError(
    'RESOURCE_EXHAUSTED',
    `the pendulums' speeds add up to ${Math.ceil(totalPace)} rad/s; at most ${LIMITS.totalPace} rad/s is allowed in one simulation`,
  );
}

/** Roughly what the pendulums' speed adds to the cost of flying them for so many ticks. */
export function flightMsOf(bodies: Bodies, ticks: number): number {
  return (((totalPaceOf(bodies) * ticks * TICK_SECONDS) / STEP_PHASE) * COST.flightStep) / 1e6;
}

/** As many of the ticks as together cost no more than one tick may; at least 1. */
export function affordableTicks(bodies: Bodies, wantedTicks: number): number {
  if (wantedTicks === 1) return 1;
  let ticks = wantedTicks;
  while (ticks > 1 && ticks * totalPaceOf(bodies, ticks) > LIMITS.totalPace) ticks = Math.floor(ticks / 2);
  return ticks;
}
