// What happens to every mechanism at the two ends of a tick.
import { spend } from '../basics/work-budget.js';
import type { Bodies } from './bodies/bodies.js';
import { planFreeTogether, replanFree } from './assembly/plan-all-free-flights.js';
import type { Ledger } from '../basics/physics/energy-ledger.js';
import { completeFreeLegs, finishLoneLegs } from './lone/legs.js';
import type { Assembly } from './mechanism.js';

/** Whoever flies the mechanisms freely at the start of each tick. */
export interface Flights {
  /** Plans every mechanism's free leg in `tick`; or none, and returns false, if it has no flights for it yet. */
  planTick(bodies: Bodies, tick: number): boolean;
}

export const LOCAL_FLIGHTS: Flights = {
  planTick(bodies) {
    const count = bodies.listLone();
    spend(bodies.kernel.flyLoneToTickEnd(count));
    completeFreeLegs(bodies, count);
    planFreeTogether(bodies.allAssemblies());
    return true;
  },
};

/** Those of whole mechanisms that have been cut in mid-tick, where nothing can touch. */
export function planFreeLegsOf(bodies: Bodies, slots: Iterable<number>): void {
  const assemblies: Assembly[] = [];
  for (const slot of slots) {
    const assembly = bodies.assemblyOf(slot);
    if (!assembly && !bodies.isFixed(slot)) bodies.lone.planFree(slot);
    else if (assembly?.slots[0] === slot) assemblies.push(assembly);
  }
  replanFree(bodies, assemblies);
}

/** Takes every mechanism to the end of the tick, which then counts as the start of the next. */
export function finishLegs(bodies: Bodies, ledger: Ledger): void {
  const { slots, startSeconds } = bodies;
  finishLoneLegs(bodies, ledger, bodies.listLone());
  for (const assembly of bodies.allAssemblies()) assembly.finishTick(ledger);
  for (let index = bodies.pendulumCount; index < slots.length; index++) startSeconds[slots[index]] = 0;
  bodies.tick++;
}
