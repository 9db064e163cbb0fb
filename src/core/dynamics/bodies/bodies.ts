import { LIMITS } from '../../basics/limits.js';
import { PENDULUM_NUMBERS } from '../../model/pendulum-fields.js';
import type { Obstacle, Pendulum } from '../../model/scenario.js';
import { TICK_SECONDS } from '../../basics/time.js';
import { minus, norm, type Vector } from '../../basics/physics/vector.js';
import { Columns } from './columns.js';
import { BLANK_PENDULUM, numberOf } from './given-fields.js';
import type { Assembly, Mechanism, PartRecord } from '../mechanism.js';
import type { Motion } from '../../basics/physics/motion.js';
import { LonePendulums } from '../lone/lone-pendulums.js';
import { driveOf, stiffnessOf } from '../../basics/physics/unit-factors.js';

/** What a pendulum hangs from, if not from a fixed pivot. */
export interface Mount {
  parent?: number;
  cart?: string;
}

export interface Rail {
  id: string;
  /** Its part's key. */
  key: string;
  /** The slots of its lower and upper stop, whose `pivotX` is their position. */
  stops: [number, number];
}

/** Where a body goes when it is restored. */
export interface Place {
  slot: number;
  rank: number;
}

/** A bob that is a bare point or segment gets this radius, so that it is always on one side of a thin wall. */
const THINNEST_BOB_CM = 1e-7;
const VACANT = -1;
const RANK_LIMIT = 1 << 29;
const DISC: Vector[] = [];

export const keyOfPart = ({ kind, id }: Pick<PartRecord, 'kind' | 'id'>): string => `${kind} ${id}`;

/**
 * Which body is in which slot, and which mechanism moves it. An obstacle is a body of infinite inertia on a rod of
 * length 0. A carriage is a part's coordinate: it has no shape, and touches only its two end stops, which are fixed.
 */
export class Bodies extends Columns {
  /** Vertices about the centre; none for a disc. */
  shapes: Vector[][] = [];
  vertexCount = 0;
  latestRevision = 0;
  /** The tick that legs count their times from. */
  tick = 0;
  freeSlots: number[] = [];
  nextRank = LIMITS.pendulumId + 1;
  readonly lone = new LonePendulums(this);
  /** By slot. */
  readonly mounts = new Map<number, Mount>();
  /** By `keyOfPart`. A slide there is as it was last put; the columns have the present. */
  readonly parts = new Map<string, PartRecord>();
  /** By the carriage's slot. */
  readonly rails = new Map<number, Rail>();
  /** Is shown each leg of an assembly just before it ends at that moment. It may only look. */
  onLegEnd: ((assembly: Assembly, atSeconds: number) => void) | undefined;

  private readonly assemblies = new Map<number, Assembly>();
  private readonly carriagesById = new Map<string, number>();
  private readonly obstacleIds = new Map<number, string>();
  /** A pendulum whose slot equals its id, as most do, is left out: `rank` shows it, sooner and in no memory. */
  private readonly slotsById = new Map<number | string, number>();
  /** Pendulums and obstacles. */
  private namedCount = 0;
  private ordered: { all: number[]; pendulums: number[] } | undefined;
  private orderedCarriages: readonly number[] | undefined;
  private leads: { lone: readonly number[]; assemblies: readonly number[] } = { lone: [], assemblies: [] };
  private orderedAssemblies: readonly Assembly[] = [];
  private areLeadsKnown = true;
  private listedLone: readonly number[] | undefined;
  private leadsOrder: readonly number[] | undefined;

  get slotCount(): number {
    return this.shapes.length;
  }

  get obstacleCount(): number {
    return this.obstacleIds.size;
  }

  get pendulumCount(): number {
    return this.namedCount - this.obstacleIds.size;
  }

  /** Pendulums and obstacles, by rank. The same array until one is added or removed. */
  get slots(): readonly number[] {
    return this.order().all;
  }

  /** By id. The same array until a body is added or removed. */
  get pendulumSlots(): readonly number[] {
    return this.order().pendulums;
  }

  /** By rank, which is the order in which the carts were added. */
  get carriageSlots(): readonly number[] {
    return (this.orderedCarriages ??= [...this.rails.keys()].sort((a, b) => this.rank[a] - this.rank[b]));
  }

  /** The pendulums that are in no assembly, by id. The same array while they are the same. */
  get loneSlots(): readonly number[] {
    return this.findLeads().lone;
  }

