import { LIMITS } from '../basics/limits.js';
import { TICK_SECONDS } from '../basics/time.js';
import type { Bodies } from '../dynamics/bodies/bodies.js';
import { BroadPhase } from './detect/broad-phase.js';
import { ContactCache, type ContactCacheSnapshot } from './solve/contact-cache.js';
import { ContactQueue, type Foreseen } from './detect/contact-queue.js';
import { IslandResolver } from './solve/island-resolver.js';
import { crowdingError, Island, type SlotPair } from './solve/island.js';
import type { Ledger } from '../basics/physics/energy-ledger.js';
import { LoneImpact } from './solve/lone-impact.js';
import type { RestingGroup, RestingGroups } from './solve/resting-groups.js';
import { finishLegs, planFreeLegsOf } from '../dynamics/begin-and-finish-tick.js';
import { ImpactSearch } from './detect/time-of-impact.js';
import type { ImpactRules } from './solve/impact-budget.js';
import { OVERLAP_CM, TOUCH_CM } from './tolerances.js';

export interface PipelineSnapshot {
  isMidTick: boolean;
  hadCollisions: boolean;
  cache: ContactCacheSnapshot;
  groups: RestingGroup[];
  ignored: [key: number, pair: SlotPair][];
  unsettled: number[];
}

export interface ContactRules extends ImpactRules {
  /** False for pass-through. */
  findsContacts: boolean;
}

/** Finds each contact of a tick in order of time, and has its island resolved. It can stop at any instant. */
export class CollisionPipeline {
  readonly cache = new ContactCache();
  readonly resolver: IslandResolver;
  isMidTick = false;
  /** True if anything has touched in this frame, colliding or resting. */
  hadCollisions = false;
  /** Is told how far into the tick the present legs hold, before any of them is cut. It may only look. */
  onFlown: ((untilSeconds: number) => void) | undefined;
  private readonly broadPhase: BroadPhase;
  private readonly search: ImpactSearch;
  private readonly loneImpact: LoneImpact;
  private readonly queue: ContactQueue;
  private readonly groups: RestingGroups;
  /** Bodies that a change from outside has left without a planned leg. */
  private unsettled = new Set<number>();
  private loneImpactCount = 0;

  constructor(
    private readonly bodies: Bodies,
    private readonly ledger: Ledger,
    private rules: ContactRules,
  ) {
    this.broadPhase = new BroadPhase(bodies);
    this.search = new ImpactSearch(bodies);
    this.queue = new ContactQueue(bodies);
    this.resolver = new IslandResolver(bodies, ledger, this.broadPhase, this.cache);
    this.groups = this.resolver.around.groups;
    this.loneImpact = new LoneImpact(this.resolver.around, ledger);
  }

  /** The linear solves so far. A lone impact is one. */
  get solveCount(): number {
    return this.resolver.solver.linearSolveCount + this.loneImpactCount;
  }

  get isSettled(): boolean {
    return this.unsettled.size === 0;
  }

  /** Begins a tick, for which every mechanism's free leg has just been planned. */
  advanceFrame(): void {
    this.cache.advanceFrame();
    this.isMidTick = true;
    this.hadCollisions = false;
    this.foreseeAll();
  }

  expireOldEntries(): void {
    this.cache.expireOldEntries();
  }

  hasAnythingDueBy(atSeconds: number): boolean {
    return this.queue.hasAnyDueBy(atSeconds);
  }

  /** How far into the tick all the present legs hold, unless something is changed from outside. */
  get plannedSeconds(): number {
    return Math.min(TICK_SECONDS, this.queue.earliestSeconds());
  }

  /** Goes on to `untilSeconds`, or only through the first instant with a collision, which it then returns. */
  execute(untilSeconds: number): number | undefined {
    let collisionSeconds: number | undefined;
    for (let due; (due = this.queue.takeDueBy(collisionSeconds ?? untilSeconds));) {
      this.onFlown?.(due.atSeconds);
      if (!this.bounceAlone(due)) {
        const island = this.islandOf(due.atSeconds, due.a, due.b);
        if (due.a !== due.b) for (const slot of island.slots) this.bodies.interruptions[slot]++;
        this.resolve(island, false);
      }
      if (this.resolver.encounters.length > 0) collisionSeconds = due.atSeconds;
    }
    this.onFlown?.(collisionSeconds ?? untilSeconds);
    return collisionSeconds;
  }

  /** Ends a tick that has been executed to its end. */
  finishFrame(): void {
    if (!this.groups.isEmpty) for (const { slots } of this.groups.all()) this.groups.cut(slots[0], TICK_SECONDS);
    finishLegs(this.bodies, this.ledger);
    this.isMidTick = false;
    this.heedPartedPairs(0);
  }

