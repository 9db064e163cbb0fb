import { kineticEnergy } from '../../dynamics/simple/energy.js';
import type { Anchor } from '../geometry/anchor.js';
import type { Bodies } from '../../dynamics/bodies.js';
import { contactAt } from './contact.js';
import type { ImpactSolver } from './impact.js';
import type { Ledger } from '../../dynamics/ledger.js';
import { Manifold } from '../geometry/manifold.js';
import { cutStep } from '../../dynamics/steps.js';

export interface Hold extends Anchor {
  a: number;
  b: number;
  force: number;
}

/** Bodies that share one step, because the resting solver planned it for them together. */
export interface RestingGroup {
  slots: readonly number[];
  holds: readonly Hold[];
}

/** The groups whose steps are under way. There are none between ticks. */
export class RestingGroups {
  private readonly groupOf = new Map<number, RestingGroup>();
  private readonly holdsOfPair = new Map<number, Hold[]>();
  private readonly manifold: Manifold;

  constructor(
    private readonly bodies: Bodies,
    private readonly ledger: Ledger,
    private readonly impacts: ImpactSolver,
  ) {
    this.manifold = new Manifold(bodies);
  }

  get isEmpty(): boolean {
    return this.groupOf.size === 0;
  }

  has(slot: number): boolean {
    return !this.isEmpty && this.groupOf.has(slot);
  }

  /** By their first body's rank. */
  all(): RestingGroup[] {
    const { rank } = this.bodies;
    return [...new Set(this.groupOf.values())].sort((p, q) => rank[p.slots[0]] - rank[q.slots[0]]);
  }

  holdsBetween(a: number, b: number): readonly Hold[] | undefined {
    return this.holdsOfPair.size === 0 ? undefined : this.holdsOfPair.get(this.bodies.pairKey(a, b));
  }

  add(group: RestingGroup): void {
    for (const slot of group.slots) this.groupOf.set(slot, group);
    for (const hold of group.holds) {
      const key = this.bodies.pairKey(hold.a, hold.b);
      this.holdsOfPair.set(key, [...(this.holdsOfPair.get(key) ?? []), hold]);
    }
  }

  /** Cuts a body's step, and with it those of its group, whose pressing pairs end at rest. Returns all that it cut. */
  cut(slot: number, atSeconds: number): readonly number[] {
    const { bodies, ledger, manifold } = this;
    const group = this.groupOf.get(slot);
    if (!group) {
      cutStep(bodies, ledger, slot, atSeconds);
      return [slot];
    }
    const lossBefore = ledger.restingLoss;
    const heldSeconds = atSeconds - bodies.startSeconds[slot];
    for (const member of group.slots) {
      cutStep(bodies, ledger, member, atSeconds);
      this.groupOf.delete(member);
    }
    for (const { a, b } of group.holds) this.holdsOfPair.delete(bodies.pairKey(a, b));
    const pressing = group.holds
      .filter(({ force }) => force > 0)
      .map((hold) => {
        const contact = contactAt(
          bodies,
          hold.a,
          hold.b,
          manifold,
          manifold.measure(hold.a, hold.b, atSeconds).pointOf(hold),
        );
        contact.force = hold.force;
        return contact;
      });
    ledger.restingLoss += this.impacts.absorb(pressing, heldSeconds);
    if (ledger.restingLoss < lossBefore) this.takeBack(group.slots, lossBefore - ledger.restingLoss);
    return group.slots;
  }

  /** The forces do no work over a whole step, but may have done a trace where it is cut short. */
  private takeBack(slots: readonly number[], energy: number): void {
    const { inertia, velocity } = this.bodies;
    const kinetic = slots.reduce((sum, slot) => sum + kineticEnergy(inertia[slot], velocity[slot]), 0);
    const taken = Math.min(energy, kinetic);
    if (taken === 0) return;
    const share = Math.sqrt(1 - taken / kinetic);
    for (const slot of slots) velocity[slot] *= share;
    this.ledger.restingLoss += taken;
  }
}
