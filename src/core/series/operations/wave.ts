import { NEVER_WAITS, Series, type Differentiator, type Term } from '../series.js';
import type { Value } from '../instruction-tape.js';
import { negative, plus, times } from './arithmetic.js';
import { Integral } from './calculus.js';
import { ONE, ZERO } from './constants.js';

/** start·cos(frequency·t) + quadrature·sin(frequency·t), for three constants. The frequency is in rad/s. */
export class Wave extends Series {
  constructor(
    private readonly start: Series,
    private readonly quadrature: Series,
    private readonly frequency: Series,
  ) {
    super([], 0, { isConstant: false, known: NEVER_WAITS, leastLead: 1 });
  }

  term(n: Term): Value {
    const { tape } = n;
    const frequency = n.first(this.frequency);
    if (n.is(0)) return n.first(this.start);
    if (n.is(1)) return tape.multiply(frequency, n.first(this.quadrature));
    const square = tape.multiply(tape.apply('negate', frequency), frequency);
    return tape.multiply(n.of(this, -2), tape.divide(square, tape.multiply(n.order(), n.order(-1))));
  }

  derivative(d: Differentiator): Series {
    const [start, quadrature, frequency] = [this.start, this.quadrature, this.frequency].map(d);
    const ofPhase = start === ZERO && quadrature === ZERO ? ZERO : new Wave(start, quadrature, this.frequency);
    if (frequency === ZERO) return ofPhase;
    const quarterAhead = new Wave(this.quadrature, negative(this.start), this.frequency);
    return plus(ofPhase, times(frequency, times(new Integral(ZERO, ONE), quarterAhead)));
  }
}
