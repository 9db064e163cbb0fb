// Any mechanism of links, carts, springs and formulas, as the pipeline and the cluster see it. Its whole state is its coordinates,
// their speeds and its parts' own states: which joints stick, and whether a servo is halted, follow from those.
import { TICK_SECONDS } from '../../basics/time.js';
import { keyOfAccessory, type Bodies } from '../bodies/bodies.js';
import { Energies, type Ledger } from '../../basics/physics/energy-ledger.js';
import type { BySlot } from '../sparse-vector.js';
import { LegBounds, type Assembly, type Accessory, type Push } from '../mechanism.js';
import type { Drift, OutsideForce, RestingLoad, Setting, Sweep } from '../mechanism.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { crushError } from './flight/flight-errors.js';
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import { AT_STOP, Servo } from '../../parts/coordinates/prescribed-motion-cart.js';
import { flight } from './flight/fly-in-pieces.js';
import { Leg } from './flight/planned-leg.js';
import { Kinematics } from './kinematics.js';
import { Structure } from './build-parts.js';
import type { Readings } from '../../parts/part.js';
import type { Vector } from '../../basics/physics/vector.js';
import type { FormulaInput } from '../../formula/expression.js';
import { ExtensibleLink } from '../../parts/length/extensible-link.js';
import { Gearing } from '../../parts/pose.js';
import type { Cell } from '../bodies/own-state-cells.js';
import { pushOfJolt, workAgainstKick, workOfJolt } from './driven-work.js';
import { tensionsIn } from './tensions.js';

/** Even a stuck joint seems to give this much, so that the resting solver can find the force that breaks it loose. */
const LEAST_FREEDOM = 1e-3;
/** The kinds of leg, in a snapshot. */
const [FREE, RESTING, STILL] = [0, 1, 2];

/** An angle's slot, its greatest acceleration and its drag. */
const NUMBERS_PER_SWING = 3;

const NO_STATES: readonly Cell[] = [];

const motion = new Motion();
const bounds = new LegBounds();
const gearing = new Gearing();

export class GeneralAssembly implements Assembly {
  readonly isDriven: boolean;
  readonly canStick: boolean;
  readonly ownStates: readonly Cell[];
  readonly leg: Leg;
  private readonly structure: Structure;
  private readonly kinematics: Kinematics;
  /** For `pace`, which is asked of thousands at every command: here, and not spread over the parts. */
  private readonly swings: number[] = [];
  private readonly restingPace: number;
  /** By coordinate: how much of its free response to a force each joint showed in the last resting plan. */
  private freedoms: readonly number[] | undefined;

  constructor(
    private readonly bodies: Bodies,
    readonly slots: readonly number[],
    private readonly accessoriesAsBuilt: readonly Accessory[],
    readonly setting: Setting,
  ) {
    this.structure = new Structure(bodies, slots, accessoriesAsBuilt, setting);
    this.leg = new Leg(bodies, this.structure);
    this.kinematics = new Kinematics(bodies, this.structure, this.leg);
    this.isDriven = this.structure.drives.length > 0;
    this.ownStates = this.structure.ownStates?.cells ?? NO_STATES;
    this.canStick = this.structure.coordinates.some(({ sticking }) => sticking);
    this.restingPace = this.structure.pace;
    this.noteSwings();
  }

  get accessories(): readonly Accessory[] {
    return this.accessoriesAsBuilt.map((each) => this.bodies.accessories.get(keyOfAccessory(each)) ?? each);
  }

  get flightSize(): number {
    return this.leg.packedSize;
  }

  setInput(slot: number, input: FormulaInput, value: number): void {
    const coordinate = this.coordinateIn(slot);
    this.structure.setInput(coordinate, input, value);
    if (coordinate.isAngle) this.noteSwings();
    this.leg.heedForces();
  }

  planFree(): void {
    this.leg.plan(TICK_SECONDS, undefined);
  }

  planResting(_slot: number, endSeconds: number, load: RestingLoad): void {
    const { coordinates } = this.structure;
    const forces = coordinates.map(({ slot, isPrescribed }) => (isPrescribed ? 0 : load.forceOn(slot)));
    this.leg.plan(endSeconds, forces);
    if (!this.canStick) return;
    // A force moves a joint by the square of the time for which it slips.
    this.freedoms = coordinates.map(({ sticking }) => {
      const share = sticking ? flight.lane.get(sticking.slipSeconds) / (endSeconds - this.leg.startSeconds) : 1;
      return Math.min(1, Math.max(LEAST_FREEDOM, share * share));
    });
  }

