// A smooth function on [0, 1] as the sum of Chebyshev polynomials that goes through its values at some nodes.
import { SMOOTH_VALUES } from '../../../core/parts/formula/smooth-functions.js';
import { signChanges } from '../../../core/series/polynomial.js';

const DEGREE = 12;
const ORDERS = Array.from({ length: DEGREE + 1 }, (_, order) => order);
const halfAtEnds = (order: number): number => (order % DEGREE === 0 ? 0.5 : 1);
const polynomialAtNode = (order: number, node: number): number =>
  SMOOTH_VALUES.cos((Math.PI * order * (DEGREE - node)) / DEGREE);

/** Rising, from 0 to 1. */
export const NODES = ORDERS.map((node) => (1 + polynomialAtNode(1, node)) / 2);

const WEIGHTS = ORDERS.map((order) =>
  ORDERS.map((node) => (2 / DEGREE) * halfAtEnds(order) * halfAtEnds(node) * polynomialAtNode(order, node)),
);

/** Each polynomial, by powers. */
const POWERS = [[1], [-1, 2]];
while (POWERS.length <= DEGREE) {
  const [before, last] = POWERS.slice(-2);
  POWERS.push([...last, 0].map((term, k) => 4 * (k > 0 ? last[k - 1] : 0) - 2 * term - (before.at(k) ?? 0)));
}

const meanOfPolynomial = (order: number): number => (order % 2 === 0 ? 1 / (1 - order * order) : 0);

export class Fit {
  /** It is within `reach` of `middle`. */
  readonly middle: number;
  readonly reach: number;
  /** About how far it is from the function, if that is smooth. */
  readonly doubt: number;
  private readonly terms: number[] = [];

  constructor(values: readonly number[]) {
    const { terms } = this;
    let reach = 0;
    for (let order = 0; order <= DEGREE; order++) {
      let sum = 0;
      for (let node = 1; node <= DEGREE; node++) sum += WEIGHTS[order][node] * (values[node] - values[0]);
      terms.push(order === 0 ? sum + values[0] : sum);
      if (order > 0) reach += Math.abs(sum);
    }
    this.middle = terms[0];
    this.reach = reach;
    this.doubt = Math.abs(terms[DEGREE - 1]) + Math.abs(terms[DEGREE]);
  }

  /** The reach of their difference. */
  reachApartFrom({ terms }: Fit): number {
    return this.terms.reduce((sum, term, order) => (order > 0 ? sum + Math.abs(term - terms[order]) : sum), 0);
  }

  /** In order. Between two of them it is monotonic. */
  turningPoints(): number[] {
    const { terms } = this;
    const bending = terms.reduce((sum, term, order) => (order > 1 ? sum + order * order * Math.abs(term) : sum), 0);
    if (Math.abs(terms[1]) >= bending) return [];
    const slope = ORDERS.slice(1).map(
      (k) => k * terms.reduce((sum, term, order) => sum + term * (POWERS[order].at(k) ?? 0), 0),
    );
    return signChanges(slope, 1);
  }

  meanSquare(): number {
    const { terms } = this;
    let sum = 0;
    for (const i of ORDERS)
      for (let j = i % 2; j <= DEGREE; j += 2)
        sum += terms[i] * terms[j] * (meanOfPolynomial(i + j) + meanOfPolynomial(i - j));
    return sum / 2;
  }
}
