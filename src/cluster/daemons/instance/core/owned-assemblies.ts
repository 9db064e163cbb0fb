import { Bodies } from '../../../../core/dynamics/bodies/bodies.js';
import { tryFreeTogether } from '../../../../core/dynamics/assembly/plan-all-free-flights.js';
import { Ledger } from '../../../../core/basics/physics/energy-ledger.js';
import type { Assembly } from '../../../../core/dynamics/mechanism.js';
import {
  addBlueprint,
  removeAssembly,
  type AssemblyUpdates,
} from '../../../../core/dynamics/assembly/blueprint-for-instances.js';
import { pendulumStateAt } from '../../../../core/dynamics/bodies/pendulum-state.js';
import { PendulumError } from '../../../../core/basics/errors.js';
import type { Order } from '../../../common/master-instance-messages.js';
import type { PendulumState } from '../../../../core/model/state-types.js';
import { setState, stateOf } from '../../../../core/dynamics/assembly/state-vector.js';

/** Never read: the master books each flight itself. */
const unreadLedger = new Ledger();

/** An instance's assemblies of one simulation. They stand at the start of the last window until an order builds on it. */
export class AssemblyPortion {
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

  /** For each tick and then each assembly, its free leg; or NaN from where it could not be flown. */
  fly(ticks: number, flights: Float64Array): void {
    const { bodies } = this;
    const { tick: firstTick } = bodies;
    const assemblies = [...this.assemblies.values()];
    const starts = assemblies.map((assembly) => stateOf(bodies, assembly, 'start'));
    this.flyAhead(assemblies, firstTick + ticks, flights.fill(NaN));
    assemblies.forEach((assembly, index) => {
      this.windowEnd.push([assembly, stateOf(bodies, assembly, 'start')]);
      setState(bodies, assembly, starts[index]);
    });
    bodies.tick = firstTick;
  }

  pendulums(): PendulumState[] {
    return this.bodies.pendulumSlots.map((slot) => pendulumStateAt(this.bodies, slot, 0));
  }

  /** Where one runs away or the window is past its budget, the master flies on, and refuses only if it meets the same. */
  private flyAhead(assemblies: readonly Assembly[], endTick: number, flights: Float64Array): void {
    const { bodies } = this;
    const failed = new Set<Assembly>();
    let flying = assemblies;
    try {
      for (let at = 0; bodies.tick < endTick; bodies.tick++) {
        const failures = tryFreeTogether(flying);
        for (const [assembly] of failures) failed.add(assembly);
        if (failures.length > 0) flying = flying.filter((assembly) => !failed.has(assembly));
        for (const assembly of assemblies) {
          if (failed.size === 0 || !failed.has(assembly)) {
            assembly.packFlight(flights, at);
            assembly.finishTick(unreadLedger);
          }
          at += assembly.flightSize;
        }
      }
    } catch (error) {
      if (!(error instanceof PendulumError)) throw error;
    }
  }
}
