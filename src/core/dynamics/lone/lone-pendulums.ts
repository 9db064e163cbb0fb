import { spend } from '../../basics/work-budget.js';
import type { Columns } from '../bodies/body-number-columns.js';
import type { Energies, Ledger } from '../../basics/physics/energy-ledger.js';
import type { BySlot } from '../sparse-vector.js';
import type { Mechanism, Push, RestingLoad, LegBounds } from '../mechanism.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { paceOf, topAccelerationOf, topVelocityOf } from './speed-bounds.js';
import { kineticEnergy, potentialEnergy } from '../../basics/physics/energy-formulas.js';
import { bookFlight, cutLeg, motionAt, planFreeLegs, planLeg, readLane } from './legs.js';

const scratch = new Motion();

/** Every point mass that hangs alone from a fixed pivot. It answers for obstacles too, which never move. */
export class LonePendulums implements Mechanism {
  readonly isDriven = false;

  constructor(private readonly bodies: Columns) {}

  planFree(slot: number): void {
    planFreeLegs(this.bodies, slot);
  }

  planResting(slot: number, endSeconds: number, load: RestingLoad): void {
    planLeg(this.bodies, slot, this.bodies.freeDrive[slot] + load.accelerationOf(slot), endSeconds);
  }

  holdStill(slot: number, endSeconds: number, ledger: Ledger): void {
    const { bodies } = this;
    const { pivotInertia, stiffness, sin, cos, velocity } = bodies;
    const potential = potentialEnergy(pivotInertia[slot], stiffness[slot], sin[slot], cos[slot]);
    // As the difference of two totals, which rounds as the energy itself does.
    ledger.restingLoss += potential + kineticEnergy(pivotInertia[slot], velocity[slot]) - potential;
    velocity[slot] = 0;
    planLeg(bodies, slot, stiffness[slot] * sin[slot], endSeconds);
  }

  cut(slot: number, atSeconds: number, ledger: Ledger): void {
    cutLeg(this.bodies, ledger, slot, atSeconds);
  }

  motionAt(slot: number, atSeconds: number, out: Motion): Motion {
    return this.withPivot(slot, motionAt(this.bodies, slot, atSeconds, out));
  }

  /** Two in the time of one. */
  motionsAt(a: number, b: number, atSeconds: number, outA: Motion, outB: Motion): void {
    spend(this.bodies.kernel.lookAtPair(a, b, atSeconds));
    this.withPivot(a, readLane(0, outA));
    this.withPivot(b, readLane(1, outB));
  }

  bound(slot: number, out: LegBounds): LegBounds {
    const { velocity, stiffness, damping, drive, startSeconds, endSeconds } = this.bodies;
    out.stiffness = stiffness[slot];
    out.damping = damping[slot];
    out.velocity = topVelocityOf(velocity[slot], out.stiffness, drive[slot], endSeconds[slot] - startSeconds[slot]);
    out.acceleration = out.ownAcceleration = topAccelerationOf(out.velocity, out.stiffness, out.damping, drive[slot]);
    out.pivotSpeed = out.pivotAcceleration = 0;
    return out;
  }

  addPivotLevers(): number {
    return 0;
  }

  applyInverseMass(slot: number, pushes: BySlot, _push: Push, out: BySlot): void {
    out.append(slot, this.bodies.inverseInertia[slot] * pushes.get(slot));
  }

  kick(slot: number, changes: BySlot, scale: number): void {
    this.bodies.velocity[slot] += changes.get(slot) * scale;
  }

  mayLoseEnergy(slot: number): boolean {
    return this.bodies.damping[slot] > 0;
  }

  addEnergies(slot: number, atSeconds: number, out: Energies): void {
    const { bodies } = this;
    const { velocity, sin, cos } = motionAt(bodies, slot, atSeconds, scratch);
    out.kinetic += kineticEnergy(bodies.pivotInertia[slot], velocity);
    out.potential += potentialEnergy(bodies.pivotInertia[slot], bodies.stiffness[slot], sin, cos);
  }

  bookFlight(slot: number, atSeconds: number, ledger: Ledger): void {
    bookFlight(this.bodies, ledger, slot, atSeconds);
  }

  pace(slot: number, withinSeconds: number): number {
    const { velocity, stiffness, damping, freeDrive } = this.bodies;
    const topSpeed = Math.abs(velocity[slot]) + Math.abs(freeDrive[slot]) * withinSeconds;
    return paceOf(topSpeed, stiffness[slot], damping[slot], freeDrive[slot]);
  }

  private withPivot(slot: number, out: Motion): Motion {
    out.pivotX = this.bodies.pivotX[slot];
    out.pivotY = this.bodies.pivotY[slot];
    out.pivotSpeedX = out.pivotSpeedY = 0;
    return out;
  }
}
