import { ActiveSetSolver } from './active-set.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { BroadPhase } from '../detect/broad-phase.js';
import type { CachedPoint, ContactCache } from './contact-cache.js';
import type { Contact } from './contact.js';
import { partingSpeed } from './jacobian.js';
import { encounterAt, type Encounter } from '../contact-event.js';
import { ImpactSolver } from './impact.js';
import type { Island, Surroundings } from './island.js';
import type { Ledger } from '../../basics/physics/energy-ledger.js';
import { Runaway } from '../../dynamics/runaway-error.js';
import { Manifold } from '../geometry/manifold.js';
import { PositionCorrector } from './position-corrector.js';
import { RestingGroups, type RestingGroup } from './resting-groups.js';
import { RestingSolver } from './resting-forces.js';
import { nameOf } from '../../dynamics/assembly/flight/flight-errors.js';
import { endlessImpactsError, impactBudget, type ImpactRules, INTERRUPTIONS_BEFORE_JAM } from './impact-budget.js';
import { HELD_CM, RESTING_CM_PER_SECOND, TOLERATED_OVERLAP_CM } from '../tolerances.js';

/** A bound on work has changed what happened to the island of this body. */
export interface Shortcut {
  kind: 'impacts' | 'rounds' | 'endless-contact' | 'no-forces';
  slot: number;
}

/** Takes an island through correction, impact and resting contact, and leaves its bodies on new legs. */
export class IslandResolver {
  readonly around: Surroundings;
  readonly solver: ActiveSetSolver;
  readonly corrector: PositionCorrector;
  /** Filled here, and emptied by whoever reports them. */
  readonly encounters: Encounter[] = [];
  readonly shortcuts: Shortcut[] = [];
  private readonly impacts: ImpactSolver;
  private readonly resting: RestingSolver;

  constructor(
    private readonly bodies: Bodies,
    private readonly ledger: Ledger,
    broadPhase: BroadPhase,
    cache: ContactCache,
  ) {
    this.solver = new ActiveSetSolver(bodies);
    this.impacts = new ImpactSolver(bodies, ledger, this.solver);
    this.resting = new RestingSolver(bodies, this.solver);
    const groups = new RestingGroups(bodies, ledger, this.impacts);
    this.around = { bodies, broadPhase, cache, groups, manifold: new Manifold(bodies), ignored: new Map() };
    this.corrector = new PositionCorrector(this.around, ledger, this.solver);
  }

  /** `wasPlaced` tells that an overlap is the user's doing, and so to be reported. Returns whether anything touched. */
  resolve(island: Island, rules: ImpactRules, horizonSeconds: number, wasPlaced: boolean): boolean {
    const encounters = new Map<number, Encounter>();
    let contacts = island.contacts();
    const overlaps = this.corrector.overlapsAmong(contacts);
    if (overlaps.length > 0) {
      this.separate(island, overlaps, wasPlaced, encounters);
      for (const overlap of overlaps) overlap.force = 0;
      contacts = island.contacts();
    }

    const { impactsPerTick } = impactBudget(rules);
    const interruptions = island.slots.reduce((most, slot) => Math.max(most, this.bodies.interruptions[slot]), 0);
    const isSpent = interruptions > impactsPerTick;
    const hasEnded = this.impacts.resolve(contacts, isSpent ? { ...rules, restitution: 0 } : rules);
    if (isSpent && rules.restitution > 0 && contacts.some(({ closingSpeed }) => closingSpeed > 0))
      this.noteShortcut('impacts', island, rules);
    else if (!hasEnded) this.noteShortcut('rounds', island, rules);
    for (const contact of contacts) if (contact.closingSpeed > 0) this.note(contact, encounters);

    const hasTimeLeft = island.atSeconds < horizonSeconds;
    if (hasTimeLeft) {
      const isHopeless = interruptions > impactsPerTick + INTERRUPTIONS_BEFORE_JAM + 4 * island.slots.length;
      if (isHopeless || !this.planUnlessCrushed(island, contacts, horizonSeconds)) {
        this.jam(island, contacts, horizonSeconds);
        this.noteShortcut(isHopeless ? 'endless-contact' : 'no-forces', island, rules);
      }
    }
    this.remember([...overlaps, ...contacts], hasTimeLeft);
    for (const encounter of encounters.values()) this.encounters.push(encounter);
    return overlaps.length + contacts.length > 0;
  }

