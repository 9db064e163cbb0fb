import type { Anchor } from '../geometry/contact-point-identity.js';
import { driftsOf } from '../../dynamics/assembly/group-joined-bodies.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { contactAt, type Contact } from './contact.js';
import type { ImpactSolver } from './impact.js';
import { bookDrivenWork, Energies, type Ledger } from '../../basics/physics/energy-ledger.js';
import { Manifold } from '../geometry/manifold.js';

export interface Hold extends Anchor {
  a: number;
  b: number;
  force: number;
  /** At the start of the leg; absent if 0. */
  drivenSpeed?: number;
}

/** Whole mechanisms that share one leg, because the resting solver planned it for them together. */
export interface RestingGroup {
  slots: readonly number[];
  holds: readonly Hold[];
}

/** The groups whose legs are under way. There are none between ticks. */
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

  /** Cuts a mechanism's leg, and with it those of its group, whose pressing pairs end at rest. Returns all that it cut. */
  cut(slot: number, atSeconds: number): readonly number[] {
    const { bodies, ledger, manifold } = this;
    const group = this.groupOf.get(slot);
    if (!group) {
      bodies.mechanismOf(slot).cut(slot, atSeconds, ledger);
      return bodies.slotsWith(slot);
    }
    const lossBefore = ledger.restingLoss;
    const heldSeconds = atSeconds - bodies.startSeconds[slot];
    const leads = bodies.leadsAmong(group.slots);
    for (const lead of leads) bodies.mechanismOf(lead).cut(lead, atSeconds, ledger);
    for (const member of group.slots) this.groupOf.delete(member);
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
    if (leads.some((lead) => bodies.mechanismOf(lead).isDriven)) this.creditDrives(group.holds, heldSeconds, pressing);
    else if (ledger.restingLoss < lossBefore) this.takeBack(group.slots, lossBefore - ledger.restingLoss);
    return group.slots;
  }

  /** The mechanisms have booked all the forces' work as a loss, but a driven pivot does work through them. */
  private creditDrives(holds: readonly Hold[], heldSeconds: number, atEnd: readonly Contact[]): void {
    const atStart = holds.filter(({ force }) => force > 0);
    atEnd.forEach(({ force, drivenSpeed }, index) => {
      const work = (-force * heldSeconds * ((atStart[index].drivenSpeed ?? 0) + drivenSpeed)) / 2;
      bookDrivenWork(this.ledger, work);
      this.ledger.restingLoss += work;
    });
  }

  /** The forces do no work over a whole leg, but may have done a trace where it is cut short. Carts keep their drift. */
  private takeBack(slots: readonly number[], energy: number): void {
    const { bodies } = this;
    const { velocity, startSeconds } = bodies;
    const energies = new Energies();
    for (const lead of bodies.leadsAmong(slots))
      bodies.mechanismOf(lead).addEnergies(lead, startSeconds[lead], energies);
    const drifts = bodies.leadsAmong(slots).flatMap((lead) => driftsOf(bodies, lead));
    const kinetic = drifts.reduce(
      (rest, drift) => rest - (drift.mass * drift.velocity * drift.velocity) / 2,
      energies.kinetic,
    );
    const taken = Math.min(energy, kinetic);
    if (taken <= 0) return;
    const share = Math.sqrt(1 - taken / kinetic);
    for (const slot of slots) velocity[slot] *= share;
    for (const drift of drifts) velocity[drift.carriage] += (1 - share) * drift.velocity;
    this.ledger.restingLoss += taken;
  }
}
