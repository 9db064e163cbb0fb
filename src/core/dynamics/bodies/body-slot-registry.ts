import { LIMITS } from '../../basics/limits.js';
import type { Vector } from '../../basics/physics/vector.js';
import { Columns } from './body-number-columns.js';
import type { FormulaInput } from '../../formula/expression.js';
import type { Accessory } from '../mechanism.js';

export interface Rail {
  id: string;
  cart: Accessory;
  /** The cart's `fields`, in which its inputs change in place. */
  fields: Record<string, number>;
  mainInput: FormulaInput;
  /** The slots of its lower and upper stop, whose `pivotX` is their position. */
  stops: [number, number];
}

/** Where a body goes when it is restored. */
export interface Place {
  slot: number;
  rank: number;
}

const VACANT = -1;
const RANK_LIMIT = 1 << 29;
export const DISC: Vector[] = [];

/**
 * Which body is in which slot. An obstacle is a body of infinite inertia on a rod of length 0. A carriage is a cart's
 * coordinate: it has no shape, and touches only its two end stops, which are fixed.
 */
export class Slots extends Columns {
  /** Vertices about the centre; none for a disc. */
  shapes: Vector[][] = [];
  vertexCount = 0;
  freeSlots: number[] = [];
  nextRank = LIMITS.pendulumId + 1;
  /** By the carriage's slot. */
  readonly rails = new Map<number, Rail>();

  private readonly carriagesById = new Map<string, number>();
  private readonly obstacleIds = new Map<number, string>();
  /** A pendulum whose slot equals its id, as most do, is left out: `rank` shows it, sooner and in no memory. */
  private readonly slotsById = new Map<number | string, number>();
  /** Pendulums and obstacles. */
  private namedCount = 0;
  private ordered: { all: number[]; pendulums: number[] } | undefined;
  private orderedCarriages: readonly number[] | undefined;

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

  /** Pendulums have numbers for ids, and obstacles strings. */
  slotOf(id: number | string): number | undefined {
    const isOwnSlot = typeof id === 'number' && id < this.slotCount && this.rank[id] === id;
    return isOwnSlot ? id | 0 : this.slotsById.get(id);
  }

  carriageOf(id: string): number | undefined {
    return this.carriagesById.get(id);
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

  /** For new bodies that are about to be restored: makes so many vacant slots. */
  reserve(slotCount: number): void {
    this.growTo(slotCount);
    this.rank.fill(VACANT);
    this.shapes = Array.from({ length: slotCount }, () => DISC);
  }

  protected occupy(place: Place | undefined, id?: number): number {
    const slot = place?.slot ?? this.freeSlots.pop() ?? this.shapes.push(DISC) - 1;
    if (slot >= this.rank.length) this.growTo(Math.ceil(1.5 * slot));
    this.rank[slot] = place?.rank ?? id ?? this.nextRank++;
    return slot;
  }

  protected name(id: number | string, slot: number): number {
    if (id !== slot) this.slotsById.set(id, slot);
    if (typeof id === 'string') this.obstacleIds.set(slot, id);
    this.namedCount++;
    this.ordered = undefined;
    return slot;
  }

  protected layRail(carriage: number, rail: Rail): void {
    this.carriagesById.set(rail.id, carriage);
    this.rails.set(carriage, rail);
    this.orderedCarriages = undefined;
  }

  protected vacate(slot: number): void {
    const rail = this.rails.get(slot);
    if (rail) {
      this.rails.delete(slot);
      this.carriagesById.delete(rail.id);
      this.orderedCarriages = undefined;
    }
    if (this.slotOf(this.idOf(slot)) === slot) this.namedCount--;
    this.slotsById.delete(this.idOf(slot));
    this.obstacleIds.delete(slot);
    this.clear(slot);
    this.rank[slot] = VACANT;
    this.vertexCount -= this.shapes[slot].length;
    this.shapes[slot] = DISC;
    this.freeSlots.push(slot);
    this.ordered = undefined;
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
}
