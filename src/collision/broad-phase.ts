import type { Bodies } from './bodies.js';
import { topAcceleration } from './steps.js';
import { HELD_CM } from './tolerances.js';

/** A body this many times as wide as the mean is looked at in every query, so that it does not lengthen them all. */
const WIDE_FACTOR = 8;
const MOVES_PER_BODY_BEFORE_FULL_SORT = 32;

/**
 * Sweep and prune over the boxes that bodies sweep in their steps, along the axis on which the pivots spread most.
 * It is all scratch: which pairs it reports depends only on the steps, and the order never matters.
 */
export class BroadPhase {
  private low = new Float64Array(0);
  private high = new Float64Array(0);
  private crossLow = new Float64Array(0);
  private crossHigh = new Float64Array(0);
  /** Slots by `low`, and each slot's place in that order. */
  private order = new Int32Array(0);
  private place = new Int32Array(0);
  private known: readonly number[] = [];
  private sweepsAlongX = true;
  private wide = new Set<number>();
  private wideLimitCm = 0;
  private widestNarrowCm = 0;

  constructor(private readonly bodies: Bodies) {}

  /** False once a body has been added or removed, until the next `refresh`. */
  get knowsAllBodies(): boolean {
    return this.known === this.bodies.slots;
  }

  refresh(): void {
    if (!this.knowsAllBodies) this.adopt();
    const { order, low, high } = this;
    let totalWidthCm = 0;
    for (let index = 0; index < order.length; index++) {
      const slot = order[index];
      this.bound(slot);
      totalWidthCm += high[slot] - low[slot];
    }
    this.sort();
    if (this.wide.size > 0) this.wide.clear();
    this.wideLimitCm = (WIDE_FACTOR * totalWidthCm) / order.length;
    this.widestNarrowCm = 0;
    for (let index = 0; index < order.length; index++) {
      this.place[order[index]] = index;
      this.noteWidth(order[index]);
    }
  }

  /** Follows a change in one body's step. */
  update(slot: number): void {
    const { order, place, low } = this;
    this.bound(slot);
    this.noteWidth(slot);
    let index = place[slot];
    for (; index > 0 && low[order[index - 1]] > low[slot]; index--) place[(order[index] = order[index - 1])] = index;
    for (; index + 1 < order.length && low[order[index + 1]] < low[slot]; index++) {
      place[(order[index] = order[index + 1])] = index;
    }
    order[index] = slot;
    place[slot] = index;
  }

  forEachPair(visit: (first: number, second: number) => void): void {
    const { order, low, high, crossLow, crossHigh } = this;
    for (let index = 0; index < order.length; index++) {
      const slot = order[index];
      for (let next = index + 1; next < order.length && low[order[next]] <= high[slot]; next++) {
        const other = order[next];
        if (crossLow[other] <= crossHigh[slot] && crossLow[slot] <= crossHigh[other]) visit(slot, other);
      }
    }
  }

  neighboursOf(slot: number): number[] {
    const { order, low, high, wide } = this;
    const found: number[] = [];
    // A hair more than the widest, lest rounding hide a box that just reaches this one.
    const farthestLow = low[slot] - this.widestNarrowCm - HELD_CM;
    let index = this.place[slot];
    while (index > 0 && low[order[index - 1]] >= farthestLow) index--;
    for (; index < order.length && low[order[index]] <= high[slot]; index++) {
      if (this.overlap(slot, order[index])) found.push(order[index]);
    }
    if (wide.size > 0)
      for (const other of wide) if (low[other] < farthestLow && this.overlap(slot, other)) found.push(other);
    return found;
  }

  private overlap(a: number, b: number): boolean {
    const { low, high, crossLow, crossHigh } = this;
    return (
      a !== b && low[a] <= high[b] && low[b] <= high[a] && crossLow[a] <= crossHigh[b] && crossLow[b] <= crossHigh[a]
    );
  }

  private noteWidth(slot: number): void {
    const widthCm = this.high[slot] - this.low[slot];
    if (widthCm > this.wideLimitCm) this.wide.add(slot);
    else if (widthCm > this.widestNarrowCm) this.widestNarrowCm = widthCm;
  }

  private bound(slot: number): void {
    const { bodies } = this;
    const pivotX = bodies.pivotX[slot];
    const pivotY = bodies.pivotY[slot];
    if (bodies.isFixed(slot)) {
      const xs = [0, ...bodies.shapes[slot].map(({ x }) => x)];
      const ys = [0, ...bodies.shapes[slot].map(({ y }) => y)];
      const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
      this.setBox(slot, pivotX + left, pivotX + right, pivotY + bottom, pivotY + top, bodies.skin[slot] + HELD_CM);
      return;
    }
    const length = bodies.length[slot];
    const seconds = bodies.endSeconds[slot] - bodies.startSeconds[slot];
    const startX = pivotX + length * bodies.sin[slot];
    const startY = pivotY - length * bodies.cos[slot];
    const endX = seconds > 0 ? pivotX + length * bodies.endSin[slot] : startX;
    const endY = seconds > 0 ? pivotY - length * bodies.endCos[slot] : startY;
    // A path with acceleration at most A strays at most A·t²/8 from its chord.
    const strayCm = length * Math.min(2, (topAcceleration(bodies, slot) * seconds * seconds) / 8);
    const marginCm = bodies.extent[slot] + strayCm + HELD_CM;
    this.setBox(
      slot,
      Math.min(startX, endX),
      Math.max(startX, endX),
      Math.min(startY, endY),
      Math.max(startY, endY),
      marginCm,
    );
  }

  private setBox(slot: number, left: number, right: number, bottom: number, top: number, marginCm: number): void {
    const { sweepsAlongX } = this;
    this.low[slot] = (sweepsAlongX ? left : bottom) - marginCm;
    this.high[slot] = (sweepsAlongX ? right : top) + marginCm;
    this.crossLow[slot] = (sweepsAlongX ? bottom : left) - marginCm;
    this.crossHigh[slot] = (sweepsAlongX ? top : right) + marginCm;
  }

  /** By insertion, since the order changes little from tick to tick. */
  private sort(): void {
    const { order, low } = this;
    let movesLeft = MOVES_PER_BODY_BEFORE_FULL_SORT * order.length;
    for (let next = 1; next < order.length && movesLeft > 0; next++) {
      const slot = order[next];
      let index = next;
      for (; index > 0 && low[order[index - 1]] > low[slot]; index--) order[index] = order[index - 1];
      order[index] = slot;
      movesLeft -= next - index;
    }
    if (movesLeft <= 0) order.sort((a, b) => low[a] - low[b]);
  }

  private adopt(): void {
    const { slots, slotCount, pendulumSlots, pivotX, pivotY, length } = this.bodies;
    this.known = slots;
    this.order = Int32Array.from(slots);
    this.place = new Int32Array(slotCount);
    this.low = new Float64Array(slotCount);
    this.high = new Float64Array(slotCount);
    this.crossLow = new Float64Array(slotCount);
    this.crossHigh = new Float64Array(slotCount);
    const spreadAcross = spreadOf(pendulumSlots.map((slot) => pivotX[slot]));
    this.sweepsAlongX = spreadAcross >= spreadOf(pendulumSlots.map((slot) => pivotY[slot] - length[slot]));
  }
}

function spreadOf(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.reduce((sum, value) => sum + Math.abs(value - mean), 0);
}
