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
import type { Order } from '../../model/lockstep.js';
import type { PendulumState } from '../../model/reports.js';
import { TICK_SECONDS } from '../../model/time.js';

/** An instance's assemblies of one simulation. They stand at the start of the last window until an order builds on it. */
export class AssemblyShard {
  private readonly bodies = new Bodies();
  /** By key, rising, which is the order of the flights. */
  private assemblies = new Map<number, Assembly>();
  private windowEnd = new Map<Assembly, number[]>();

  get pendulumCount(): number {
    return this.bodies.pendulumCount;
  }

  get doublesPerTick(): number {
    let count = 0;
    for (const assembly of this.assemblies.values())
      count += assembly.flightSize + stateOf(this.bodies, assembly).length;
    return count;
  }

  commit({ firstTick, assemblies: text }: Order): void {
    const { bodies, assemblies } = this;
    for (const [assembly, state] of this.windowEnd) setState(bodies, assembly, state);
    this.windowEnd.clear();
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
  }

  /** For each tick and then each assembly: its first step, and its state at the tick's end. */
  fly(ticks: number, flights: Float64Array): void {
    const { bodies } = this;
    const { tick: firstTick, startSeconds, endSeconds } = bodies;
    // The master books each flight itself.
    const ledger = new Ledger();
    const starts = [...this.assemblies.values()].map((assembly) => ({ assembly, state: stateOf(bodies, assembly) }));
    for (let at = 0; bodies.tick < firstTick + ticks; bodies.tick++) {
      for (const { assembly } of starts) {
        const [lead] = assembly.slots;
        assembly.planFree(lead);
        assembly.packFlight(flights, at);
        while (endSeconds[lead] < TICK_SECONDS) {
          assembly.cut(lead, endSeconds[lead], ledger);
          assembly.planFree(lead);
        }
        assembly.cut(lead, TICK_SECONDS, ledger);
        for (const slot of assembly.slots) startSeconds[slot] = endSeconds[slot] = 0;
        const state = stateOf(bodies, assembly);
        flights.set(state, at + assembly.flightSize);
        at += assembly.flightSize + state.length;
        this.windowEnd.set(assembly, state);
      }
    }
    bodies.tick = firstTick;
    for (const { assembly, state } of starts) setState(bodies, assembly, state);
  }

  pendulums(): PendulumState[] {
    return this.bodies.pendulumSlots.map((slot) => pendulumStateAt(this.bodies, slot, 0));
  }
}
