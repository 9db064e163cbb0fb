// Sweep and prune over the bodies' boxes. `order` has the slots by `low`, and `place` each slot's place in that order.
import { HELD_CM } from '../../../collision/tolerances.js';
import { crossHigh, crossLow, header, high, isSimpleDisc, isWide, listed, lone, low } from '../columns.js';
import { inverseInertia, NEXT, order, place, rank, SPARE, wide } from '../columns.js';
import { partnerIn } from '../flight/legs.js';
import { BOX_TEST_COST, foundPair, ROW_COST } from '../host-imports.js';
import { pairOf } from '../two-lane-helpers.js';
import { results } from '../results-for-javascript.js';
import { countWork, takeWork } from '../work-counter.js';
import { boundLonePendulums, setBoxes } from './swept-boxes.js';
import { discContactSeconds } from './disc-sweep.js';
import { discs, measureDiscs } from './discs.js';

/** A body this many times as wide as the mean is looked at in every query, so that it does not lengthen them all. */
const WIDE_FACTOR: f64 = 8;
const MOVES_PER_BODY_BEFORE_FULL_SORT = 32;

class Sweeping {
  wideLimitCm!: f64;
  widestNarrowCm!: f64;
  count!: i32;
  wideCount!: i32;
  isAlongX!: bool;
}

function sweeping(): Sweeping {
  return changetype<Sweeping>(header);
}

/** For the first `count` of `order`, in any order. */
export function beginSweeping(count: i32, isAlongX: bool): void {
  sweeping().count = count;
  sweeping().isAlongX = isAlongX;
  notePlaces();
}

export function setBox(slot: i32, x: f64, y: f64, halfWidth: f64, halfHeight: f64): void {
  setBoxes(slot, SPARE, sweeping().isAlongX, pairOf(x, 0), pairOf(y, 0), pairOf(halfWidth, 0), pairOf(halfHeight, 0));
}

export function boundLonePair(a: i32, b: i32): void {
  boundLonePendulums(a, b, sweeping().isAlongX);
}

export function boundAllLone(count: i32): void {
  const isAlongX = sweeping().isAlongX;
  for (let index = 0; index < count; index += 2) {
    const a = lone[index];
    const b = partnerIn(lone, index, count);
    if (b === a + 1) boundLonePendulums(a, NEXT, isAlongX);
    else boundLonePair(a, b);
  }
}

/** By insertion, since the order changes little from tick to tick. Returns false if it gave up. */
export function sortBoxes(): bool {
  const count = sweeping().count;
  let movesLeft = MOVES_PER_BODY_BEFORE_FULL_SORT * count;
  let highestLow = -Infinity;
  for (let next = 0; next < count && movesLeft > 0; next++) {
    const slot = order[next];
    if (low[slot] >= highestLow) highestLow = low[slot];
    else movesLeft -= moveIntoOrder(slot, next);
  }
  return movesLeft > 0 || count === 0;
}

/** Among those before `end`. Returns how far it went. */
function moveIntoOrder(slot: i32, end: i32): i32 {
  const from = place[slot];
  let index = from;
  for (; index > 0 && low[order[index - 1]] > low[slot]; index--) putAt(index, order[index - 1]);
  for (; index + 1 < end && low[order[index + 1]] < low[slot]; index++) putAt(index, order[index + 1]);
  putAt(index, slot);
  return abs(index - from);
}

function putAt(index: i32, slot: i32): void {
  order[index] = slot;
  place[slot] = index;
}

export function notePlaces(): void {
  for (let index = 0; index < sweeping().count; index++) place[order[index]] = index;
}

export function noteAllWidths(): void {
  const state = sweeping();
  let totalWidthCm: f64 = 0;
  let widestCm: f64 = 0;
  for (let index = 0; index < state.count; index++) {
    const widthCm = high[order[index]] - low[order[index]];
    totalWidthCm += widthCm;
    if (widthCm > widestCm) widestCm = widthCm;
  }
  while (state.wideCount > 0) isWide[wide[--state.wideCount]] = 0;
  state.wideLimitCm = (WIDE_FACTOR * totalWidthCm) / state.count;
  state.widestNarrowCm = widestCm;
  if (widestCm <= state.wideLimitCm) return;
  state.widestNarrowCm = 0;
  for (let index = 0; index < state.count; index++) noteWidth(order[index]);
}

