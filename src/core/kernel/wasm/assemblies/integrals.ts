// series/polynomial.ts for the two lanes of the compiled programs' workspace, each with its own count of terms. A term
// that a lane lacks counts as 0, which leaves the bits of Horner's rule as they are.
'use lanes';
import { FURTHER_TERMS } from '../../../series/term-counts.js';
import { PROGRAM_ADDRESS } from '../../memory-layout.js';
import { firstOf, pairOf, secondOf } from '../two-lane-helpers.js';

export function cell(index: i32): number {
  return changetype<number>(v128.load((PROGRAM_ADDRESS + (index << 4)) as usize));
}

export function setCell(index: i32, value: number): void {
  v128.store((PROGRAM_ADDRESS + (index << 4)) as usize, changetype<v128>(value));
}

export function inBoth(count: i32): number {
  return changetype<number>(f64x2.splat(count as f64));
}

export function termOf(series: i32, k: i32, terms: number): number {
  return inBoth(k) < terms ? cell((series + k) as i32) : 0;
}

export function mostOf(terms: number): i32 {
  return (firstOf(terms) > secondOf(terms) ? firstOf(terms) : secondOf(terms)) as i32;
}

export function integral(series: i32, terms: number, seconds: number): number {
  let sum: number = 0;
  for (let k = mostOf(terms) - 1; k >= 0; k--) sum = sum * seconds + termOf(series, k, terms) * (1 / (inBoth(k) + 1));
  return sum * seconds;
}

export function greatestChange(series: i32, terms: number, seconds: number): number {
  let sum: number = 0;
  for (let k = mostOf(terms) - 1; k > 0; k--) sum = (sum + Math.abs(termOf(series, k, terms))) * seconds;
  return sum;
}

export function productIntegral(a: i32, b: i32, product: i32, terms: number, seconds: number): number {
  const ofFirst = productIntegralOf(a, b, product, firstOf(terms) as i32, seconds);
  if (terms === inBoth(mostOf(terms))) return ofFirst;
  return pairOf(firstOf(ofFirst), secondOf(productIntegralOf(a, b, product, secondOf(terms) as i32, seconds)));
}

/** With so many terms in both lanes. @noinline */
function productIntegralOf(a: i32, b: i32, product: i32, terms: i32, seconds: number): number {
  let sum: number = 0;
  for (let order = terms - 1 + FURTHER_TERMS; order >= terms; order--) {
    let term: number = 0;
    for (let k = order - terms + 1; k < terms; k++) term = term + cell((a + k) as i32) * cell((b + order - k) as i32);
    sum = sum * seconds + term / (inBoth(order) + 1);
  }
  for (let order = terms - 1; order >= 0; order--)
    sum = sum * seconds + cell((product + order) as i32) / (inBoth(order) + 1);
  return sum * seconds;
}
