// A graph of series. Each operation knows two things: its recurrence, which gives a term from its operands' terms and
// its own earlier ones, and its derivative. A graph holds no number of any mechanism, only inputs that stand for them.
//
// The equations of motion are implicit: term k of a force may hold term k of the accelerations, which are the unknowns.
// It holds them linearly, times the mass matrix at the start. So a round first works the forces out provisionally, as if
// those terms were 0, solves for them, and then works out again only the terms that had to wait for them.
import type { Tape, Value } from './instruction-tape.js';

/** Term n, as a recurrence sees it. In the repeated part of a tape, n is no fixed number. */
export interface Term {
  readonly tape: Tape;
  /** Only an operation whose `leastLead` reaches that order may ask. */
  is(order: number): boolean;
  /** The number n + `ahead`. */
  order(ahead?: number): Value;
  /** That series' term n + `ahead`. */
  of(series: Sequence, ahead?: number): Value;
  first(series: Sequence): Value;
  /** Term n of that series, with this round's unknowns taken as 0. */
  provisional(series: Sequence): Value;
  readonly isProvisional: boolean;
  /** `start` + Σ aⱼ·bₘ₋ⱼ, added for j from 1 up to m − 1, where m is n + `ahead`. */
  convolve(start: Value, a: Sequence, b: Sequence, ahead?: number): Value;
}

/** The `known` of what does not depend on the unknowns. */
export const NEVER_WAITS = 1 << 20;

/** Numbers that follow from a recurrence, one for each order. */
export abstract class Sequence {
  // Fields that are only declared spare the base of so many classes a slow initialiser.
  declare readonly operands: readonly Sequence[];
  /** Term n needs the operands' terms up to n + `reach`. */
  declare readonly reach: number;
  /** All terms but the first are 0. */
  declare readonly isConstant: boolean;
  /** In round k, the terms up to k + `known` do not wait for the unknowns. */
  declare readonly known: number;
  /** In round k it is worked out at least to term k + `leastLead`. */
  declare readonly leastLead: number;

  constructor(
    operands: readonly Sequence[],
    reach = 0,
    traits?: { isConstant: boolean; known: number; leastLead?: number },
  ) {
    this.operands = operands;
    this.reach = reach;
    this.isConstant = traits?.isConstant ?? operands.every(({ isConstant }) => isConstant);
    this.known = traits?.known ?? operands.reduce((least, { known }) => Math.min(least, known), NEVER_WAITS) - reach;
    this.leastLead = traits?.leastLead ?? 0;
  }

  abstract term(n: Term): Value;
}

/** Gives the derivative of any series, with respect to one thing. */
export type Differentiator = (series: Series) => Series;

/** A function of time. */
export abstract class Series extends Sequence {
  abstract derivative(d: Differentiator): Series;
}

/**
 * `seeds` are the derivatives of the graph's variables: its inputs, unknowns and integrals. One that is left out has 0.
 * The derivative of a rate is the rate of the derivative, so the seeds of a coordinate and of its speed must agree
 * wherever one is taken.
 */
export function differentiator(seeds: ReadonlyMap<Series, Series>): Differentiator {
  const derivatives = new Map(seeds);
  const d: Differentiator = (series) => {
    let derivative = derivatives.get(series);
    if (!derivative) derivatives.set(series, (derivative = series.derivative(d)));
    return derivative;
  };
  return d;
}
