// A part is one piece of a mechanism's physics: a link, a cart, a spring, a force at a joint. It writes its share of the
// equations once, as series, and the engine derives the rest: the recurrences, the fast code and the ledger's entries.
//
// `express` runs only for the first mechanism of a topology, so it may read a part's numbers only through its ports.
// Units are cm, kg and s.
import type { Energies, LedgerTerm } from '../basics/physics/energy-ledger.js';
import type { InputPort, Lane, OutputPort, Ports } from '../series/program-inputs-outputs.js';
import type { Oscillator } from './oscillator.js';
import type { Series } from '../series/series.js';
import type { FormulaInput } from '../formula/expression.js';
import type { LanePose, Pose } from './pose.js';
import type { OwnState } from './own-state.js';

export interface Part {
  /** Everything that its expressions and its ports depend on, but for its numbers. */
  readonly topology: string;
  express?(equations: Equations): void;
  /** Reads what follows from all the parts together. */
  observe?(solved: Solved): void;
  addEnergy?(pose: Pose, out: Energies): void;
  readonly ownStates?: readonly OwnState[];
  /** Sets its kind's readings, in the user's units. */
  report?(pose: Pose, out: Readings): void;

  /** For a part with an input of its own, in the user's unit. It leaves what building afresh would. */
  setInput?(input: FormulaInput, value: number, ports: Ports): void;
  portOf?(input: FormulaInput): InputPort | undefined;
  /** The flight sets its phase before each piece. */
  readonly oscillator?: Oscillator | undefined;
  /** Sets the inputs that follow from the state, before each piece. */
  beginPiece?: ((pose: LanePose) => void) | undefined;
  /** How much of that time its series can be trusted for. */
  trustedSeconds?(lane: Lane, terms: number, seconds: number): number;
  readonly guards?: readonly Guard[] | undefined;
  readonly steps?: readonly Step[];
  /** Its numbers that also act outside the graph, which therefore has no derivative by them. */
  readonly opaqueInputs?: readonly InputPort[];
  /** Why no piece can begin from there, if none can. */
  complaint?(pose: LanePose, nameOf: NameOf): string | undefined;
  /** For a flight that could not be followed at that pace: why this part is the cause, if it is. */
  suspicion?(pose: LanePose, nameOf: NameOf, pace: number): string | undefined;
  /**
   * While that joint's speed keeps its sign, `beginPiece` and the guards do nothing but set `way` to it. Saying so lets the kernel
   * fly such ticks.
   */
  readonly signedSpeed?: { index: number; way: InputPort; speed: OutputPort } | undefined;
}

/** A body, as messages call it. */
export type NameOf = (body: { slot: number }) => string;

export type Readings = Partial<Record<string, number>>;

/** A force jumps where this series changes its sign, which the other port has for the piece. */
export interface Step {
  sign: InputPort;
  argument: OutputPort;
}

/** A choice among laws, of which one holds throughout a piece. It follows from the state, and is no state itself. */
export interface Guard {
  /** Whether the series contradict the law that they were worked out under. */
  isWrong?(lane: Lane, terms: number): boolean;
  correct?(lane: Lane, terms: number): void;
  /** When the law stops holding, if it does within that time; else Infinity. */
  secondsToSwitch?(lane: Lane, terms: number, seconds: number): number;
  /** The state has been moved on by so many seconds. `hasSwitched` is absent if that is short of the piece's end. */
  endPiece?(lane: Lane, seconds: number, hasSwitched: boolean | undefined, terms: number): void;
}

export interface SeriesVector {
  x: Series;
  y: Series;
}