  holdStill(_slot: number, endSeconds: number, ledger: Ledger): void {
    const { bodies, leg } = this;
    const energies = new Energies();
    for (const slot of this.slots) this.requireStillServoAbove(slot);
    this.kinematics.addEnergies(leg.startSeconds, energies);
    ledger.restingLoss += energies.kinetic;
    for (const slot of this.slots) bodies.velocity[slot] = 0;
    leg.planStill(endSeconds);
  }

  requireStillServoAbove(slot: number): void {
    for (let above: Coordinate | undefined = this.coordinateIn(slot); above; above = above.holder) {
      if (!above.isPrescribed) continue;
      const [position, velocity] = [this.bodies.angle[above.slot], this.bodies.velocity[above.slot]];
      const isHalted = above instanceof Servo && above.isHalted(position, velocity);
      if (velocity !== 0 || above.frequency !== 0 || above.formulas.length > 0 || (above.input !== 0 && !isHalted))
        throw crushError(this.bodies, above);
    }
  }

  cut(_slot: number, atSeconds: number, ledger: Ledger): void {
    this.bodies.onLegEnd?.(this, atSeconds);
    this.leg.cut(atSeconds, ledger);
    this.freedoms = undefined;
  }

  motionAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.kinematics.poseAt(atSeconds).motionOf(this.coordinateIn(slot), out);
  }

  coordinateAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.leg.read(this.bodies.coordinateIndex[slot], atSeconds, out);
  }

  ownStateAt(place: number, atSeconds: number): number {
    return this.leg.ownStateAt(place, atSeconds);
  }

  readingsAt(slot: number, atSeconds: number): Readings | undefined {
    return this.coordinateIn(slot).readingsIn(this.kinematics.poseAt(atSeconds));
  }

  wrapsAt(slot: number, atSeconds: number): Vector[] {
    const link = this.coordinateIn(slot);
    const points = link instanceof ExtensibleLink ? link.wraps?.pointsIn(this.kinematics.poseAt(atSeconds)) : undefined;
    return points?.map(({ x, y }) => ({ x: link.pivotX + x, y: link.pivotY + y })) ?? [];
  }

  tensionsAt(atSeconds: number, outside: readonly OutsideForce[]): Map<number, number> {
    return tensionsIn(this.leg, this.kinematics.poseAt(atSeconds), outside);
  }

  jumpSeconds(): readonly number[] {
    return this.leg.jumpSeconds();
  }

  limitSeconds(slot: number, way: number): number {
    return this.leg.limitSeconds(this.coordinateIn(slot), way);
  }

  reversalSeconds(slot: number): number[] {
    return this.leg.reversalSeconds(this.coordinateIn(slot));
  }

  bound(slot: number, out: LegBounds): LegBounds {
    return this.kinematics.bound(this.coordinateIn(slot), out);
  }

  sweep(slot: number, out: Sweep): Sweep {
    return this.kinematics.sweep(this.coordinateIn(slot), bounds, out);
  }

  addPivotLevers(slot: number, atSeconds: number, x: number, y: number, levers: BySlot): number {
    return this.kinematics.addPivotLevers(this.coordinateIn(slot), atSeconds, x, y, levers);
  }

  /** Springs pass on no impulse, so only the trees that are pushed answer. */
  applyInverseMass(_slot: number, pushes: BySlot, push: Push, out: BySlot): void {
    const { coordinates } = this.structure;
    const roots = new Set<Coordinate>();
    for (const slot of pushes.slots) if (this.owns(slot)) roots.add(this.coordinateIn(slot).root);
    for (const root of roots) {
      const changes = this.respond(root, ({ slot }) => pushes.get(slot), push);
      for (let at = 0; at < changes.length; at++) {
        const { slot, isPrescribed } = coordinates[root.index + at];
        if (!isPrescribed) out.append(slot, changes[at]);
      }
    }
  }

  kick(_slot: number, changes: BySlot, scale: number, ledger: Ledger): void {
    const { velocity } = this.bodies;
    const pose = this.kinematics.poseAt(this.leg.startSeconds);
    for (const [place, slot] of changes.slots.entries()) {
      const change = changes.values[place];
      if (!this.owns(slot)) continue;
      velocity[slot] += change * scale;
      if (this.isDriven)
        ledger.servoWork += workAgainstKick(this.structure, pose, this.coordinateIn(slot), change, scale);
    }
  }

  jolt(slot: number, velocity: number, ledger: Ledger): void {
    const { bodies, structure } = this;
    const drive = this.coordinateIn(slot);
    const { root } = drive;
    const change = velocity - bodies.velocity[slot];
    const pose = this.kinematics.poseAt(this.leg.startSeconds);
    const changes = this.respond(root, (each) => pushOfJolt(pose, drive, change, each), 'impulse');
    changes[drive.index - root.index] = change;
    ledger.servoWork += workOfJolt(structure, pose, root, changes);
    changes.forEach((each, at) => (bodies.velocity[structure.coordinates[root.index + at].slot] += each));
    bodies.velocity[slot] = velocity;
  }

  haltAtStop(slot: number, way: number, ledger: Ledger): boolean {
    const { bodies } = this;
    const servo = this.coordinateIn(slot);
    if (!(servo instanceof Servo) || (way * bodies.velocity[slot] <= 0 && way * servo.input <= 0)) return false;
    const stop = way > 0 ? servo.maxPosition : servo.minPosition;
    if (Math.abs(bodies.angle[slot] - stop) <= AT_STOP) bodies.setAngle(slot, stop);
    this.jolt(slot, 0, ledger);
    return true;
  }

  drifts(): Drift[] {
    const { velocity, rails } = this.bodies;
    const { coordinates } = this.structure;
    const pose = this.kinematics.poseAt(this.leg.startSeconds);
    return coordinates
      .filter(({ slot, isPrescribed }) => rails.has(slot) && !isPrescribed && velocity[slot] !== 0)
      .map(({ slot: carriage, index, end, length, inertia, jointInertia, spin }) => {
        const mass = inertia + jointInertia + (spin?.inertiaIn(pose) ?? 0);
        const carried = coordinates.slice(index + 1, end).reduce((sum, each) => {
          const { moment, x } = each.gearIn(pose, gearing);
          return sum + moment * velocity[each.slot] * x;
        }, 0);
        return { carriage, mass, velocity: velocity[carriage] + (length * carried) / mass };
      });
  }

  mayLoseEnergy(): boolean {
    return this.isDriven || this.leg.flightProgram.hasLoss;
  }

  addEnergies(_slot: number, atSeconds: number, out: Energies): void {
    this.kinematics.addEnergies(atSeconds, out);
  }

  bookFlight(_slot: number, atSeconds: number, ledger: Ledger): void {
    this.leg.book(atSeconds, ledger);
  }

  pace(_slot: number, withinSeconds: number): number {
    const { velocity } = this.bodies;
    const { swings } = this;
    let fastest = 0;
    for (let at = 0; at < swings.length; at += NUMBERS_PER_SWING) {
      const acceleration = swings[at + 1];
      const speed = Math.abs(velocity[swings[at]]) + acceleration * withinSeconds;
      fastest = Math.max(fastest, Math.sqrt(speed * speed + acceleration) + swings[at + 2] * speed);
    }
    return this.restingPace + fastest;
  }

  finishTick(ledger: Ledger): void {
    this.bodies.onLegEnd?.(this, TICK_SECONDS);
    this.leg.finishTick(ledger);
    this.freedoms = undefined;
  }

  saveLeg(): number[] {
    const { endSeconds, isStill, restingForces } = this.leg;
    return restingForces ? [endSeconds, RESTING, ...restingForces] : [endSeconds, isStill ? STILL : FREE];
  }

  resumeLeg([endSeconds, kind, ...forces]: readonly number[]): void {
    if (kind === STILL) this.leg.planStill(endSeconds);
    else this.leg.plan(endSeconds, kind === RESTING ? forces : undefined);
  }

  packFlight(out: Float64Array, at: number): void {
    this.leg.pack(out, at);
  }

  adoptFlight(flights: Float64Array, at: number): void {
    this.leg.adopt(TICK_SECONDS, flights, at, motion);
  }

  private noteSwings(): void {
    const { swings } = this;
    let at = 0;
    for (const { slot, isAngle, input, swingingForce, inertia, jointInertia, drag } of this.structure.coordinates) {
      if (!isAngle) continue;
      swings[at++] = slot;
      swings[at++] = (Math.abs(input) + swingingForce) / (inertia + jointInertia);
      swings[at++] = drag;
    }
  }

  private coordinateIn(slot: number): Coordinate {
    return this.structure.coordinates[this.bodies.coordinateIndex[slot]];
  }

  private owns(slot: number): boolean {
    return this.bodies.assemblyOf(slot) === this;
  }

  /** What the pushes do to one tree, by coordinate from its root on. */
  private respond(root: Coordinate, pushOn: (each: Coordinate) => number, push: Push): number[] {
    const changes = this.structure.coordinates.slice(root.index, root.end).map(pushOn);
    this.leg.massMatrix.respond(root, changes, (joint) => this.freedomOf(joint, push));
    return changes;
  }

  /** Of a joint that can stick. */
  private freedomOf({ index, slot, parent }: Coordinate, push: Push): number {
    if (push === 'force') return this.freedoms?.[index] ?? 1;
    const { velocity } = this.bodies;
    return push === 'remainder' && velocity[slot] === (parent ? velocity[parent.slot] : 0) ? 0 : 1;
  }
}
