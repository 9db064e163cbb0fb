// A mechanism is everything that parents, carts, springs and formulas join; a lone pendulum is the smallest. Each of its
// coordinates has a slot, whose `angle` and `velocity` columns hold that coordinate at the start of the leg.
//
// It is always on a leg: a flight planned ahead to its end, which all its slots share. Looking at a moment of the leg
// changes nothing; only a cut does. After a cut it stands on a leg of no length, and only then may others write to its
// `angle` and `velocity`. Times count from the start of the tick.
//
// Methods take one of its slots, so that a single object can stand for all lone pendulums.
import type { Energies, Ledger } from '../basics/physics/energy-ledger.js';
import type { BySlot } from './sparse-vector.js';
import type { Motion } from '../basics/physics/body-motion.js';
import type { Readings } from '../parts/part.js';
import type { Vector } from '../basics/physics/vector.js';
import type { FormulaInput } from '../formula/expression.js';
import type { Peg } from '../model/peg.js';
import type { Cell } from './bodies/own-state-cells.js';

/** Bounds on one body's motion over its leg. */
export class LegBounds {
  /** On the second derivative of its own coordinate. */
  ownAcceleration = NaN;
  /** On the rate at which its points turn about the pivot. A disc whose length changes has all its motion in the pivot's. */
  velocity = NaN;
  /** On the acceleration of its points about the pivot, for each cm that they are from it. */
  acceleration = NaN;
  /** cm/s and cm/s². */
  pivotSpeed = NaN;
  pivotAcceleration = NaN;
  /** 1/s² and 1/s: its acceleration changes at a rate of about velocity + √stiffness + damping. */
  stiffness = NaN;
  damping = NaN;
}

/** A bob's centre stays within `strayCm` of this box over its leg. */
export class Sweep {
  x = NaN;
  y = NaN;
  halfWidth = NaN;
  halfHeight = NaN;
  strayCm = NaN;
}

/** What resting contacts do to each coordinate, held constant over a leg. */
export interface RestingLoad {
  /** The generalised force on an assembly's coordinate. */
  forceOn(slot: number): number;
  /** What the forces alone add to any coordinate's acceleration. */
  accelerationOf(slot: number): number;
}

/**
 * Dry friction takes no impulse, but can hold a joint against a force. A remainder is the impulse that makes up for a
 * resting force having been constant over a leg, so a stuck joint holds against that too.
 */
export type Push = 'impulse' | 'force' | 'remainder';

export interface Mechanism {
  /** Some of its motion is prescribed, so it can do work on what it touches. */
  readonly isDriven: boolean;

  /** With no contact force, to the end of the tick. */
  planFree(slot: number): void;
  /** Must reach `endSeconds`. It may be asked many times from one start, and the last plan stands. */
  planResting(slot: number, endSeconds: number, load: RestingLoad): void;
  /** The last resort: stops it, books the loss, and keeps it still until then. Throws if it cannot be stopped. */
  holdStill(slot: number, endSeconds: number, ledger: Ledger): void;
  /** Books the flight so far, and leaves it on a leg of no length at that moment. */
  cut(slot: number, atSeconds: number, ledger: Ledger): void;

  /** That body's motion, its pivot's included. */
  motionAt(slot: number, atSeconds: number, out: Motion): Motion;
  bound(slot: number, out: LegBounds): LegBounds;

  /**
   * Adds how far that body's pivot moves along (x, y) for a unit of each free coordinate. Returns the rest of its speed
   * that way, which is prescribed.
   */
  addPivotLevers(slot: number, atSeconds: number, x: number, y: number, levers: BySlot): number;
  /** Sets its own slots in `out` to M⁻¹ times its own in `pushes`, at the start of the leg. */
  applyInverseMass(slot: number, pushes: BySlot, push: Push, out: BySlot): void;
  /** Adds `scale` times its own slots of `changes` to its velocities, and books what a drive does to bear that. */
  kick(slot: number, changes: BySlot, scale: number, ledger: Ledger): void;

  /** In free flight. */
  mayLoseEnergy(slot: number): boolean;
  /** Adds the energy that it holds at that moment. */
  addEnergies(slot: number, atSeconds: number, out: Energies): void;
  /** Books what a cut at that moment would, without cutting. */
  bookFlight(slot: number, atSeconds: number, ledger: Ledger): void;
  /** The inverse of the time in which its motion changes appreciably, in 1/s, allowing for so many seconds' gain. */
  pace(slot: number, withinSeconds: number): number;
}

