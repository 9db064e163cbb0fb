// Arithmetic on the first so many terms of the series that a program has left in a lane.
import type { Lane, OutputPort } from './program-inputs-outputs.js';
import { FURTHER_TERMS, MOST_TERMS } from './term-counts.js';

/** 1/(k + 1), by which term k is integrated. */
export const RECIPROCALS = Float64Array.from({ length: MOST_TERMS }, (_, k) => 1 / (k + 1));

export function valueAt(lane: Lane, port: OutputPort, terms: number, seconds: number): number {
  const { values, stride } = lane;
  const at = lane.at(port);
  let value = 0;
  for (let k = terms - 1; k >= 0; k--) value = value * seconds + values[at + stride * k];
  return value;
}

export function rateAt(lane: Lane, port: OutputPort, terms: number, seconds: number): number {
  let rate = 0;
  for (let k = terms - 1; k > 0; k--) rate = rate * seconds + k * lane.term(port, k);
  return rate;
}

/** From 0. */
export function integral(lane: Lane, port: OutputPort, terms: number, seconds: number): number {
  const { values, stride } = lane;
  const at = lane.at(port);
  let sum = 0;
  for (let k = terms - 1; k >= 0; k--) sum = sum * seconds + values[at + stride * k] * RECIPROCALS[k];
  return sum * seconds;
}

/** The integral from 0 of the product of two series, whose own first so many terms are in `product`. */
export function productIntegral(
  lane: Lane,
  { a, b, product }: { a: OutputPort; b: OutputPort; product: OutputPort },
  terms: number,
  seconds: number,
): number {
  const { values, stride } = lane;
  const aAt = lane.at(a);
  const bAt = lane.at(b);
  const productAt = lane.at(product);
  let sum = 0;
  for (let order = terms - 1 + FURTHER_TERMS; order >= terms; order--) {
    let term = 0;
    for (let k = order - terms + 1; k < terms; k++)
      term += values[aAt + stride * k] * values[bAt + stride * (order - k)];
    sum = sum * seconds + term / (order + 1);
  }
  for (let order = terms - 1; order >= 0; order--)
    sum = sum * seconds + values[productAt + stride * order] / (order + 1);
  return sum * seconds;
}

/** The most by which it can differ from its constant term within that time. */
export function greatestChange(lane: Lane, port: OutputPort, terms: number, seconds: number): number {
  const { values, stride } = lane;
  const at = lane.at(port);
  let sum = 0;
  for (let k = terms - 1; k > 0; k--) sum = (sum + Math.abs(values[at + stride * k])) * seconds;
  return sum;
}

/** Of its first term that is not 0; or 0. */
export function leadingSign(lane: Lane, port: OutputPort, terms: number): number {
  for (let k = 0; k < terms; k++) if (lane.term(port, k) !== 0) return Math.sign(lane.term(port, k));
  return 0;
}

/** The first moment within that time at which `margin` + `sign` × the series is negative; Infinity if there is none. */
export function firstNegative(
  lane: Lane,
  port: OutputPort,
  sign: number,
  margin: number,
  terms: number,
  seconds: number,
): number {
  const { values, stride } = lane;
  const at = lane.at(port);
  const start = sign * values[at] + margin;
  let worstFall = 0;
  for (let k = terms - 1; k > 0; k--) worstFall = (worstFall + Math.min(sign * values[at + stride * k], 0)) * seconds;
  if (start + worstFall >= 0) return Infinity;
  const all = [start];
  for (let k = 1; k < terms; k++) all.push(sign * values[at + stride * k]);
  return firstNegativeOf(all, seconds);
}

/** The same for a list of terms. */
export function firstNegativeOf(terms: readonly number[], seconds: number): number {
  // Dividing by a power of t changes no sign.
  const polynomial = terms.slice(terms.findIndex((term) => term !== 0));
  return polynomial[0] < 0 ? 0 : (signChanges(polynomial, seconds).at(0) ?? Infinity);
}

export function valueOf(polynomial: readonly number[], at: number): number {
  let sum = 0;
  for (let k = polynomial.length - 1; k >= 0; k--) sum = sum * at + polynomial[k];
  return sum;
}

/** In order. Between two of its derivative's it is monotonic, so none is missed, however briefly it dips. */
export function signChanges(polynomial: readonly number[], seconds: number): number[] {
  let reach = 0;
  for (let k = polynomial.length - 1; k > 0; k--) reach = reach * seconds + Math.abs(polynomial[k]);
  if (polynomial.length <= 1 || Math.abs(polynomial[0]) > seconds * reach) return [];
  const derivative: number[] = [];
  for (let k = 1; k < polynomial.length; k++) derivative.push(k * polynomial[k]);
  const changes: number[] = [];
  let from = 0;
  for (const to of [...signChanges(derivative, seconds), seconds]) {
    if (valueOf(polynomial, from) < 0 !== valueOf(polynomial, to) < 0) changes.push(bisect(polynomial, from, to));
    from = to;
  }
  return changes;
}

/** The first moment with the sign that it has at `to`. */
function bisect(polynomial: readonly number[], from: number, to: number): number {
  const endsNegative = valueOf(polynomial, to) < 0;
  let before = from;
  let after = to;
  for (let round = 0; round < 56; round++) {
    const middle = (before + after) / 2;
    if (valueOf(polynomial, middle) < 0 === endsNegative) after = middle;
    else before = middle;
  }
  return after;
}
