import type { Columns } from '../columns.js';
import type { Energies, Ledger } from '../ledger.js';
import type { BySlot, Mechanism, Push, RestingLoad, SoloFlight, StepBounds, Sweep } from '../mechanism.js';
import { Motion } from '../motion.js';
import { kineticEnergy, potentialEnergy } from './energy.js';
import { fly, paceOf } from './flight.js';
import { bookFlight, cutStep, motionAt, planFreeStep, planStep, topAcceleration, topVelocity } from './steps.js';

const scratch = new Motion();

/** Every point mass that hangs alone from a fixed pivot. It answers for obstacles too, which never move. */
export class LonePendulums implements Mechanism {
  readonly isDriven = false;

  constructor(private readonly bodies: Columns) {}

  planFree(slot: number): void {
    planFreeStep(this.bodies, slot);
  }

  planResting(slot: number, endSeconds: number, load: RestingLoad): void {
    planStep(this.bodies, slot, this.bodies.freeDrive[slot] + load.accelerationOf(slot), endSeconds);
  }

  holdStill(slot: number, endSeconds: number, ledger: Ledger): void {
    const { bodies } = this;
    const { inertia, stiffness, sin, cos, velocity } = bodies;
    const potential = potentialEnergy(inertia[slot], stiffness[slot], sin[slot], cos[slot]);
    // As the difference of two totals, which rounds as the energy itself does.
    ledger.restingLoss += potential + kineticEnergy(inertia[slot], velocity[slot]) - potential;
    velocity[slot] = 0;
    planStep(bodies, slot, stiffness[slot] * sin[slot], endSeconds);
  }

  cut(slot: number, atSeconds: number, ledger: Ledger): void {
    cutStep(this.bodies, ledger, slot, atSeconds);
  }

  motionAt(slot: number, atSeconds: number, out: Motion): Motion {
    const { bodies } = this;
    out.pivotX = bodies.pivotX[slot];
    out.pivotY = bodies.pivotY[slot];
    out.pivotSpeedX = out.pivotSpeedY = 0;
    return motionAt(bodies, slot, atSeconds, out);
  }

  bound(slot: number, out: StepBounds): StepBounds {
    const { bodies } = this;
    out.velocity = topVelocity(bodies, slot);
    out.acceleration = topAcceleration(bodies, slot);
    out.pivotSpeed = out.pivotAcceleration = 0;
    out.stiffness = bodies.stiffness[slot];
    out.damping = bodies.damping[slot];
    return out;
  }

  sweep(slot: number, out: Sweep): Sweep {
    const { bodies } = this;
    const length = bodies.length[slot];
    const seconds = bodies.endSeconds[slot] - bodies.startSeconds[slot];
    const sin = bodies.sin[slot];
    const cos = bodies.cos[slot];
    const halfRunX = seconds > 0 ? 0.5 * length * (bodies.endSin[slot] - sin) : 0;
    const halfRunY = seconds > 0 ? 0.5 * length * (cos - bodies.endCos[slot]) : 0;
    // A path with acceleration at most A strays at most A·t²/8 from its chord.
    const stray = 0.125 * topAcceleration(bodies, slot) * seconds * seconds;
    out.strayCm = length * (stray < 2 ? stray : 2);
    out.x = bodies.pivotX[slot] + length * sin + halfRunX;
    out.y = bodies.pivotY[slot] - length * cos + halfRunY;
    out.halfWidth = Math.abs(halfRunX);
    out.halfHeight = Math.abs(halfRunY);
    return out;
  }

  addPivotLevers(): number {
    return 0;
  }

  applyInverseMass(slot: number, pushes: BySlot, _push: Push, out: BySlot): void {
    out.set(slot, this.bodies.inverseInertia[slot] * (pushes.get(slot) ?? 0));
  }

  kick(slot: number, changes: BySlot, scale: number): void {
    this.bodies.velocity[slot] += (changes.get(slot) ?? 0) * scale;
  }

  addEnergies(slot: number, atSeconds: number, out: Energies): void {
    const { bodies } = this;
    const { velocity, sin, cos } = motionAt(bodies, slot, atSeconds, scratch);
    out.kinetic += kineticEnergy(bodies.inertia[slot], velocity);
    out.potential += potentialEnergy(bodies.inertia[slot], bodies.stiffness[slot], sin, cos);
  }

  bookFlight(slot: number, atSeconds: number, ledger: Ledger): void {
    bookFlight(ledger, this.bodies, slot, motionAt(this.bodies, slot, atSeconds, scratch));
  }

  pace(slot: number, withinSeconds: number): number {
    const { velocity, stiffness, damping, freeDrive } = this.bodies;
    const topSpeed = Math.abs(velocity[slot]) + Math.abs(freeDrive[slot]) * withinSeconds;
    return paceOf(topSpeed, stiffness[slot], damping[slot], freeDrive[slot]);
  }

  soloFlight(slot: number): SoloFlight {
    const { stiffness, damping, freeDrive } = this.bodies;
    return new LoneFlight(stiffness[slot], damping[slot], freeDrive[slot]);
  }
}

class LoneFlight implements SoloFlight {
  constructor(
    private readonly stiffness: number,
    private readonly damping: number,
    private readonly drive: number,
  ) {}

  get frequency(): number {
    return Math.sqrt(this.stiffness);
  }

  fly(motion: Motion, seconds: number): void {
    fly(motion, this.stiffness, this.damping, this.drive, seconds);
  }
}
