import type { Differentiator, Series } from '../series.js';
import { times } from './arithmetic.js';
import { rate, State } from './calculus.js';
import { ZERO } from './constants.js';

/** A smooth function of a series, from its value at the start and the chain rule: f′ = slope·argument′. */
export class Composed extends State {
  private slope = ZERO;

  constructor(
    start: Series,
    private readonly argument: Series,
  ) {
    super(start);
  }

  /** The slope may be written in terms of the function itself. */
  withSlope(slope: Series): this {
    this.slope = slope;
    this.define(times(rate(this.argument), slope));
    return this;
  }

  override derivative(d: Differentiator): Series {
    return times(this.slope, d(this.argument));
  }
}
