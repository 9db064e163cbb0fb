import { Series, type Differentiator, type Term } from '../series.js';
import type { Value } from '../instruction-tape.js';
import { literal, ONE, ZERO } from './constants.js';

class Sum extends Series {
  constructor(private readonly summands: readonly Series[]) {
    super(summands);
  }

  term(n: Term): Value {
    return this.summands.reduce((total, summand) => n.tape.add(total, n.of(summand)), n.tape.zero);
  }

  derivative(d: Differentiator): Series {
    return sum(this.summands.map(d));
  }
}

/** Added from the first to the last. */
export function sum(summands: readonly Series[]): Series {
  const kept = summands.filter((summand) => summand !== ZERO);
  return kept.length > 1 ? new Sum(kept) : (kept.at(0) ?? ZERO);
}

export const plus = (...summands: Series[]): Series => sum(summands);

class Negative extends Series {
  constructor(readonly positive: Series) {
    super([positive]);
  }

  term(n: Term): Value {
    return n.tape.apply('negate', n.of(this.positive));
  }

  derivative(d: Differentiator): Series {
    return negative(d(this.positive));
  }
}

export const negative = (a: Series): Series => (a === ZERO ? a : a instanceof Negative ? a.positive : new Negative(a));

export const minus = (a: Series, b: Series): Series => plus(a, negative(b));

class Product extends Series {
  constructor(
    private readonly a: Series,
    private readonly b: Series,
  ) {
    super([a, b]);
  }

  term(n: Term): Value {
    const { a, b } = this;
    const { tape } = n;
    if (a.isConstant || n.is(0)) return tape.multiply(n.first(a), n.of(b));
    if (b.isConstant) return tape.multiply(n.of(a), n.first(b));
    return tape.add(n.convolve(tape.multiply(n.first(a), n.of(b)), a, b), tape.multiply(n.of(a), n.first(b)));
  }

  derivative(d: Differentiator): Series {
    return plus(times(d(this.a), this.b), times(this.a, d(this.b)));
  }
}

/** The newest term of `a` is added last, so the processor can start on the rest early: put the later one first. */
export function times(a: Series, b: Series): Series {
  return a === ZERO || b === ONE ? a : b === ZERO || a === ONE ? b : new Product(a, b);
}

export const squared = (a: Series): Series => times(a, a);

class Remainder extends Series {
  constructor(
    private readonly start: Series,
    private readonly factors: readonly Series[],
    private readonly series: readonly Series[],
  ) {
    super([start, ...series]);
  }

  term(n: Term): Value {
    const { factors, series } = this;
    const { tape } = n;
    let rest = n.of(this.start);
    for (let at = 0; at < series.length; at++)
      rest = tape.subtract(rest, tape.multiply(n.first(factors[at]), n.of(series[at])));
    return rest;
  }

  derivative(d: Differentiator): Series {
    const { factors, series } = this;
    return lessProducts(lessProducts(d(this.start), factors, series.map(d)), factors.map(d), series);
  }
}

/** start − Σ factorᵢ·seriesᵢ, in that order, for constant factors. As one node, it keeps an elimination's graph small. */
export function lessProducts(start: Series, factors: readonly Series[], series: readonly Series[]): Series {
  return series.length === 0 ? start : new Remainder(start, factors, series);
}

/** From q·b = a. */
class Quotient extends Series {
  constructor(
    private readonly a: Series,
    private readonly b: Series,
  ) {
    super([a, b]);
  }

  term(n: Term): Value {
    const { a, b } = this;
    const { tape } = n;
    const known = b.isConstant || n.is(0) ? tape.zero : n.convolve(tape.multiply(n.first(this), n.of(b)), this, b);
    return tape.divide(tape.subtract(n.of(a), known), n.first(b));
  }

  derivative(d: Differentiator): Series {
    return over(minus(d(this.a), times(this, d(this.b))), this.b);
  }
}

export const over = (a: Series, b: Series): Series => (a === ZERO || b === ONE ? a : new Quotient(a, b));

/** From r·r = a. */
class Root extends Series {
  constructor(private readonly a: Series) {
    super([a]);
  }

  term(n: Term): Value {
    const { tape } = n;
    if (n.is(0)) return tape.apply('sqrt', n.of(this.a));
    const rest = tape.subtract(n.of(this.a), n.convolve(tape.zero, this, this));
    return tape.divide(rest, tape.multiply(tape.constant(2), n.first(this)));
  }

  derivative(d: Differentiator): Series {
    return over(d(this.a), times(literal(2), this));
  }
}

export const root = (a: Series): Series => new Root(a);
