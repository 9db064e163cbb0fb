// Series that do not change in time.
import { NEVER_WAITS, Series, type Differentiator, type Term } from '../series.js';
import type { Value } from '../instruction-tape.js';

const CONSTANT = { isConstant: true, known: NEVER_WAITS };

/** A number of the equations themselves, the same for every mechanism. */
export class Literal extends Series {
  constructor(readonly value: number) {
    super([], 0, CONSTANT);
  }

  term({ tape }: Term): Value {
    return tape.constant(this.value);
  }

  derivative(): Series {
    return ZERO;
  }
}

export const ZERO: Series = new Literal(0);
export const ONE: Series = new Literal(1);

export const literal = (value: number): Series => (value === 0 ? ZERO : value === 1 ? ONE : new Literal(value));

/** A number that the program is given for each run, in that cell. */
export class Input extends Series {
  constructor(readonly cell: number) {
    super([], 0, CONSTANT);
  }

  term({ tape }: Term): Value {
    return tape.load(this.cell, false);
  }

  derivative(): Series {
    return ZERO;
  }
}

class AtStart extends Series {
  constructor(private readonly series: Series) {
    super([series], 0, CONSTANT);
  }

  term(n: Term): Value {
    return n.first(this.series);
  }

  derivative(d: Differentiator): Series {
    return atStart(d(this.series));
  }
}

/** What a series is at the start of the piece. */
export const atStart = (series: Series): Series => (series.isConstant ? series : new AtStart(series));
