// The legs of lone pendulums, each a flight under constant drive. The arithmetic is in kernel/assembly/flight.
import { MOTION, motions, RESULT, results, SPARE } from '../../kernel/kernel.js';
import { spend } from '../../basics/work-budget.js';
import type { Columns } from '../bodies/body-number-columns.js';
import type { Ledger } from '../../basics/physics/energy-ledger.js';
import type { Motion } from '../../basics/physics/body-motion.js';
import { Runaway } from '../runaway-error.js';

/** From the kernel's latest look or flight. */
export function readLane(lane: 0 | 1, out: Motion): Motion {
  out.angle = motions[MOTION.angle + lane];
  out.velocity = motions[MOTION.velocity + lane];
  out.sin = motions[MOTION.sin + lane];
  out.cos = motions[MOTION.cos + lane];
  out.squares = motions[MOTION.squares + lane];
  return out;
}

export function motionAt(bodies: Columns, slot: number, atSeconds: number, out: Motion): Motion {
  spend(bodies.kernel.lookAtPair(slot, SPARE, atSeconds));
  return readLane(0, out);
}

export function planLeg(bodies: Columns, slot: number, drive: number, endSeconds: number): void {
  results[RESULT.runawaySlot] = SPARE;
  spend(bodies.kernel.planLeg(slot, drive, endSeconds));
  requireNoRunaway(bodies);
}

/** With no contact force, to the end of the tick. Two take the time of one. */
export function planFreeLegs(bodies: Columns, a: number, b = SPARE): void {
  results[RESULT.runawaySlot] = SPARE;
  spend(bodies.kernel.planFreeLegs(a, b));
  requireNoRunaway(bodies);
}

/** Makes a free leg over the whole tick of each of the first `count` in `loneList`, once its flight is filled in. */
export function completeFreeLegs(bodies: Columns, count: number): void {
  results[RESULT.runawaySlot] = SPARE;
  bodies.kernel.completeLoneLegs(count);
  requireNoRunaway(bodies);
}

function requireNoRunaway(bodies: Columns): void {
  const slot = results[RESULT.runawaySlot];
  if (slot !== SPARE) throw new Runaway(`pendulum ${bodies.rank[slot]}`);
}

/** Books a body's flight from the start of its leg to that moment. */
export function bookFlight(bodies: Columns, ledger: Ledger, slot: number, atSeconds: number): void {
  lend(ledger);
  spend(bodies.kernel.bookFlight(slot, atSeconds));
  takeBack(ledger);
}

/** Ends the leg at `atSeconds`, and leaves the body on a leg of no length there. */
export function cutLeg(bodies: Columns, ledger: Ledger, slot: number, atSeconds: number): void {
  lend(ledger);
  spend(bodies.kernel.cutLeg(slot, atSeconds));
  takeBack(ledger);
}

/** The same, where the motion at that moment is at hand. */
export function cutLegAt(bodies: Columns, ledger: Ledger, slot: number, atSeconds: number, reached: Motion): void {
  lend(ledger);
  bodies.kernel.cutLegAt(slot, atSeconds, reached.angle, reached.velocity, reached.sin, reached.cos, reached.squares);
  takeBack(ledger);
}

/** Takes the first `count` in `loneList` to the end of the tick, which then counts as the start of the next. */
export function finishLoneLegs(bodies: Columns, ledger: Ledger, count: number): void {
  lend(ledger);
  spend(bodies.kernel.finishLoneLegs(count));
  takeBack(ledger);
}

/** The kernel adds to the running totals, since a sum of its own would round differently. */
function lend(ledger: Ledger): void {
  results[RESULT.torqueWork] = ledger.torqueWork;
  results[RESULT.restingLoss] = ledger.restingLoss;
  results[RESULT.dampingLoss] = ledger.dampingLoss;
}

function takeBack(ledger: Ledger): void {
  ledger.torqueWork = results[RESULT.torqueWork];
  ledger.restingLoss = results[RESULT.restingLoss];
  ledger.dampingLoss = results[RESULT.dampingLoss];
}
