// Between single doubles and the two lanes. A file that is not in lanes can only hand a pair on. Here, `as` keeps
// the work on addresses out of the lanes.
'use lanes';
import { Doubles, NEXT } from './columns.js';

export function pairOf(first: f64, second: f64): number {
  return changetype<number>(f64x2(first, second));
}

export function both(column: Doubles, a: i32, b: i32): number {
  return changetype<number>((b === NEXT ? v128.load(addressOf(column, a)) : f64x2(column[a], column[b])) as v128);
}

export function setBoth(column: Doubles, a: i32, b: i32, pair: number): void {
  if ((b === NEXT) as bool) v128.store(addressOf(column, a), changetype<v128>(pair));
  else {
    column[a] = firstOf(pair);
    column[b] = secondOf(pair);
  }
}

function addressOf(column: Doubles, slot: i32): usize {
  return (changetype<usize>(column) + (slot << 3)) as usize;
}

export function firstOf(pair: number): f64 {
  return f64x2.extract_lane(changetype<v128>(pair), 0 as u8);
}

export function secondOf(pair: number): f64 {
  return f64x2.extract_lane(changetype<v128>(pair), 1 as u8);
}

/** A bit for each lane in which it holds. */
export function lanesOf(truths: boolean): i32 {
  return i64x2.bitmask(changetype<v128>(truths));
}

export function countOf(truths: boolean): i32 {
  return popcnt(lanesOf(truths));
}
