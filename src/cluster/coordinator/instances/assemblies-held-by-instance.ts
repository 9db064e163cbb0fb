import type { Bodies } from '../../../core/dynamics/bodies/bodies.js';
import type { Assembly } from '../../../core/dynamics/mechanism.js';
import { blueprintOf, type AssemblyUpdates } from '../../../core/dynamics/assembly/blueprint-for-instances.js';
import { startsFrom, stateOf } from '../../../core/dynamics/assembly/state-vector.js';

interface Held {
  lead: number;
  /** An edit builds a new one, and a new input raises its slot's revision above this. So the two stand for the fields. */
  assembly: Assembly;
  revision: number;
  flightSize: number;
  /** What the instance will fly the next tick from; nothing once that is not where the assembly is. */
  state: number[] | undefined;
}

/** What `PortionMirror` is for lone pendulums. A flight is used for a whole assembly, or not at all. */
export class AssemblyMirror {
  /** By rank. */
  leads: number[] = [];
  doublesPerTick = 0;
  /** By the lead's rank, in the order of the flights. */
  private held = new Map<number, Held>();

  /** The order's `assemblies`. */
  takeUpdates(bodies: Bodies, atSeconds: number, isLoad: boolean): string {
    const before = isLoad ? new Map<number, Held>() : this.held;
    const updates: AssemblyUpdates = { dropped: [], added: [] };
    this.held = new Map();
    this.doublesPerTick = 0;
    for (const lead of this.leads) {
      const assembly = bodies.assemblyOf(lead);
      if (!assembly) continue;
      const key = bodies.rank[lead];
      let held = before.get(key);
      if (held && atSeconds === 0 && isCurrent(bodies, held)) before.delete(key);
      else {
        const blueprint = blueprintOf(bodies, assembly, atSeconds);
        updates.added.push([key, blueprint]);
        const state = atSeconds === 0 ? blueprint.state : undefined;
        held = { lead, assembly, revision: bodies.latestRevision, flightSize: assembly.flightSize, state };
      }
      this.held.set(key, held);
      this.doublesPerTick += assembly.flightSize;
    }
    updates.dropped = [...before.keys()];
    return updates.dropped.length + updates.added.length === 0 ? '' : JSON.stringify(updates);
  }

  /** Plans each one's leg from the tick's flights at `from`. Returns how many pendulums had to be flown here. */
  fillTick(bodies: Bodies, flights: Float64Array, from: number): number {
    let outdatedCount = 0;
    let at = from;
    for (const held of this.held.values()) {
      const { lead, assembly, state } = held;
      // NaN stands for a flight that the instance could not make.
      if (state && isCurrent(bodies, held) && !Number.isNaN(flights[at])) {
        assembly.adoptFlight(flights, at);
        stateOf(bodies, assembly, 'end', state);
      } else {
        held.state = undefined;
        outdatedCount += bodies.pendulumCountWith(lead);
        bodies.mechanismOf(lead).planFree(lead);
      }
      at += held.flightSize;
    }
    return outdatedCount;
  }
}

function isCurrent(bodies: Bodies, { lead, assembly, revision, state }: Held): boolean {
  if (!state || bodies.assemblyOf(lead) !== assembly) return false;
  return startsFrom(bodies, assembly, state) && assembly.slots.every((slot) => bodies.revision[slot] <= revision);
}
