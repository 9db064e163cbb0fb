import { COST, spend } from '../../model/work.js';
import type { Bodies } from '../../dynamics/bodies.js';
import { Sweep } from '../../dynamics/mechanism.js';
import { HELD_CM } from '../tolerances.js';

/** A body this many times as wide as the mean is looked at in every query, so that it does not lengthen them all. */
const WIDE_FACTOR = 8;
const MOVES_PER_BODY_BEFORE_FULL_SORT = 32;

/**
 * Sweep and prune over the boxes that bodies sweep in their steps, along the axis on which the pivots spread most.
 * It is all scratch: which pairs it reports depends only on the steps, and the order never matters.
 * A carriage has no box: it is always paired with its end stops, and with nothing else.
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
  private readonly sweep = new Sweep();
  private wideLimitCm = 0;
  private widestNarrowCm = 0;

  constructor(private readonly bodies: Bodies) {}

  /** False once a body has been added or removed, until the next `refresh`. */
  get knowsAllBodies(): boolean {
    return this.known === this.bodies.slots;
  }

  refresh(): void {
    if (!this.knowsAllBodies) this.adopt();
    const { order, place, low, high } = this;
    let totalWidthCm = 0;
    let widestCm = 0;
    let isSorted = true;
    for (let index = 0, lastLow = -Infinity; index < order.length; index++) {
      const slot = order[index];
      this.bound(slot);
      const widthCm = high[slot] - low[slot];
      totalWidthCm += widthCm;
      if (widthCm > widestCm) widestCm = widthCm;
      if (low[slot] < lastLow) isSorted = false;
      lastLow = low[slot];
    }
    if (!isSorted) {
      this.sort();
      for (let index = 0; index < order.length; index++) place[order[index]] = index;
    }
    if (this.wide.size > 0) this.wide.clear();
    this.wideLimitCm = (WIDE_FACTOR * totalWidthCm) / order.length;
    this.widestNarrowCm = widestCm;
    if (widestCm <= this.wideLimitCm) return;
    this.widestNarrowCm = 0;
    for (const slot of order) this.noteWidth(slot);
  }

  /** Follows a change in one body's step. */
  update(slot: number): void {
    const { order, place, low } = this;
    if (this.isCarriage(slot)) return;
    this.bound(slot);
    this.noteWidth(slot);
    let index = place[slot];
    for (; index > 0 && low[order[index - 1]] > low[slot]; index--) place[(order[index] = order[index - 1])] = index;
    for (; index + 1 < order.length && low[order[index + 1]] < low[slot]; index++) {
      place[(order[index] = order[index + 1])] = index;
    }
    spend(COST.boxTest * Math.abs(index - place[slot]));
    order[index] = slot;
    place[slot] = index;
  }

  forEachPair(visit: (first: number, second: number) => void): void {
    const { bodies, order, low, high, crossLow, crossHigh } = this;
    for (const carriage of bodies.rails.keys()) for (const stop of this.stopsOf(carriage)) visit(carriage, stop);
    for (let index = 0; index < order.length; index++) {
      const slot = order[index];
      let next = index + 1;
      for (; next < order.length && low[order[next]] <= high[slot]; next++) {
        const other = order[next];
        if (crossLow[other] <= crossHigh[slot] && crossLow[slot] <= crossHigh[other] && bodies.mayTouch(slot, other))
          visit(slot, other);
      }
      if (next - index > 8) spend(COST.boxTest * (next - index));
    }
  }

  neighboursOf(slot: number): number[] {
    const { order, low, high, wide } = this;
    if (this.isCarriage(slot)) return this.stopsOf(slot);
    const found: number[] = [];
    // A hair more than the widest, lest rounding hide a box that just reaches this one.
    const farthestLow = low[slot] - this.widestNarrowCm - HELD_CM;
    let index = this.place[slot];
    while (index > 0 && low[order[index - 1]] >= farthestLow) index--;
    const firstIndex = index;
    for (; index < order.length && low[order[index]] <= high[slot]; index++) {
      if (this.overlap(slot, order[index])) found.push(order[index]);
    }
    spend(2 * COST.boxTest * (index - firstIndex + wide.size) + COST.row * found.length);
    if (wide.size > 0)
      for (const other of wide) if (low[other] < farthestLow && this.overlap(slot, other)) found.push(other);
    return found;
  }

  private isCarriage(slot: number): boolean {
    const { rails } = this.bodies;
    return rails.size > 0 && rails.has(slot);
  }

  private stopsOf(carriage: number): number[] {
    const { rails, pivotX } = this.bodies;
    return rails.get(carriage)?.stops.filter((stop) => Number.isFinite(pivotX[stop])) ?? [];
  }

  private overlap(a: number, b: number): boolean {
    const { low, high, crossLow, crossHigh } = this;
    return (
      a !== b &&
      low[a] <= high[b] &&
      low[b] <= high[a] &&
      crossLow[a] <= crossHigh[b] &&
      crossLow[b] <= crossHigh[a] &&
      this.bodies.mayTouch(a, b)
    );
  }

  private noteWidth(slot: number): void {
    const widthCm = this.high[slot] - this.low[slot];
    if (widthCm > this.wideLimitCm) this.wide.add(slot);
    else if (widthCm > this.widestNarrowCm) this.widestNarrowCm = widthCm;
  }

  private bound(slot: number): void {
    const { bodies } = this;
    if (bodies.isFixed(slot)) {
      this.boundObstacle(slot);
      return;
    }
    const { x, y, halfWidth, halfHeight, strayCm } = bodies.mechanismOf(slot).sweep(slot, this.sweep);
    const marginCm = bodies.extent[slot] + strayCm + HELD_CM;
    this.setBox(slot, x, y, halfWidth + marginCm, halfHeight + marginCm);
  }

  private boundObstacle(slot: number): void {
    const { pivotX, pivotY, shapes, skin } = this.bodies;
    const xs = [0, ...shapes[slot].map(({ x }) => x)];
    const ys = [0, ...shapes[slot].map(({ y }) => y)];
    const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const [x, y] = [pivotX[slot] + (left + right) / 2, pivotY[slot] + (bottom + top) / 2];
    this.setBox(slot, x, y, (right - left) / 2 + skin[slot] + HELD_CM, (top - bottom) / 2 + skin[slot] + HELD_CM);
  }

  private setBox(slot: number, x: number, y: number, halfWidth: number, halfHeight: number): void {
    const { sweepsAlongX } = this;
    const along = sweepsAlongX ? x : y;
    const across = sweepsAlongX ? y : x;
    const reachAlong = sweepsAlongX ? halfWidth : halfHeight;
    const reachAcross = sweepsAlongX ? halfHeight : halfWidth;
    this.low[slot] = along - reachAlong;
    this.high[slot] = along + reachAlong;
    this.crossLow[slot] = across - reachAcross;
    this.crossHigh[slot] = across + reachAcross;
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
    for (const [index, slot] of slots.entries()) this.place[slot] = index;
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