  private separate(island: Island, overlaps: Contact[], wasPlaced: boolean, encounters: Map<number, Encounter>): void {
    const isApart = this.corrector.correct(island);
    const hopeless = isApart ? [] : overlaps.filter(({ gap }) => gap < -TOLERATED_OVERLAP_CM);
    for (const overlap of wasPlaced ? overlaps.filter((each) => !isApart || !hasDrifted(each)) : hopeless) {
      const encounter = this.note(overlap, encounters);
      encounter.overlapCm = Math.max(encounter.overlapCm, -overlap.gap);
    }
    for (const overlap of hopeless) {
      this.note(overlap, encounters).isIgnored = true;
      this.around.ignored.set(this.bodies.pairKey(overlap.a, overlap.b), [overlap.a, overlap.b]);
    }
  }

  private note(contact: Contact, encounters: Map<number, Encounter>): Encounter {
    const key = this.bodies.pairKey(contact.a, contact.b);
    const known = encounters.get(key);
    if (known) {
      known.contact.closingSpeed = Math.max(known.contact.closingSpeed, contact.closingSpeed);
      known.contact.impulse += contact.impulse;
      known.contact.energyLost += contact.energyLost;
      return known;
    }
    const encounter = encounterAt(contact, this.around);
    encounters.set(key, encounter);
    return encounter;
  }

  /** A bob that a servo wedges gains speed without bound as its lever vanishes, so it may run away before it jams. */
  private planUnlessCrushed(island: Island, contacts: readonly Contact[], horizonSeconds: number): boolean {
    try {
      return this.planLegs(island, contacts, horizonSeconds);
    } catch (error) {
      if (error instanceof Runaway) this.requireNoServoPressing(contacts);
      throw error;
    }
  }

  private requireNoServoPressing(contacts: readonly Contact[]): void {
    for (const { a, b, drivenSpeed } of contacts)
      if (drivenSpeed < 0) for (const slot of [a, b]) this.bodies.assemblyOf(slot)?.requireStillServoAbove(slot);
  }

  private planLegs(island: Island, contacts: readonly Contact[], horizonSeconds: number): boolean {
    const { bodies } = this;
    const leaning: Contact[] = [];
    for (const contact of contacts) {
      if (!contact.role && partingSpeed(bodies, contact) < RESTING_CM_PER_SECOND) leaning.push(contact);
      else contact.force = 0;
    }
    let free = island.slots;
    if (leaning.length > 0) {
      const leaners = new Set(leaning.flatMap(({ a, b }) => [bodies.leadOf(a), bodies.leadOf(b)]));
      const slots = island.slots.filter((slot) => leaners.has(bodies.leadOf(slot)));
      if (!this.resting.plan(slots, leaning, island.atSeconds, horizonSeconds)) return false;
      this.around.groups.add(groupOf(slots, leaning));
      free = island.slots.filter((slot) => !leaners.has(bodies.leadOf(slot)));
    }
    for (const lead of bodies.leadsAmong(free)) bodies.mechanismOf(lead).planFree(lead);
    return true;
  }

  /** The last resort, which bounds the work: the island stands still to the end of the tick. */
  private jam(island: Island, contacts: readonly Contact[], horizonSeconds: number): void {
    const { bodies } = this;
    this.requireNoServoPressing(contacts);
    for (const lead of bodies.leadsAmong(island.slots))
      bodies.mechanismOf(lead).holdStill(lead, horizonSeconds, this.ledger);
    for (const contact of contacts) contact.force = 0;
    this.around.groups.add(groupOf(island.slots, contacts));
  }

  private noteShortcut(kind: Shortcut['kind'], { slots }: Island, rules: ImpactRules): void {
    if (!impactBudget(rules).mayCutShort) throw endlessImpactsError(nameOf(this.bodies, slots[0]));
    this.shortcuts.push({ kind, slot: slots[0] });
  }

  private remember(contacts: readonly Contact[], hasNewForces: boolean): void {
    const { bodies } = this;
    const pointsOfPair = new Map<number, CachedPoint[]>();
    for (const { a, b, vertex, end, x, y, normalX, normalY, force } of contacts) {
      const key = bodies.pairKey(a, b);
      const points = pointsOfPair.get(key) ?? [];
      if (force > 0) points.push({ vertex, end, x, y, normalX, normalY, force });
      pointsOfPair.set(key, points);
      this.around.cache.touch(key, a, b, bodies.latestRevision, hasNewForces ? points : undefined);
    }
  }
}

/** An assembly's sliding contact that an edit has caught in mid-leg, which is no overlap of the user's making. */
const hasDrifted = ({ levers, force, gap }: Contact): boolean => levers !== undefined && force > 0 && gap > -HELD_CM;

function groupOf(slots: readonly number[], contacts: readonly Contact[]): RestingGroup {
  return {
    slots,
    holds: contacts.map(({ a, b, vertex, end, force, drivenSpeed }) => ({
      a,
      b,
      vertex,
      end,
      force,
      ...(drivenSpeed !== 0 && { drivenSpeed }),
    })),
  };
}