  /** Call before a body is changed or removed from outside, and after one is added. `settle` must follow. */
  disturb(slot: number, atSeconds: number): void {
    const { bodies } = this;
    const cutSlots = bodies.isFixed(slot) ? [slot] : this.groups.cut(slot, atSeconds);
    for (const cutSlot of cutSlots) {
      this.unsettled.add(cutSlot);
      this.queue.dropThoseOf(cutSlot);
    }
    if (!bodies.isFixed(slot)) return;
    for (const { slots, holds } of this.groups.all())
      if (holds.some(({ b }) => b === slot)) this.disturb(slots[0], atSeconds);
  }

  /** The same, for a caller that may come to many slots of one assembly. */
  disturbOnce(slot: number, atSeconds: number): void {
    if (!this.unsettled.has(slot) || !this.bodies.assemblyOf(slot)) this.disturb(slot, atSeconds);
  }

  /** `settle` must follow. */
  setRules(rules: ContactRules, atSeconds: number): void {
    if (rules.findsContacts !== this.rules.findsContacts)
      for (const slot of [...this.bodies.slots, ...this.bodies.rails.keys()]) this.disturbOnce(slot, atSeconds);
    this.rules = rules;
  }

  /** Call after `disturb`, before the body is removed. */
  forget(slot: number): void {
    const { ignored } = this.resolver.around;
    for (const [key, pair] of ignored) if (pair.includes(slot)) ignored.delete(key);
    this.unsettled.delete(slot);
  }

  /** Parts, bounces and replans what changes from outside have disturbed. */
  settle(atSeconds: number): void {
    const { bodies, broadPhase, unsettled } = this;
    if (!this.rules.findsContacts) {
      if (this.isMidTick) planFreeLegsOf(bodies, unsettled);
      unsettled.clear();
      return;
    }
    if (this.isMidTick && broadPhase.knowsAllBodies) for (const slot of unsettled) broadPhase.update(slot);
    else broadPhase.refresh();
    this.heedPartedPairs(atSeconds);

    for (const slot of [...unsettled].sort((p, q) => bodies.rank[p] - bodies.rank[q])) {
      if (!bodies.isFixed(slot)) {
        if (unsettled.has(slot)) this.resolve(this.islandOf(atSeconds, slot, slot), true);
        continue;
      }
      unsettled.delete(slot);
      for (const near of broadPhase.neighboursOf(slot).sort((p, q) => bodies.rank[p] - bodies.rank[q])) {
        if (bodies.isFixed(near)) continue;
        if (this.gapAt(near, slot, atSeconds) <= TOUCH_CM) this.resolve(this.islandOf(atSeconds, near, near), true);
        else if (this.isMidTick) this.foresee(near, slot);
      }
    }
  }

  /** The overlaps that `settle` will have to deal with. Changes nothing. */
  unsettledOverlaps(atSeconds: number): { a: number; b: number; depthCm: number }[] {
    const { bodies, broadPhase, unsettled } = this;
    if (!this.rules.findsContacts) return [];
    broadPhase.refresh();
    return [...unsettled].flatMap((slot) => {
      const overlaps = broadPhase.neighboursOf(slot).flatMap((other) => {
        const [a, b] = bodies.rank[slot] < bodies.rank[other] ? [slot, other] : [other, slot];
        const depthCm = bodies.isFixed(a) ? 0 : -this.gapAt(a, b, atSeconds);
        return depthCm > OVERLAP_CM ? [{ a, b, depthCm }] : [];
      });
      if (!bodies.isFixed(slot) && overlaps.length > LIMITS.touchingNeighbours) throw crowdingError(bodies.rank[slot]);
      return overlaps.filter(({ a }) => a === slot || !unsettled.has(a));
    });
  }

  snapshot(): PipelineSnapshot {
    return {
      isMidTick: this.isMidTick,
      hadCollisions: this.hadCollisions,
      cache: this.cache.snapshot(),
      groups: this.groups.all(),
      ignored: [...this.resolver.around.ignored],
      unsettled: [...this.unsettled],
    };
  }

  /** For a new pipeline, whose bodies have been restored. */
  restore(snapshot: PipelineSnapshot): void {
    this.isMidTick = snapshot.isMidTick;
    this.hadCollisions = snapshot.hadCollisions;
    this.cache.restore(snapshot.cache);
    for (const group of snapshot.groups) this.groups.add(group);
    this.resolver.around.ignored = new Map(snapshot.ignored);
    this.unsettled = new Set(snapshot.unsettled);
    if (!this.isMidTick) return;
    this.foreseeAll();
    for (const slot of this.unsettled) this.queue.dropThoseOf(slot);
    for (const { slots } of snapshot.groups) this.foreseeLegEnd(slots[0]);
  }