/** A cart, a spring or a force, as its parts are built from it. It is plain data, and is replaced, never changed. */
export interface Accessory {
  kind: string;
  /** Unique within its kind. */
  id: string;
  /** The ids of the pendulums that it joins, other than by their `cart`. */
  pendulums: number[];
  /** A force's: the ids of the carts that it joins, and what it adds to which input. */
  carts?: string[];
  formula?: { body: number | string; input: FormulaInput; text: string };
  /** Only its mechanism reads these. */
  fields: Record<string, number>;
  /** Gives it a coordinate, in cm or for an arm in rad, and end stops. That slot is called a carriage. */
  slide?: { position: number; velocity: number; minPosition?: number; maxPosition?: number };
}

/** What a mechanism is built from besides its own bodies and accessories. It is replaced, never changed. */
export interface Setting {
  pegs: readonly Peg[];
  /** False where nothing collides, so that a joint passes its limits. */
  heedsLimits: boolean;
}

/** What a contact does to that body, in kg·cm/s². */
export interface OutsideForce {
  slot: number;
  point: Vector;
  force: Vector;
}

/**
 * The motion along x of the centre of mass of a cart and all that it carries, or an arm's angular momentum over its
 * inertia. No force among those changes it.
 */
export interface Drift {
  carriage: number;
  mass: number;
  velocity: number;
}

/** Any mechanism but a lone pendulum. It is built afresh from its pendulums and accessories whenever one is edited, but for its inputs. */
export interface Assembly extends Mechanism {
  /** By rank, so pendulums come before carriages, and those before fittings. The first is its lead, which stands for it. */
  readonly slots: readonly number[];
  /** A cart's inputs change in place, so keep only copies. */
  readonly accessories: readonly Accessory[];
  /** What its state has besides its coordinates and their rates. */
  readonly ownStates: readonly Cell[];
  readonly setting: Setting;
  /** It has dry friction, a limit or a string that does not stretch. */
  readonly canStick: boolean;

  planFree(): void;
  /** The kernel does this for lone pendulums. */
  sweep(slot: number, out: Sweep): Sweep;

  /** As `motionAt`, without the pivot. */
  coordinateAt(slot: number, atSeconds: number, out: Motion): Motion;
  /** By its place in `ownStates`. */
  ownStateAt(place: number, atSeconds: number): number;
  /** What that body's parts report, their own states included; nothing if none does. */
  readingsAt(slot: number, atSeconds: number): Readings | undefined;

  /** Every moment of the leg at which that body's speed changes sign, however many there are. Asking cuts nothing. */
  reversalSeconds(slot: number): number[];

  /** Where that string is caught on pegs, from its pivot on. */
  wrapsAt(slot: number, atSeconds: number): Vector[];
  /** N, by slot, of the pendulums whose length can change. */
  tensionsAt(atSeconds: number, outside: readonly OutsideForce[]): Map<number, number>;
  /** In order, the moments of the leg at which its speeds may jump, as when a string snaps or meets a peg. */
  jumpSeconds(): readonly number[];
  /** When that joint first passes the limit on the side that `way` (±1) points to; Infinity if not in this leg. */
  limitSeconds(slot: number, way: number): number;
  /** In the user's unit, on a leg of no length. */
  setInput(slot: number, input: FormulaInput, value: number): void;
  /** The carriage is at an end stop, on the side that `way` (±1) points to. A servo halts, and returns true. */
  haltAtStop(slot: number, way: number, ledger: Ledger): boolean;

  /** That body can give way no further. Throws if it hangs from a servo or a winch that moves on. */
  requireStillServoAbove(slot: number): void;

  /** Changes a servo's or a winch's velocity at a stroke, which its pendulums feel, and books the work. On a leg of no length. */
  jolt(slot: number, velocity: number, ledger: Ledger): void;

  /** Of each cart that has a mass and is moving, at the start of the leg. */
  drifts(): Drift[];

  /** Books its leg, which ends with the tick, and leaves it on one of no length at the start of the next. */
  finishTick(ledger: Ledger): void;

  /** What `resumeLeg` needs to plan the present leg again to the same bits. Snapshots keep it. */
  saveLeg(): number[];
  resumeLeg(saved: readonly number[]): void;

  /** How many doubles carry a free leg of a whole tick, from an instance to the master. */
  readonly flightSize: number;
  packFlight(out: Float64Array, at: number): void;
  /** In place of `planFree`, and to the same bits. */
  adoptFlight(flights: Float64Array, at: number): void;
}
