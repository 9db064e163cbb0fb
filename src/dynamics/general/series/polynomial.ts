// Arithmetic on series that lie in a larger array, with the constant term first.
import { MOST_TERMS } from '../scratch.js';

/** 1/(k + 1), by which term k is integrated. */
export const RECIPROCALS = Float64Array.from({ length: MOST_TERMS }, (_, k) => 1 / (k + 1));

/** Term `order` of the product of two series. */
export function productTerm(a: Float64Array, aAt: number, b: Float64Array, bAt: number, order: number): number {
  let sum = 0;
  for (let k = 0; k <= order; k++) sum += a[aAt + k] * b[bAt + order - k];
  return sum;
}

/** A product varies up to twice as fast as its factors, so it needs more terms than they have. */
const FURTHER_TERMS = 4;

/** The integral from 0 of the product of two series of so many terms. */
export function productIntegral(
  a: Float64Array,
  aAt: number,
  b: Float64Array,
  bAt: number,
  terms: number,
  seconds: number,
): number {
  let sum = 0;
  for (let order = terms - 1 + FURTHER_TERMS; order >= 0; order--) {
    const skipped = Math.max(0, order - terms + 1);
    sum = sum * seconds + productTerm(a, aAt + skipped, b, bAt + skipped, order - 2 * skipped) / (order + 1);
  }
  return sum * seconds;
}

/** The most by which it can differ from its constant term within that time. */
export function greatestChange(series: Float64Array, at: number, terms: number, seconds: number): number {
  let sum = 0;
  for (let k = terms - 1; k > 0; k--) sum = (sum + Math.abs(series[at + k])) * seconds;
  return sum;
}

/** The first moment within that time at which the polynomial is negative; Infinity if there is none. */
export function firstNegative(series: Float64Array, terms: number, seconds: number): number {
  let worstFall = 0;
  for (let k = terms - 1; k > 0; k--) worstFall = (worstFall + Math.min(series[k], 0)) * seconds;
  if (series[0] + worstFall >= 0) return Infinity;
  const all = Array.from(series.subarray(0, terms));
  // Dividing by a power of t changes no sign.
  const polynomial = all.slice(all.findIndex((term) => term !== 0));
  return polynomial[0] < 0 ? 0 : (signChanges(polynomial, seconds).at(0) ?? Infinity);
}

const valueOf = (polynomial: readonly number[], at: number): number =>
  polynomial.reduceRight((sum, term) => sum * at + term, 0);

/** In order. Between two of its derivative's it is monotonic, so none is missed, however briefly it dips. */
function signChanges(polynomial: readonly number[], seconds: number): number[] {
  const [constant, ...rest] = polynomial;
  if (rest.length === 0 || Math.abs(constant) > seconds * valueOf(rest.map(Math.abs), seconds)) return [];
  const derivative = rest.map((term, k) => (k + 1) * term);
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
  let [before, after] = [from, to];
  for (let round = 0; round < 56; round++) {
    const middle = (before + after) / 2;
    if (valueOf(polynomial, middle) < 0 === endsNegative) after = middle;
    else before = middle;
  }
  return after;
}
