import type { Motion } from '../../basics/physics/body-motion.js';
import type { Assembly, Mechanism } from '../mechanism.js';
import { Fitted } from './pendulum-fittings.js';

/** What a pendulum hangs from, if not from a fixed pivot. */
export interface Mount {
  parent?: number;
  cart?: string;
}

/** What each body hangs from, and which mechanism moves it. */
export abstract class Mechanisms extends Fitted {
  abstract readonly lone: Mechanism;
  /** By slot. */
  readonly mounts = new Map<number, Mount>();

  /** Their carriages. */
  protected readonly arms = new Set<number>();
  private readonly assemblies = new Map<number, Assembly>();
  private leads: { lone: readonly number[]; assemblies: readonly number[] } = { lone: [], assemblies: [] };
  private orderedAssemblies: readonly Assembly[] = [];
  private areLeadsKnown = true;
  private listedLone: readonly number[] | undefined;
  private leadsOrder: readonly number[] | undefined;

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

  slotOfMount({ parent, cart }: Mount): number | undefined {
    if (parent !== undefined) return this.slotOf(parent);
    return cart === undefined ? undefined : this.carriageOf(cart);
  }

  /** The slot of what it hangs from, if that is not a fixed pivot. */
  holderOf(slot: number): number | undefined {
    const mount = this.mounts.size === 0 ? undefined : this.mounts.get(slot);
    return mount && this.slotOfMount(mount);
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
    return this.slotsWith(slot).filter((member) => this.isPendulum(member)).length;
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

  /** The carriage of the arm that a pendulum swings on, if it does. */
  armOf(slot: number): number | undefined {
    if (this.arms.size === 0) return undefined;
    let root = slot;
    for (let holder = this.holderOf(slot); holder !== undefined; holder = this.holderOf(holder)) root = holder;
    return root !== slot && this.arms.has(root) ? root : undefined;
  }

  isArm(slot: number): boolean {
    return this.arms.has(slot);
  }

  /** A bob never touches its parent, and one on an arm only the others on that arm. */
  mayTouch(a: number, b: number): boolean {
    const { mounts, rank } = this;
    if (mounts.size === 0 || this.roleOf(b)) return true;
    return mounts.get(a)?.parent !== rank[b] && mounts.get(b)?.parent !== rank[a] && this.armOf(a) === this.armOf(b);
  }

  motionAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.mechanismOf(slot).motionAt(slot, atSeconds, out);
  }

  /** Its angle or position, and the rate of that, for less than `motionAt` costs. */
  coordinateAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.assemblyOf(slot)?.coordinateAt(slot, atSeconds, out) ?? this.lone.motionAt(slot, atSeconds, out);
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

  protected noteKind(slot: number): void {
    this.isSimpleDisc[slot] = Number(this.shapes[slot].length === 0 && !this.assemblyOf(slot));
  }

  private findLeads(): Mechanisms['leads'] {
    if (this.areLeadsKnown && this.leadsOrder === this.pendulumSlots) return this.leads;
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
