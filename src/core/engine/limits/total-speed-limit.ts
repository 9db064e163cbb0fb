// A flight's cost grows with its pace, so the sum of the paces bounds what a tick costs whoever flies it.
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { PendulumError } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';
import type { Pendulum } from '../../model/scenario.js';
import { TICK_SECONDS } from '../../basics/time.js';
import { COST } from '../../basics/work-budget.js';
import { MAX_PACE, PIECE_PHASE } from '../../dynamics/lone/speed-bounds.js';
import { paceAlone } from '../../dynamics/lone/refuse-too-fast.js';

/** rad/s, over the next `ticks`. An assembly counts once for each of its coordinates. */
export function totalPaceOf(bodies: Bodies, ticks = 1): number {
  const seconds = ticks * TICK_SECONDS;
  let total = 0;
  for (const slot of bodies.loneSlots) total += Math.min(MAX_PACE, bodies.lone.pace(slot, seconds));
  for (const assembly of bodies.allAssemblies())
    total += assembly.slots.length * Math.min(MAX_PACE, assembly.pace(assembly.slots[0], seconds));
  return total;
}

export function startingPaceOf(pendulums: readonly Pendulum[]): number {
  return pendulums.reduce((total, pendulum) => total + Math.min(MAX_PACE, paceAlone(pendulum, TICK_SECONDS)), 0);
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
  return (((totalPaceOf(bodies) * ticks * TICK_SECONDS) / PIECE_PHASE) * COST.flightPiece) / 1e6;
}

/** As many of the ticks as together cost no more than one tick may; at least 1. */
export function affordableTicks(bodies: Bodies, wantedTicks: number): number {
  if (wantedTicks === 1) return 1;
  let ticks = wantedTicks;
  while (ticks > 1 && ticks * totalPaceOf(bodies, ticks) > LIMITS.totalPace) ticks = Math.floor(ticks / 2);
  return ticks;
}