function noteWidth(slot: i32): void {
  const state = sweeping();
  const widthCm = high[slot] - low[slot];
  if (widthCm <= state.wideLimitCm) {
    if (widthCm > state.widestNarrowCm) state.widestNarrowCm = widthCm;
  } else if (isWide[slot] === 0) {
    isWide[slot] = 1;
    wide[state.wideCount++] = slot;
  }
}

/** Follows a change in one body's box. */
export function followBox(slot: i32): i32 {
  noteWidth(slot);
  countWork(BOX_TEST_COST * moveIntoOrder(slot, sweeping().count));
  return takeWork();
}

/** Hands over each pair that can move and whose boxes overlap. With `sweepsDiscs`, not the discs that plainly miss. */
export function findPairs(sweepsDiscs: bool): i32 {
  const count = sweeping().count;
  for (let index = 0; index < count; index++) {
    const slot = order[index];
    let next = index + 1;
    for (; next < count && low[order[next]] <= high[slot]; next++)
      if (overlapAcross(slot, order[next])) handOver(slot, order[next], sweepsDiscs);
    if (next - index > 8) countWork(BOX_TEST_COST * (next - index));
  }
  return takeWork();
}

function handOver(first: i32, second: i32, sweepsDiscs: bool): void {
  const a = rank[first] < rank[second] ? first : second;
  const b = a === first ? second : first;
  if (inverseInertia[a] === 0) return;
  const atSeconds = sweepsDiscs && isSimpleDisc[a] && isSimpleDisc[b] ? discContactSeconds(a, b) : NaN;
  if (atSeconds !== Infinity) foundPair(a, b, atSeconds);
}

/** Into `listed`. */
export function findNeighbours(slot: i32): i32 {
  const state = sweeping();
  // A hair more than the widest, lest rounding hide a box that just reaches this one.
  const farthestLow = low[slot] - state.widestNarrowCm - HELD_CM;
  let index = place[slot];
  while (index > 0 && low[order[index - 1]] >= farthestLow) index--;
  const firstIndex = index;
  let count = 0;
  for (; index < state.count && low[order[index]] <= high[slot]; index++)
    if (overlap(slot, order[index])) listed[count++] = order[index];
  countWork(2 * BOX_TEST_COST * (index - firstIndex + state.wideCount) + ROW_COST * count);
  for (let each = 0; each < state.wideCount; each++)
    if (low[wide[each]] < farthestLow && overlap(slot, wide[each])) listed[count++] = wide[each];
  results.listedCount = count;
  return takeWork();
}

/** Follows the new legs of two lone pendulums, and hands over the pairs that they are in. */
export function followLonePair(a: i32, b: i32): i32 {
  const formerLow = low[b];
  boundLonePair(a, b);
  // Only one box at a time may be out of order.
  const newLow = low[b];
  low[b] = formerLow;
  countWork(followBox(a));
  low[b] = newLow;
  countWork(followBox(b));
  handOverPairsOf(a, SPARE);
  handOverPairsOf(b, a);
  return takeWork();
}

function handOverPairsOf(slot: i32, exceptSlot: i32): void {
  countWork(findNeighbours(slot));
  for (let index = 0, count = i32(results.listedCount); index < count; index++)
    if (listed[index] !== exceptSlot) handOver(slot, listed[index], true);
}

/**
 * Lists the neighbours of a body that is about to meet `partner`, but for the lone discs that are then further than
 * `gapCm` from it. Mostly none is left.
 */
export function findCloseNeighbours(slot: i32, partner: i32, atSeconds: f64, gapCm: f64): i32 {
  countWork(findNeighbours(slot));
  let keptCount = 0;
  for (let index = 0, count = i32(results.listedCount); index < count; index++) {
    const other = listed[index];
    if (other === partner) continue;
    const areDiscs = isSimpleDisc[slot] && isSimpleDisc[other];
    if (areDiscs) measureDiscs(slot, other, atSeconds);
    if (!areDiscs || discs.gap <= gapCm) listed[keptCount++] = other;
  }
  results.listedCount = keptCount;
  return takeWork();
}

function overlap(a: i32, b: i32): bool {
  return a !== b && low[a] <= high[b] && low[b] <= high[a] && overlapAcross(a, b);
}

function overlapAcross(a: i32, b: i32): bool {
  return crossLow[a] <= crossHigh[b] && crossLow[b] <= crossHigh[a];
}