/** A coordinate's share of Newton's and Euler's equations. */
export interface Limb {
  position: Series;
  speed: Series;
  acceleration: Series;
  /** Where it hangs, and where all that hangs from it does. */
  pivot: SeriesVector;
  tip: SeriesVector;
  /** A unit of the coordinate moves the tip by `length` along this unit vector, and its first moment by `moment`. */
  heading: SeriesVector;
  length: Series;
  /** Of a string: 1 while it is taut, and 0 while it is slack. */
  tautness?: Series | undefined;
  /** These two count all that it carries. */
  moment: Series;
  inertia: Series;
  /** What it adds to the acceleration of its pivot to give its tip's. */
  tipAcceleration: SeriesVector;
  /** The force that this motion asks of what it hangs from. */
  thrust: SeriesVector;
  /** From its pivot's acceleration, and the force that is asked of its tip. */
  loadOf(pivotAcceleration: SeriesVector, below: SeriesVector): SeriesVector;
  /** The generalised force that the load takes. */
  resistanceOf(load: SeriesVector): Series;
}

/** scale·a·b, for a constant `scale`. */
export interface Power {
  scale: Series;
  a: Series;
  b: Series;
  /** 1 if `a` and `b` are as cheap to know one term further as a speed is, which makes the integral finer. */
  lead?: 0 | 1;
}

/** A generalised force of scale·shape between the two sides of a joint. */
export interface JointForce {
  /** Where its work is booked. A loss acts against the joint's coordinate. */
  term: LedgerTerm;
  scale: Series;
  shape: Series;
  lead?: 0 | 1;
}

/** Coordinates are named by their index. */
export interface Expressions {
  number(port: InputPort): Series;
  limb(index: number): Limb;
  /** Its speed, less that of the other side of its joint. */
  jointSpeed(index: number): Series;
  /** 0 while a slack string is on either side of the joint, and else 1. */
  tautness(index: number): Series;
  /** Leaves a series of that coordinate for later parts. One that nobody has left is 0. */
  publish(index: number, name: string, series: Series): void;
  published(index: number, name: string): Series;
  /** Has the program leave its terms up to k + `lead` in round k. */
  output(port: OutputPort, series: Series, lead: number): void;
  /** Has the series grow until these, times `radians`, have converged. They are known `lead` terms ahead. */
  follow(lead: 1 | 2, radians: number, ...series: Series[]): void;
  /** Books the integral of the powers' sum. */
  book(term: LedgerTerm, ...powers: Power[]): void;
}

export interface Equations extends Expressions {
  /** Each coordinate's, in the order of their indices. */
  addLimb(limb: Limb): void;
  /** Also books its work. */
  applyAtJoint(index: number, force: JointForce): void;
  /** The same for a force that can hold the joint still, which it does while `freedom` is 0 and not 1. */
  applyDryAtJoint(index: number, force: JointForce, freedom: Series): void;
  lockJoint(index: number, freedom: Series): void;
  /** What formulas add to an input that is no force, and how they do. */
  addedTo(index: number, input: FormulaInput): Series;
  addTo(index: number, input: FormulaInput, series: Series): void;
  /** For a force that only moves energy between the joint and the part, which books the rest itself. */
  exertAtJoint(index: number, force: Series): void;
  /** A constant inertia that moves at the joint's speed. */
  addInertiaAtJoint(index: number, inertia: Series): void;
  /** Returns the state's series. It is followed until its error, times `radians`, is negligible. */
  integrate(state: Required<OwnState>, radians: number, rateOf: (value: Series) => Series): Series;
  /** On a link. `moment` is the force times how far from the pivot it acts. */
  pull(index: number, force: SeriesVector, moment: SeriesVector): void;
}

export interface Solved extends Expressions {
  /** The series that a part has had left at that port. */
  seriesAt(port: OutputPort): Series;
  load(index: number): SeriesVector;
  /** The generalised force that its motion takes. */
  resistance(index: number): Series;
  /** The generalised force that is left to accelerate it, before dry friction. */
  smoothResidual(index: number): Series;
  /** What keeps the joint still, while its freedom is 0. */
  holdingForce(index: number): Series;
}

/** So many radians are as large an error as a centimetre. */
export const RADIANS_PER_CM = 1 / 16;