  /** Returns false, with nothing changed, if the contact needs an island. */
  private bounceAlone(due: Foreseen): boolean {
    const { broadPhase, queue } = this;
    const { a, b } = due;
    const encounter = this.isSettled && this.loneImpact.bounce(due, this.rules, this.resolver.encounters.length === 0);
    if (!encounter) return false;
    this.resolver.encounters.push(encounter);
    this.loneImpactCount++;
    this.hadCollisions = true;
    queue.dropThoseOf(a);
    queue.dropThoseOf(b);
    broadPhase.followLonePair(a, b, this.foreseeSwept);
    return true;
  }

  private islandOf(atSeconds: number, a: number, b: number): Island {
    const island = new Island(this.resolver.around, atSeconds);
    island.join(a);
    island.join(b);
    island.grow();
    return island;
  }

  private resolve(island: Island, wasPlaced: boolean): void {
    const { bodies, broadPhase } = this;
    const horizonSeconds = this.isMidTick ? TICK_SECONDS : 0;
    if (this.resolver.resolve(island, this.rules, horizonSeconds, wasPlaced)) this.hadCollisions = true;
    for (const slot of island.slots) {
      this.unsettled.delete(slot);
      this.queue.dropThoseOf(slot);
      broadPhase.update(slot);
    }
    if (island.atSeconds === horizonSeconds) return;
    for (const slot of island.slots) {
      this.foreseeLegEnd(slot);
      for (const other of broadPhase.neighboursOf(slot)) {
        const isForOther = this.unsettled.has(other) || (island.has(other) && bodies.rank[other] < bodies.rank[slot]);
        if (!isForOther) this.foresee(slot, other);
      }
    }
  }

  private foreseeAll(): void {
    const { slots, rails, fittings } = this.bodies;
    this.queue.clear();
    if (!this.rules.findsContacts || (slots.length < 2 && rails.size + fittings.size === 0)) return;
    this.broadPhase.refresh();
    // The kernel knows nothing of resting pairs, and would take one for a hit.
    if (this.groups.isEmpty) this.broadPhase.forEachPair(this.foreseeSwept, { sweepsDiscs: true });
    else this.broadPhase.forEachPair((a, b) => this.foresee(a, b));
  }

  private foresee(first: number, second: number): void {
    const { bodies } = this;
    const a = bodies.rank[first] < bodies.rank[second] ? first : second;
    const b = a === first ? second : first;
    if (bodies.isFixed(a) || this.isExempt(a, b)) return;
    const atSeconds = this.search.firstContactSeconds(a, b, this.groups.holdsBetween(a, b));
    if (atSeconds <= TICK_SECONDS) this.queue.add(atSeconds, a, b);
  }

  /** The same for a pair that is not resting, and that the kernel has looked at. */
  private readonly foreseeSwept = (a: number, b: number, sweptSeconds: number): void => {
    if (this.isExempt(a, b)) return;
    const atSeconds = Number.isNaN(sweptSeconds) ? this.search.advanceConservatively(a, b) : sweptSeconds;
    if (atSeconds <= TICK_SECONDS) this.queue.add(atSeconds, a, b);
  };

  private isExempt(a: number, b: number): boolean {
    const { ignored } = this.resolver.around;
    return (ignored.size > 0 && ignored.has(this.bodies.pairKey(a, b))) || !this.bodies.mayTouch(a, b);
  }

  private foreseeLegEnd(slot: number): void {
    if (this.bodies.endSeconds[slot] < TICK_SECONDS) this.queue.add(this.bodies.endSeconds[slot], slot, slot);
  }

  private gapAt(a: number, b: number, atSeconds: number): number {
    return this.resolver.around.manifold.measure(a, b, atSeconds).points[0].gap;
  }

  /** In mid-tick only for disturbed bodies, since the others' contacts have been foreseen already. */
  private heedPartedPairs(atSeconds: number): void {
    const { ignored } = this.resolver.around;
    if (ignored.size === 0) return;
    for (const [key, [a, b]] of ignored) {
      const isDue = !this.isMidTick || this.unsettled.has(a) || this.unsettled.has(b);
      if (isDue && this.gapAt(a, b, atSeconds) > 0) ignored.delete(key);
    }
  }
}
