import { badInput, type PendulumError } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { BroadPhase } from '../detect/broad-phase.js';
import type { ContactCache } from './contact-cache.js';
import { contactAt, type Contact } from './contact.js';
import type { Manifold } from '../geometry/manifold.js';
import type { RestingGroups } from './resting-groups.js';
import { HELD_CM, TOUCH_CM } from '../tolerances.js';

export type SlotPair = readonly [a: number, b: number];

export interface Surroundings {
  bodies: Bodies;
  broadPhase: BroadPhase;
  cache: ContactCache;
  groups: RestingGroups;
  manifold: Manifold;
  /** Pairs whose overlap could not be removed, by key. */
  ignored: Map<number, SlotPair>;
}

/** Whole mechanisms that touch at one instant, directly or through each other. Joining cuts a mechanism's leg. */
export class Island {
  /** By rank, once grown. */
  readonly slots: number[] = [];
  private readonly members = new Set<number>();
  private readonly pairs = new Map<number, SlotPair>();

  constructor(
    private readonly around: Surroundings,
    readonly atSeconds: number,
  ) {}

  has(slot: number): boolean {
    return this.members.has(slot);
  }

  join(slot: number): void {
    if (this.members.has(slot) || this.around.bodies.isFixed(slot)) return;
    for (const member of this.around.groups.cut(slot, this.atSeconds)) {
      this.members.add(member);
      this.slots.push(member);
      this.around.broadPhase.update(member);
    }
  }

  /** Takes in everything that touches a member. */
  grow(): void {
    const { bodies, broadPhase, manifold, ignored } = this.around;
    const { rank } = bodies;
    const byRank = (p: number, q: number): number => rank[p] - rank[q];
    // The list lengthens while it is walked.
    for (const slot of this.slots) {
      let touchingCount = 0;
      for (const other of broadPhase.neighboursOf(slot).sort(byRank)) {
        const a = rank[slot] < rank[other] ? slot : other;
        const b = a === slot ? other : slot;
        const key = bodies.pairKey(a, b);
        if (ignored.has(key)) continue;
        if (!this.pairs.has(key)) {
          const { gap } = manifold.measure(a, b, this.atSeconds).points[0];
          if (gap > (this.around.cache.pointsOf(key, a).length > 0 ? HELD_CM : TOUCH_CM)) continue;
          this.pairs.set(key, [a, b]);
          this.join(other);
        }
        if (++touchingCount > LIMITS.touchingNeighbours) throw crowdingError(rank[slot]);
      }
    }
    this.slots.sort(byRank);
  }

  /** Every nearest point of the pairs met so far, however far apart they now are. */
  nearPoints(): Contact[] {
    return this.contactsWhere(() => true);
  }

  /** The points that touch or carry a force, with their cached forces. */
  contacts(): Contact[] {
    return this.contactsWhere(({ gap, force }) => gap <= (force > 0 ? HELD_CM : TOUCH_CM));
  }

  private contactsWhere(isWanted: (contact: Contact) => boolean): Contact[] {
    const { bodies, cache, manifold, ignored } = this.around;
    const contacts: Contact[] = [];
    for (const [key, [a, b]] of this.pairs) {
      if (ignored.has(key)) continue;
      manifold.measure(a, b, this.atSeconds);
      const points = manifold.points.slice(0, manifold.count).map((point) => contactAt(bodies, a, b, manifold, point));
      cache.forcesAt(key, a, points).forEach((force, index) => {
        points[index].force = force;
        if (isWanted(points[index])) contacts.push(points[index]);
      });
    }
    // In order along a slanted line, so that the solver's matrix is narrow for rows and columns alike. The order settles
    // ties among redundant contacts, so it runs the way the ids do, which a mirror image shares.
    const way = bodies.pivotX[this.slots[0]] > bodies.pivotX[this.slots[this.slots.length - 1]] ? -1 : 1;
    return contacts.sort(
      (p, q) => way * (p.x - q.x) + (p.y - q.y) / 4 || bodies.pairKey(p.a, p.b) - bodies.pairKey(q.a, q.b),
    );
  }
}

export function crowdingError(id: number): PendulumError {
  const message = `pendulum ${id} touches or overlaps more than ${LIMITS.touchingNeighbours} other bodies; give the pendulums different values of pivotX, or set onCollision to "pass-through"`;
  return badInput(message);
}
