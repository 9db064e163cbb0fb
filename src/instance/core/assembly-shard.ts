import { Bodies } from '../../dynamics/bodies.js';
import { Ledger } from '../../dynamics/ledger.js';
import type { Assembly } from '../../dynamics/mechanism.js';
import {
  addBlueprint,
  removeAssembly,
  setState,
  stateOf,
  type AssemblyUpdates,
} from '../../dynamics/packed-assembly.js';
import { pendulumStateAt } from '../../dynamics/pendulum-state.js';
import { PendulumError } from '../../model/errors.js';
import type { Order } from '../../model/lockstep.js';
import type { PendulumState } from '../../model/reports.js';

/** Never read: the master books each flight itself. */
const unreadLedger = new Ledger();

/** An instance's assemblies of one simulation. They stand at the start of the last window until an order builds on it. */
export class AssemblyShard {
  doublesPerTick = 0;
  private readonly bodies = new Bodies();
  /** By key, rising, which is the order of the flights. */
  private assemblies = new Map<number, Assembly>();
  private windowEnd: [Assembly, number[]][] = [];

  get isEmpty(): boolean {
    return this.assemblies.size === 0;
  }

  commit({ firstTick, assemblies: text }: Order): void {
    const { bodies, assemblies } = this;
    for (const [assembly, state] of this.windowEnd.splice(0)) setState(bodies, assembly, state);
    bodies.tick = firstTick;
    if (!text) return;
    const { dropped, added } = JSON.parse(text) as AssemblyUpdates;
    for (const key of dropped) {
      const assembly = assemblies.get(key);
      if (assembly) removeAssembly(bodies, assembly);
      assemblies.delete(key);
    }
    for (const [key, blueprint] of added) assemblies.set(key, addBlueprint(bodies, blueprint));
    this.assemblies = new Map([...assemblies].sort(([p], [q]) => p - q));
    this.doublesPerTick = [...assemblies.values()].reduce((count, { flightSize }) => count + flightSize, 0);
  }

  /** For each tick and then each assembly, its free step; or NaN from where it could not be flown. */
  fly(ticks: number, flights: Float64Array): void {
    const { bodies } = this;
    const { tick: firstTick } = bodies;
    let from = 0;
    flights.fill(NaN);
    for (const assembly of this.assemblies.values()) {
      const start = stateOf(bodies, assembly);
      this.flyAhead(assembly, firstTick + ticks, flights, from);
      this.windowEnd.push([assembly, stateOf(bodies, assembly)]);
      setState(bodies, assembly, start);
      bodies.tick = firstTick;
      from += assembly.flightSize;
    }
  }

  pendulums(): PendulumState[] {
    return this.bodies.pendulumSlots.map((slot) => pendulumStateAt(this.bodies, slot, 0));
  }

  private flyAhead(assembly: Assembly, endTick: number, flights: Float64Array, from: number): void {
    const { bodies, doublesPerTick } = this;
    try {
      for (let at = from; bodies.tick < endTick; bodies.tick++, at += doublesPerTick) {
        assembly.planFree();
        assembly.packFlight(flights, at);
        assembly.finishTick(unreadLedger);
      }
    } catch (error) {
      // It has run away, or the window is past its budget. The master flies on, and refuses only if it meets the same.
      if (!(error instanceof PendulumError)) throw error;
    }
  }
}
