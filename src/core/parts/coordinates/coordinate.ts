// A mechanism is a forest of coordinates. Each carries everything below it at its tip. Folding that into its inertia and
// its moments leaves the equations with one constant of each kind for each coordinate, however deep the tree.
import type { LedgerTerm } from '../../basics/physics/energy-ledger.js';
import { Motion } from '../../basics/physics/body-motion.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { FormulaInput } from '../../formula/expression.js';
import type { Part, Readings } from '../part.js';
import type { Gearing, Pose } from '../pose.js';
import { PORT, PORTS_PER_COORDINATE } from './coordinate-ports.js';

/** A field of a pendulum, a cart or a spring, in the user's units. One that is absent is 0. */
export type Given<Name extends string = string> = (name: Name) => number;

export interface Seat {
  slot: number;
  index: number;
  /** What it hangs from. */
  holder: Coordinate | undefined;
  /** The other side of its joint, unless that is the ground or a cart. */
  parent: Coordinate | undefined;
  ports: Ports;
}

/** Of the forces at a joint: how far past its limit one that holds it may be, as rounding alone can put it. */
export const HOLD_SLACK_SHARE = 16 * Number.EPSILON;

const NONE: readonly never[] = [];
const turn = new Motion();

/** The ports of a joint that can stick. */
export interface Sticking {
  /** The sign of its speed over the piece, or 0 while it is stuck. */
  way: InputPort;
  freedom: InputPort;
  /** Over the flight so far. */
  slipSeconds: InputPort;
}

export abstract class Coordinate implements Part {
  abstract readonly topology: string;
  /** It is a pendulum's angle, and so has a sine and a cosine. */
  abstract readonly isAngle: boolean;
  /** From the user's unit of its input, and of any force at its joint. */
  abstract readonly forceUnit: number;
  /** Where its input's work is booked. Nothing if the input is an acceleration, so that no force moves it. */
  abstract readonly inputTerm: LedgerTerm | undefined;

  readonly slot: number;
  readonly index: number;
  readonly holder: Coordinate | undefined;
  readonly depth: number;
  readonly root: Coordinate;
  readonly parent: Coordinate | undefined;
  /** The index after its last descendant's. */
  end = 0;
  readonly firstPort: InputPort;
  /** Its speed's output has the number of its index. */
  readonly speedPort: OutputPort;

  /** How far a unit of it moves its tip. */
  length = 1;
  pivotX = 0;
  pivotY = 0;
  /** Of this body alone; the moments are about its pivot. */
  ownMass = 0;
  ownMoment = 0;
  ownInertia = 0;
  /** With all that hangs from it. A cart's inertia is that mass. */
  mass = 0;
  weight = 0;
  moment = 0;
  weightMoment = 0;
  inertia = 0;
  /** A constant torque at the joint, a force on a cart, or a servo's acceleration. */
  input = 0;

  // What parts add to, so that the engine knows how fast it can move.
  /** The force for a unit of it, and for a unit of its speed. */
  stiffness = 0;
  damping = 0;
  /** 1/rad: the deceleration for a unit of its squared speed. */
  drag = 0;
  /** The amplitude of the forces that vary in time, and their highest frequency in rad/s. */
  swingingForce = 0;
  frequency = 0;
  /** What moves at its joint's speed, besides its own `inertia`. */
  jointInertia = 0;
  /** How far its tip is shaken, at that frequency. */
  shakeCm = 0;

  sticking: Sticking | undefined;
  /** rad: the least and the greatest angle of its joint, if it has a limit. */
  limits: readonly [least: number, most: number] | undefined;
  /** Its own joint has one, or that of a child. */
  isBesideLimit = false;
  /** Its angle may not turn faster than MAX_PACE. That of a bob which can pass its pivot may. */
  hasPaceLimit = true;
  /** Of an arm: the inertia that its pendulums add by being off its tip. */
  spin: { inertiaIn(pose: Pose): number } | undefined;
  /** The formulas that add to its inputs, and the parts that report on it. */
  formulas: readonly { input: FormulaInput; valueIn(pose: Pose): number }[] = NONE;
  reporters: readonly Part[] = NONE;

  constructor({ slot, index, holder, parent, ports }: Seat) {
    this.slot = slot;
    this.index = index;
    this.holder = holder;
    this.depth = holder ? holder.depth + 1 : 0;
    this.parent = parent;
    this.root = holder?.root ?? this;
    this.firstPort = ports.inputs.length;
    for (let port = 0; port < PORTS_PER_COORDINATE; port++) ports.input(port === PORT.cos ? 1 : 0);
    this.speedPort = ports.output();
  }

  /** It is in radians, and not in cm. */
  get turns(): boolean {
    return this.isAngle;
  }

  get isPrescribed(): boolean {
    return this.inputTerm === undefined;
  }

  /** 1/s: about the fastest of its small swings, decays and waves. */
  get pace(): number {
    const inertia = this.inertia + this.jointInertia;
    const own = this.isPrescribed ? 0 : Math.sqrt(this.stiffness / inertia) + this.damping / inertia;
    return Math.max(own, this.frequency);
  }

  /** Its descendants have had their turn, and have left their mass in its `mass`. */
  gatherDescendants(): void {
    const { length, holder, mass: carriedMass } = this;
    this.inertia = this.ownInertia + carriedMass * length * length;
    this.moment = this.ownMoment + carriedMass * length;
    this.mass += this.ownMass;
    if (!holder) return;
    holder.mass += this.mass;
    holder.weight += this.weight;
    holder.weightMoment += this.weight * holder.length;
  }

  /** An output for the joint's speed, which a part must then fill. */
  takeJointSpeedPort(ports: Ports): OutputPort {
    return this.parent ? ports.output() : this.speedPort;
  }

  /** In the lane's state. */
  jointVelocity(lane: Lane): number {
    const own = lane.get(this.firstPort + PORT.velocity);
    return this.parent ? own - lane.get(this.parent.firstPort + PORT.velocity) : own;
  }

  /** Gives the joint a speed of exactly 0. */
  stopJoint(lane: Lane): void {
    lane.set(this.firstPort + PORT.velocity, this.parent ? lane.get(this.parent.firstPort + PORT.velocity) : 0);
  }

  /** What formulas add to that input, in its own unit. */
  addedIn(pose: Pose, input: FormulaInput): number {
    let total = 0;
    for (const formula of this.formulas) if (formula.input === input) total += formula.valueIn(pose);
    return total;
  }

  /** Nothing, if no part reports on it. */
  readingsIn(pose: Pose): Readings | undefined {
    if (this.reporters.length === 0) return undefined;
    const readings = {};
    for (const part of this.reporters) part.report?.(pose, readings);
    return readings;
  }

  gearIn(pose: Pose, out: Gearing): Gearing {
    const { sin, cos } = pose.read(this, turn);
    out.x = cos;
    out.y = sin;
    out.length = this.length;
    out.moment = this.moment;
    out.drivenX = out.drivenY = 0;
    return out;
  }

  /* eslint-disable @typescript-eslint/no-unused-vars -- Most kinds override these. */

  /** Once every coordinate has gathered its descendants. Returns the parts that come with it. */
  takePorts(_ports: Ports): readonly Part[] {
    return NONE;
  }

  /** Moves the pivot of its motion from its holder's tip to its own. */
  placePivot(_motion: Motion, _pose: Pose): void {}

  /** Moves it on from there to its tip. */
  moveToTip(_motion: Motion, _pose: Pose): void {}
}
