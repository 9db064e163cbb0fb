// Any mechanism of links, carts and springs, as the pipeline and the cluster see it. Its whole state is its coordinates
// and their speeds: which joints stick, and whether a servo is halted, follow from those.
import { TICK_SECONDS } from '../../model/time.js';
import { keyOfPart, type Bodies } from '../bodies.js';
import { Energies, type Ledger } from '../ledger.js';
import { StepBounds, type Assembly, type BySlot, type Part, type Push } from '../mechanism.js';
import type { Drift, RestingLoad, Sweep } from '../mechanism.js';
import { Motion } from '../motion.js';
import { crushError } from './flight/failures.js';
import { AT_STOP_CM, isHalted } from './flight/flight.js';
import { Step } from './flight/step.js';
import { Kinematics } from './kinematics.js';
import { factorise, solve } from './mass-matrix.js';
import { scratch } from './scratch.js';
import { atJoint } from './series/sticking.js';
import { Structure, type Coordinate } from './structure.js';

/** Even a stuck joint seems to give this much, so that the resting solver can find the force that breaks it loose. */
const LEAST_FREEDOM = 1e-3;
/** The kinds of step, in a snapshot. */
const [FREE, RESTING, STILL] = [0, 1, 2];

const motion = new Motion();
const bounds = new StepBounds();

export class GeneralAssembly implements Assembly {
  readonly isDriven: boolean;
  readonly canStick: boolean;
  private readonly structure: Structure;
  private readonly step: Step;
  private readonly kinematics: Kinematics;
  /** By coordinate: how much of its free response to a force each joint showed in the last resting plan. */
  private freedoms: readonly number[] | undefined;

  constructor(
    private readonly bodies: Bodies,
    readonly slots: readonly number[],
    private readonly partsAsBuilt: readonly Part[],
  ) {
    this.structure = new Structure(bodies, slots, partsAsBuilt);
    this.step = new Step(bodies, this.structure);
    this.kinematics = new Kinematics(bodies, this.structure, this.step);
    this.isDriven = this.structure.hasServo;
    this.canStick = this.structure.hasFriction;
  }

  get parts(): readonly Part[] {
    return this.partsAsBuilt.map((part) => this.bodies.parts.get(keyOfPart(part)) ?? part);
  }

  get flightSize(): number {
    return this.step.packedSize;
  }

  setInput(slot: number, input: number): void {
    this.structure.setInput(this.coordinateIn(slot), input);
    this.step.heedForces();
  }

  planFree(): void {
    this.step.plan(TICK_SECONDS, undefined);
  }

  planResting(_slot: number, endSeconds: number, load: RestingLoad): void {
    const { coordinates, hasFriction } = this.structure;
    const forces = coordinates.map(({ slot, isServo }) => (isServo ? 0 : load.forceOn(slot)));
    this.step.plan(endSeconds, forces);
    if (!hasFriction) return;
    // A force moves a joint by the square of the time for which it slips.
    this.freedoms = coordinates.map(({ index, friction }) => {
      const share = friction > 0 ? scratch.slipSeconds[index] / (endSeconds - this.step.startSeconds) : 1;
      return Math.min(1, Math.max(LEAST_FREEDOM, share * share));
    });
  }

  holdStill(_slot: number, endSeconds: number, ledger: Ledger): void {
    const { bodies, step } = this;
    const energies = new Energies();
    for (const slot of this.slots) this.requireStillServoAbove(slot);
    this.kinematics.addEnergies(step.startSeconds, energies);
    ledger.restingLoss += energies.kinetic;
    for (const slot of this.slots) bodies.velocity[slot] = 0;
    step.planStill(endSeconds);
  }

  requireStillServoAbove(slot: number): void {
    const { root } = this.coordinateIn(slot);
    if (!root.isServo) return;
    this.step.poseAtStart(root.index, root.index + 1);
    if (this.bodies.velocity[root.slot] !== 0 || root.hertz !== 0 || (root.acceleration !== 0 && !isHalted(root)))
      throw crushError(this.bodies, root);
  }

  cut(_slot: number, atSeconds: number, ledger: Ledger): void {
    this.bodies.onStepEnd?.(this, atSeconds);
    this.step.cut(atSeconds, ledger);
    this.freedoms = undefined;
  }

  motionAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.kinematics.motionAt(this.coordinateIn(slot), atSeconds, out);
  }

  bound(slot: number, out: StepBounds): StepBounds {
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
    for (const slot of pushes.keys()) if (this.owns(slot)) roots.add(this.coordinateIn(slot).root);
    for (const root of roots) {
      this.respond(root, ({ slot }) => pushes.get(slot) ?? 0, push);
      for (let index = root.isServo ? root.index + 1 : root.index; index < root.end; index++)
        out.set(coordinates[index].slot, scratch.solution[index]);
    }
  }

  kick(_slot: number, changes: BySlot, scale: number, ledger: Ledger): void {
    const { velocity, sin, cos } = this.bodies;
    for (const [slot, change] of changes) {
      if (!this.owns(slot)) continue;
      const { root, moment } = this.coordinateIn(slot);
      velocity[slot] += change * scale;
      if (!root.isServo) continue;
      const { pivotSpeedX, pivotSpeedY } = this.kinematics.tipAt(root, this.step.startSeconds, motion);
      ledger.servoWork += moment * change * scale * (pivotSpeedX * cos[slot] + pivotSpeedY * sin[slot]);
    }
  }

  jolt(slot: number, velocity: number, ledger: Ledger): void {
    const { bodies, kinematics, step } = this;
    const servo = this.coordinateIn(slot);
    const change = velocity - bodies.velocity[slot];
    const { pivotSpeedX, pivotSpeedY } = kinematics.tipAt(servo, step.startSeconds, motion);
    this.respond(servo, ({ index, moment }) => -moment * scratch.cos[index] * change, 'impulse');
    let impulseX = servo.mass * change;
    let impulseY = 0;
    for (const link of this.structure.coordinates.slice(servo.index + 1, servo.end)) {
      const gain = scratch.solution[link.index];
      bodies.velocity[link.slot] += gain;
      impulseX += link.moment * gain * bodies.cos[link.slot];
      impulseY += link.moment * gain * bodies.sin[link.slot];
    }
    bodies.velocity[slot] = velocity;
    ledger.servoWork += impulseX * (pivotSpeedX + change / 2) + impulseY * pivotSpeedY;
  }

  haltAtStop(slot: number, way: number, ledger: Ledger): boolean {
    const { bodies } = this;
    const { isServo, acceleration, minPosition, maxPosition } = this.coordinateIn(slot);
    if (!isServo || (way * bodies.velocity[slot] <= 0 && way * acceleration <= 0)) return false;
    const stop = way > 0 ? maxPosition : minPosition;
    if (Math.abs(bodies.angle[slot] - stop) <= AT_STOP_CM) bodies.setAngle(slot, stop);
    this.jolt(slot, 0, ledger);
    return true;
  }

  drifts(): Drift[] {
    const { velocity, cos } = this.bodies;
    const { coordinates } = this.structure;
    return coordinates
      .filter(({ slot, isCart, isServo }) => isCart && !isServo && velocity[slot] !== 0)
      .map(({ slot: carriage, index, end, mass }) => {
        const links = coordinates.slice(index + 1, end);
        const ofLinks = links.reduce((sum, { slot, moment }) => sum + moment * velocity[slot] * cos[slot], 0);
        return { carriage, mass, velocity: velocity[carriage] + ofLinks / mass };
      });
  }

  addEnergies(_slot: number, atSeconds: number, out: Energies): void {
    this.kinematics.addEnergies(atSeconds, out);
  }

  bookFlight(_slot: number, atSeconds: number, ledger: Ledger): void {
    this.step.book(atSeconds, ledger);
  }

  pace(_slot: number, withinSeconds: number): number {
    const { velocity } = this.bodies;
    let fastest = 0;
    for (const { slot, isCart, force, drive, inertia, ownInertia, drag } of this.structure.coordinates) {
      if (isCart) continue;
      const acceleration = (Math.abs(force) + Math.abs(drive)) / inertia;
      const speed = Math.abs(velocity[slot]) + acceleration * withinSeconds;
      fastest = Math.max(fastest, Math.sqrt(speed * speed + acceleration) + (drag / ownInertia) * speed);
    }
    return this.structure.pace + fastest;
  }

  finishTick(ledger: Ledger): void {
    this.bodies.onStepEnd?.(this, TICK_SECONDS);
    this.step.finishTick(ledger);
    this.freedoms = undefined;
  }

  saveStep(): number[] {
    const { endSeconds, isStill, restingForces } = this.step;
    return restingForces ? [endSeconds, RESTING, ...restingForces] : [endSeconds, isStill ? STILL : FREE];
  }

  resumeStep([endSeconds, kind, ...forces]: readonly number[]): void {
    if (kind === STILL) this.step.planStill(endSeconds);
    else this.step.plan(endSeconds, kind === RESTING ? forces : undefined);
  }

  packFlight(out: Float64Array, at: number): void {
    this.step.pack(out, at);
  }

  adoptFlight(flights: Float64Array, at: number): void {
    this.step.adopt(TICK_SECONDS, flights, at, motion);
  }

  private coordinateIn(slot: number): Coordinate {
    return this.structure.coordinates[this.bodies.coordinateIndex[slot]];
  }

  private owns(slot: number): boolean {
    return this.bodies.assemblyOf(slot) === this;
  }

  /** Leaves in the scratch's solution what the pushes do to one tree, at the start of the step. */
  private respond(root: Coordinate, pushOn: (each: Coordinate) => number, push: Push): void {
    const { coordinates } = this.structure;
    this.step.poseAtStart(root.index, root.end);
    for (let index = root.index; index < root.end; index++) {
      scratch.freedom[index] = this.freedomOf(coordinates[index], push);
      scratch.residual[index] = pushOn(coordinates[index]);
    }
    factorise(coordinates, root.index, root.end);
    solve(coordinates, root.index, root.end);
  }

  /** In the scratch's pose. */
  private freedomOf(joint: Coordinate, push: Push): number {
    if (joint.isServo) return 0;
    if (push === 'force') return this.freedoms?.[joint.index] ?? 1;
    return push === 'remainder' && joint.friction > 0 && atJoint(scratch.velocity, joint) === 0 ? 0 : 1;
  }
}
