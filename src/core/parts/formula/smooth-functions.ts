// A formula's smooth functions. A series sees only the start of its piece, and where a function is flat to rounding it
// would stride over a bump that lies ahead, such as a magnet's. So each says how far its argument may move in one piece.
import { Motion } from '../../basics/physics/body-motion.js';
import {
  arcTangent,
  exponential,
  hyperbolicTangent,
  logarithm,
  power,
} from '../../basics/physics/elementary-functions.js';
import { minus, negative, over, plus, squared, times } from '../../series/operations/arithmetic.js';
import { Composed } from '../../series/operations/composed.js';
import { ONE } from '../../series/operations/constants.js';
import { greatestChange } from '../../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Series } from '../../series/series.js';
import type { Equations, Guard } from '../part.js';
import { LanePose, type Pose } from '../pose.js';
import { handOver, type Node } from './formula-nodes.js';

/** How far an argument may move from that value. */
type Stride = (argument: number) => number;

/** It must not come near 0. */
export const HALF_WAY: Stride = (argument) => Math.abs(argument) / 2;

/** Passes a node on as it is, and keeps the pieces short enough for its stride. */
export class Argument implements Node {
  readonly topology: string;
  readonly output: OutputPort;

  constructor(
    private readonly node: Node,
    private readonly stride: Stride,
    ports: Ports,
  ) {
    this.topology = node.topology;
    this.output = ports.output();
  }

  valueIn(pose: Pose, toBeGuessed: boolean): number {
    return this.node.valueIn(pose, toBeGuessed);
  }

  seriesIn(equations: Equations): Series {
    const series = this.node.seriesIn(equations);
    equations.output(this.output, series, 1);
    return series;
  }

  overflowsIn(lane: Lane): boolean {
    return this.stride === RULES.exp.stride && lane.term(this.output, 0) > VAST_EXP;
  }

  trustedSeconds(lane: Lane, terms: number, wantedSeconds: number): number {
    const most = this.stride(lane.term(this.output, 0));
    let seconds = wantedSeconds;
    while (seconds > 0 && greatestChange(lane, this.output, terms, seconds) > most) seconds /= 2;
    return seconds;
  }
}

const turn = new Motion();

export const SMOOTH_VALUES = {
  sin: (x: number) => turn.set(x, 0).sin,
  cos: (x: number) => turn.set(x, 0).cos,
  tan: (x: number) => turn.set(x, 0).sin / turn.cos,
  atan: arcTangent,
  exp: exponential,
  log: logarithm,
  tanh: hyperbolicTangent,
};

/** Beyond these arguments, exp and tanh are flat to rounding. */
const [FLAT_EXP, FLAT_TANH] = [-45, 22];
/** Beyond this one, the terms of exp's series come near to the largest number. */
const VAST_EXP = 300;

const RULES = {
  tan: { slope: (own) => plus(ONE, squared(own)), stride: () => 0.5 },
  atan: { slope: (_, x) => over(ONE, plus(ONE, squared(x))), stride: (x) => Math.max(0.5, HALF_WAY(x)) },
  exp: { slope: (own) => own, stride: (x) => Math.max(2, FLAT_EXP - x) },
  log: { slope: (_, x) => over(ONE, x), stride: HALF_WAY },
  tanh: { slope: (own) => minus(ONE, squared(own)), stride: (x) => Math.max(1, Math.abs(x) - FLAT_TANH) },
} satisfies Record<string, { slope(own: Series, argument: Series): Series; stride: Stride }>;

export const strideOf = (name: keyof typeof RULES): Stride => RULES[name].stride;

export function smoothNode(name: keyof typeof RULES, argument: Argument, ports: Ports): Node {
  const [port, valueOf] = [ports.input(), SMOOTH_VALUES[name]];
  return {
    topology: `${name}(${argument.topology})`,
    valueIn: (pose, toBeGuessed) => handOver(pose, port, valueOf(argument.valueIn(pose, toBeGuessed))),
    seriesIn(equations) {
      const x = argument.seriesIn(equations);
      const own = new Composed(equations.number(port), x);
      return own.withSlope(RULES[name].slope(own, x));
    },
  };
}

/** Each is the other's slope. */
export function waveNode(name: 'sin' | 'cos', argument: Node, ports: Ports): Node {
  const [sinPort, cosPort] = [ports.input(), ports.input()];
  return {
    topology: `${name}(${argument.topology})`,
    valueIn(pose, toBeGuessed) {
      const { sin, cos } = turn.set(argument.valueIn(pose, toBeGuessed), 0);
      handOver(pose, sinPort, sin);
      handOver(pose, cosPort, cos);
      return name === 'sin' ? sin : cos;
    },
    seriesIn(equations) {
      const x = argument.seriesIn(equations);
      const [sin, cos] = [sinPort, cosPort].map((port) => new Composed(equations.number(port), x));
      sin.withSlope(cos);
      cos.withSlope(negative(sin));
      return name === 'sin' ? sin : cos;
    },
  };
}

/** A root has no series where its base is 0. This near to such a moment, it is held constant instead. */
const HELD_SECONDS = 1e-11;
/** A base that should just touch 0, such as an `abs`, may be rounded to so little below it. */
const ROUNDED_BASE = -1e-9;

/** A power with a constant exponent above 0 that is not whole. */
export class RootNode extends Argument implements Guard {
  override readonly topology: string;
  private readonly start: InputPort;
  readonly exponentPort: InputPort;
  /** 0 while it is held. */
  private readonly liveness: InputPort;

  constructor(
    base: Node,
    private readonly exponent: number,
    ports: Ports,
  ) {
    super(base, HALF_WAY, ports);
    this.topology = `root(${base.topology})`;
    [this.start, this.exponentPort, this.liveness] = [ports.input(), ports.input(exponent), ports.input()];
  }

  override valueIn(pose: Pose, toBeGuessed: boolean): number {
    const base = super.valueIn(pose, toBeGuessed);
    if (pose instanceof LanePose && (toBeGuessed || !(base > 0))) pose.lane.set(this.liveness, Number(base > 0));
    return handOver(pose, this.start, power(base > ROUNDED_BASE ? Math.max(base, 0) : base, this.exponent));
  }

  override seriesIn(equations: Equations): Series {
    const base = super.seriesIn(equations);
    const liveness = equations.number(this.liveness);
    const own = new Composed(equations.number(this.start), base);
    const divisor = plus(times(liveness, base), minus(ONE, liveness));
    return own.withSlope(over(times(times(liveness, equations.number(this.exponentPort)), own), divisor));
  }

  isWrong(lane: Lane, terms: number): boolean {
    const change = greatestChange(lane, this.output, terms, HELD_SECONDS);
    return lane.get(this.liveness) !== 0 && !(change < HALF_WAY(lane.term(this.output, 0)));
  }

  correct(lane: Lane): void {
    lane.set(this.liveness, 0);
  }

  override trustedSeconds(lane: Lane, terms: number, seconds: number): number {
    if (lane.get(this.liveness) !== 0) return super.trustedSeconds(lane, terms, seconds);
    return greatestChange(lane, this.output, terms, seconds) === 0 ? seconds : Math.min(seconds, 4 * HELD_SECONDS);
  }
}
