// Series that close the graph's loops, and those that move between a series and its rate.
import { Series, type Differentiator, type Term } from '../series.js';
import type { Value } from '../instruction-tape.js';
import { plus, sum, times } from './arithmetic.js';
import { ONE, ZERO } from './constants.js';

/** A series that is used before the graph can say what it is. Its derivative is its seed. */
export abstract class Deferred extends Series {
  declare readonly operands: Series[];

  define(series: Series): void {
    this.operands.push(series);
  }

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- A kind that follows from other variables needs it.
  derivative(_d: Differentiator): Series {
    return ZERO;
  }
}

/** An acceleration, which is defined by the solution of provisional forces. */
export class Unknown extends Deferred {
  constructor() {
    super([], 0, { isConstant: false, known: -1 });
  }

  term(n: Term): Value {
    return n.isProvisional ? n.tape.zero : n.of(this.operands[0]);
  }
}

/** A function of the state that a later part will write. */
export class Awaited extends Deferred {
  constructor() {
    super([], 0, { isConstant: false, known: 0 });
  }

  term(n: Term): Value {
    return this.operands.reduce((total, summand) => n.tape.add(total, n.of(summand)), n.tape.zero);
  }

  override derivative(d: Differentiator): Series {
    return sum(this.operands.map(d));
  }
}

class Provisional extends Series {
  constructor(private readonly series: Series) {
    super([series], 0, { isConstant: series.isConstant, known: 0 });
  }

  term(n: Term): Value {
    return n.provisional(this.series);
  }

  /** Term by term, where the derivatives of the unknowns are unknowns too. */
  derivative(d: Differentiator): Series {
    return provisional(d(this.series));
  }
}

/** Each term as it would be if that order's unknowns were 0. */
export const provisional = (series: Series): Series => (series.known >= 0 ? series : new Provisional(series));

/** A speed, or any other state that is defined by its rate. */
export class State extends Deferred {
  constructor(private readonly start: Series) {
    super([], -1, { isConstant: false, known: 0, leastLead: 1 });
  }

  term(n: Term): Value {
    const { tape } = n;
    return n.is(0) ? n.first(this.start) : tape.multiply(n.of(this.operands[0], -1), tape.divide(tape.one, n.order()));
  }
}

/** A coordinate, from its speed. Its derivative is its seed. */
export class Integral extends Series {
  constructor(
    private readonly start: Series,
    private readonly speed: Series,
  ) {
    super([speed], -1, { isConstant: false, known: speed.known + 1, leastLead: 1 });
  }

  term(n: Term): Value {
    return n.is(0) ? n.first(this.start) : n.tape.divide(n.of(this.speed, -1), n.order());
  }

  derivative(): Series {
    return ZERO;
  }
}

/** Is defined by its second derivative, or with a `sign` of −1 by the opposite. */
export class SecondIntegral extends Deferred {
  constructor(
    private readonly start: Series,
    private readonly startRate: Series,
    private readonly sign: 1 | -1 = 1,
  ) {
    super([], -2, { isConstant: false, known: 1, leastLead: 2 });
  }

  term(n: Term): Value {
    const { tape } = n;
    if (n.is(0) || n.is(1)) return n.first(n.is(0) ? this.start : this.startRate);
    const twice = tape.divide(tape.constant(this.sign), tape.multiply(n.order(-1), n.order()));
    return tape.multiply(n.of(this.operands[0], -2), twice);
  }
}

class Rate extends Series {
  constructor(
    private readonly series: Series,
    private readonly scale: Series,
  ) {
    super([series], 1);
  }

  term(n: Term): Value {
    const { tape } = n;
    return tape.multiply(tape.multiply(n.first(this.scale), n.order(1)), n.of(this.series, 1));
  }

  derivative(d: Differentiator): Series {
    return plus(rate(d(this.series), this.scale), times(d(this.scale), rate(this.series)));
  }
}

/** The derivative in time, times a constant. */
export const rate = (series: Series, scale = ONE): Series => (series.isConstant ? ZERO : new Rate(series, scale));