  /** Each assembly's first slot, by rank. The same array while they are the same. */
  get assemblyLeads(): readonly number[] {
    return this.findLeads().assemblies;
  }

  /** Brings `loneList` up to date, and returns its length. */
  listLone(): number {
    const { loneSlots } = this;
    if (loneSlots !== this.listedLone) this.loneList.set((this.listedLone = loneSlots));
    return loneSlots.length;
  }

  /** Pendulums have numbers for ids, and obstacles strings. */
  slotOf(id: number | string): number | undefined {
    const isOwnSlot = typeof id === 'number' && id < this.slotCount && this.rank[id] === id;
    return isOwnSlot ? id | 0 : this.slotsById.get(id);
  }

  carriageOf(id: string): number | undefined {
    return this.carriagesById.get(id);
  }

  slotOfMount({ parent, cart }: Mount): number | undefined {
    if (parent !== undefined) return this.slotOf(parent);
    return cart === undefined ? undefined : this.carriageOf(cart);
  }

  /** The slot of what it hangs from, if that is not a fixed pivot. */
  holderOf(slot: number): number | undefined {
    const mount = this.mounts.size === 0 ? undefined : this.mounts.get(slot);
    return mount && this.slotOfMount(mount);
  }

  idOf(slot: number): number | string {
    return this.obstacleIds.get(slot) ?? this.rank[slot];
  }

  isVacant(slot: number): boolean {
    return this.rank[slot] === VACANT;
  }

  /** `a` is the lower rank, here and wherever a pair is named. */
  pairKey(a: number, b: number): number {
    return this.rank[a] * RANK_LIMIT + this.rank[b];
  }

  assemblyOf(slot: number): Assembly | undefined {
    return this.assemblies.size === 0 ? undefined : this.assemblies.get(slot);
  }

  mechanismOf(slot: number): Mechanism {
    return this.assemblyOf(slot) ?? this.lone;
  }

  /** Whether neither is in an assembly, so that the fast paths may take the pair. */
  areSimple(a: number, b: number): boolean {
    const { assemblies } = this;
    return assemblies.size === 0 || !(assemblies.has(a) || assemblies.has(b));
  }

  /** All the slots of that one's mechanism, by rank. */
  slotsWith(slot: number): readonly number[] {
    return this.assemblyOf(slot)?.slots ?? [slot];
  }

  pendulumCountWith(slot: number): number {
    return this.slotsWith(slot).filter((member) => !this.rails.has(member)).length;
  }

  /** By rank. */
  allAssemblies(): readonly Assembly[] {
    this.findLeads();
    return this.orderedAssemblies;
  }

  leadOf(slot: number): number {
    return this.assemblyOf(slot)?.slots[0] ?? slot;
  }

  /** One slot for each mechanism, out of a list that has whole mechanisms. */
  leadsAmong(slots: readonly number[]): readonly number[] {
    return this.assemblies.size === 0 ? slots : slots.filter((slot) => this.leadOf(slot) === slot);
  }

  /** A bob never touches its parent. */
  mayTouch(a: number, b: number): boolean {
    const { mounts, rank } = this;
    return mounts.size === 0 || (mounts.get(a)?.parent !== rank[b] && mounts.get(b)?.parent !== rank[a]);
  }

  motionAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.mechanismOf(slot).motionAt(slot, atSeconds, out);
  }

  attach(assembly: Assembly): void {
    for (const slot of assembly.slots) {
      this.assemblies.set(slot, assembly);
      this.noteKind(slot);
    }
    this.areLeadsKnown = false;
  }

  detach(slot: number): void {
    if (this.assemblies.delete(slot)) this.areLeadsKnown = false;
    this.noteKind(slot);
  }

  /** Adds the pendulum or replaces it, on a leg of no length at `atSeconds`. Its home is left as it was. */
  putPendulum(pendulum: Pendulum & Mount, atSeconds: number, place?: Place): number {
    const { id, length, vertices, parent, cart } = pendulum;
    // A bare rod is never lone, but its columns must still be finite.
    const mass = pendulum.mass || 1;
    const slot = this.slotOf(id) ?? this.name(id, this.occupy(place, id));
    for (const field of PENDULUM_NUMBERS) this.given[field][slot] = numberOf(pendulum, field);
    if (parent !== undefined) this.mounts.set(slot, { parent });
    else if (cart !== undefined) this.mounts.set(slot, { cart });
    else this.mounts.delete(slot);
    this.stiffness[slot] = stiffnessOf(pendulum.gravity, length);
    this.freeDrive[slot] = this.drive[slot] = driveOf(pendulum.torque, mass, length);
    this.pivotInertia[slot] = mass * length * length;
    this.inverseInertia[slot] = 1 / this.pivotInertia[slot];
    this.setShape(slot, vertices, pendulum.radius, vertices.length < 3 ? THINNEST_BOB_CM : 0);
    this.startSeconds[slot] = this.endSeconds[slot] = atSeconds;
    this.setAngle(slot, pendulum.angle);
    return slot;
  }

  addObstacle({ id, vertices, radius }: Obstacle, atSeconds: number): number {
    const [origin] = vertices;
    const shape = vertices.length === 1 ? DISC : vertices.map((vertex) => minus(vertex, origin));
    return this.placeObstacle({ id, vertices: shape, radius }, origin, atSeconds);
  }

  /** The same for one whose vertices count from `origin`. */
  placeObstacle({ id, vertices, radius }: Obstacle, origin: Vector, atSeconds: number, place?: Place): number {
    const slot = this.name(id, this.occupyFixed(place, atSeconds));
    this.obstacleIds.set(slot, id);
    this.pivotX[slot] = origin.x;
    this.pivotY[slot] = origin.y;
    this.setShape(slot, vertices, radius, 0);
    return slot;
  }

  /** Adds the part or replaces it. Returns its carriage, if it has one. `places` are for that and its stops. */
  putPart(part: PartRecord, atSeconds: number, places: readonly Place[] = []): number | undefined {
    const { id, slide } = part;
    this.parts.set(keyOfPart(part), part);
    this.latestRevision++;
    if (!slide) return undefined;
    const slot = this.carriagesById.get(id) ?? this.occupy(places.at(0));
    const stops = this.rails.get(slot)?.stops ?? [this.occupyFixed(places.at(1), 0), this.occupyFixed(places.at(2), 0)];
    this.carriagesById.set(id, slot);
    this.rails.set(slot, { id, key: keyOfPart(part), stops });
    this.orderedCarriages = undefined;
    this.pivotX[stops[0]] = slide.minPosition ?? -Infinity;
    this.pivotX[stops[1]] = slide.maxPosition ?? Infinity;
    // A unit of its coordinate moves it by 1 cm, as a radian would on a rod of that length.
    this.length[slot] = this.inverseInertia[slot] = 1;
    this.revision[slot] = this.latestRevision;
    this.startSeconds[slot] = this.endSeconds[slot] = atSeconds;
    this.velocity[slot] = slide.velocity;
    this.setAngle(slot, slide.position);
    return slot;
  }

  /** Nothing, unless that slot is a carriage. */
  cartIn(slot: number): PartRecord | undefined {
    const rail = this.rails.get(slot);
    return rail && this.parts.get(rail.key);
  }

  /** A pendulum's torque, a cart's force, or a servo's acceleration. */
  inputOf(slot: number): number {
    const fields = this.cartIn(slot)?.fields;
    if (!fields) return this.given.torque[slot];
    return 'mass' in fields ? fields.force : fields.acceleration;
  }

  /** On a leg of no length. It leaves what putting the body again would, with no mechanism built afresh. */
  setInput(slot: number, input: number): void {
    const [rail, cart] = [this.rails.get(slot), this.cartIn(slot)];
    if (rail && cart) {
      const fields = { ...cart.fields };
      if ('mass' in fields) fields.force = input;
      else fields.acceleration = input;
      this.parts.set(rail.key, { ...cart, fields });
    } else {
      this.given.torque[slot] = input;
      this.freeDrive[slot] = this.drive[slot] = driveOf(input, this.given.mass[slot] || 1, this.length[slot]);
    }
    this.revision[slot] = ++this.latestRevision;
    this.assemblyOf(slot)?.setInput(slot, input);
  }

  removePart(part: PartRecord): void {
    const slot = part.slide && this.carriagesById.get(part.id);
    this.parts.delete(keyOfPart(part));
    this.latestRevision++;
    if (slot === undefined) return;
    for (const freed of [slot, ...(this.rails.get(slot)?.stops ?? [])]) this.remove(freed);
    this.rails.delete(slot);
    this.orderedCarriages = undefined;
    this.carriagesById.delete(part.id);
  }

  remove(slot: number): void {
    if (this.slotOf(this.idOf(slot)) === slot) this.namedCount--;
    this.slotsById.delete(this.idOf(slot));
    this.obstacleIds.delete(slot);
    this.mounts.delete(slot);
    this.detach(slot);
    this.clear(slot);
    this.rank[slot] = VACANT;
    this.vertexCount -= this.shapes[slot].length;
    this.shapes[slot] = DISC;
    this.freeSlots.push(slot);
    this.latestRevision++;
    this.ordered = undefined;
    this.areLeadsKnown = false;
  }

  /** The pendulum as it is at the start of its leg. */
  pendulumIn(slot: number): Pendulum & Mount {
    const pendulum = { ...BLANK_PENDULUM };
    pendulum.id = this.rank[slot];
    for (const field of PENDULUM_NUMBERS) pendulum[field] = this.given[field][slot];
    pendulum.vertices = this.shapes[slot];
    return this.mounts.size === 0 ? pendulum : Object.assign(pendulum, this.mounts.get(slot));
  }

  /** For new bodies that are about to be restored: makes so many vacant slots. */
  reserve(slotCount: number): void {
    this.growTo(slotCount);
    this.rank.fill(VACANT);
    this.shapes = Array.from({ length: slotCount }, () => DISC);
  }

  private setShape(slot: number, vertices: Vector[], radius: number, leastSkin: number): void {
    this.vertexCount += vertices.length - this.shapes[slot].length;
    this.shapes[slot] = vertices.length === 0 ? DISC : vertices;
    this.given.radius[slot] = radius;
    this.skin[slot] = Math.max(radius, leastSkin);
    this.extent[slot] = this.skin[slot] + Math.max(0, ...vertices.map(norm));
    this.revision[slot] = ++this.latestRevision;
    this.noteKind(slot);
  }

  private noteKind(slot: number): void {
    this.isSimpleDisc[slot] = Number(this.shapes[slot].length === 0 && !this.assemblyOf(slot));
  }

  private occupy(place: Place | undefined, id?: number): number {
    const slot = place?.slot ?? this.freeSlots.pop() ?? this.shapes.push(DISC) - 1;
    if (slot >= this.rank.length) this.growTo(Math.ceil(1.5 * slot));
    this.rank[slot] = place?.rank ?? id ?? this.nextRank++;
    return slot;
  }

  private occupyFixed(place: Place | undefined, atSeconds: number): number {
    const slot = this.occupy(place);
    this.startSeconds[slot] = atSeconds;
    this.endSeconds[slot] = TICK_SECONDS;
    this.setAngle(slot, 0);
    return slot;
  }

  private name(id: number | string, slot: number): number {
    if (id !== slot) this.slotsById.set(id, slot);
    this.namedCount++;
    this.ordered = undefined;
    this.areLeadsKnown = false;
    return slot;
  }

  private order(): { all: number[]; pendulums: number[] } {
    if (!this.ordered) {
      const { rank } = this;
      const all = [...this.shapes.keys()].filter((slot) => rank[slot] === slot).concat([...this.slotsById.values()]);
      all.sort((a, b) => rank[a] - rank[b]);
      this.ordered = { all, pendulums: all.slice(0, this.pendulumCount) };
    }
    return this.ordered;
  }

  private findLeads(): Bodies['leads'] {
    if (this.areLeadsKnown) return this.leads;
    const { assemblies, pendulumSlots, rank, leads } = this;
    const lone = assemblies.size === 0 ? pendulumSlots : pendulumSlots.filter((slot) => !assemblies.has(slot));
    const others = this.leadsAmong([...assemblies.keys()]).toSorted((a, b) => rank[a] - rank[b]);
    const kept = (before: readonly number[], now: readonly number[]): readonly number[] =>
      before.length === now.length && before.every((slot, index) => slot === now[index]) ? before : now;
    this.areLeadsKnown = true;
    this.orderedAssemblies = others.flatMap((lead) => assemblies.get(lead) ?? []);
    // A slot may be used again under another id, which would change its place among the instances.
    this.leads =
      this.leadsOrder === pendulumSlots
        ? { lone: kept(leads.lone, lone), assemblies: kept(leads.assemblies, others) }
        : { lone, assemblies: others };
    this.leadsOrder = pendulumSlots;
    return this.leads;
  }
}
