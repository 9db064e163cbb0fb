// The sign of a series, as a constant for the piece. The piece ends where it changes.
import { firstNegative, leadingSign } from '../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../series/program-inputs-outputs.js';
import type { Series } from '../series/series.js';
import { plus, times } from '../series/operations/arithmetic.js';
import { literal, ONE } from '../series/operations/constants.js';
import type { Equations, Guard } from './part.js';

export class SignSwitch implements Guard {
  /** 0 only while the series is 0 throughout. */
  readonly sign: InputPort;
  readonly argument: OutputPort;

  constructor(ports: Ports) {
    this.sign = ports.input();
    this.argument = ports.output();
  }

  /** Returns the sign. */
  express(equations: Equations, argument: Series): Series {
    equations.output(this.argument, argument, 1);
    equations.follow(1, 1, argument);
    return equations.number(this.sign);
  }

  /** Before a piece. A wrong guess only costs another run. */
  guess(lane: Lane, value: number): void {
    lane.set(this.sign, Math.sign(value));
  }

  isWrong(lane: Lane, terms: number): boolean {
    return lane.get(this.sign) !== leadingSign(lane, this.argument, terms);
  }

  correct(lane: Lane, terms: number): void {
    lane.set(this.sign, leadingSign(lane, this.argument, terms));
  }

  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    return firstNegative(lane, this.argument, lane.get(this.sign), 0, terms, seconds);
  }
}

/** 1 for a sign of 1, and 0 for one of −1. */
export const stepOf = (sign: Series): Series => times(literal(0.5), plus(ONE, sign));
