import { kineticEnergy, potentialEnergy } from './simple/energy.js';
import type { Motion } from './simple/motion.js';
import type { Bodies } from './bodies.js';

/** The energy that has come and gone, in kg·cm²/s². Each term is booked from its own cause, never as a remainder. */
export class Ledger {
  initial = 0;
  torqueWork = 0;
  eventWork = 0;
  dampingLoss = 0;
  impactLoss = 0;
  restingLoss = 0;
  correction = 0;
}

/** Books a body's flight from the start of its step to `reached`. */
export function bookFlight(ledger: Ledger, bodies: Bodies, slot: number, reached: Motion): void {
  const inertia = bodies.inertia[slot];
  const turned = reached.angle - bodies.angle[slot];
  ledger.torqueWork += inertia * bodies.freeDrive[slot] * turned;
  ledger.restingLoss -= inertia * (bodies.drive[slot] - bodies.freeDrive[slot]) * turned;
  ledger.dampingLoss += inertia * bodies.damping[slot] * reached.squares;
}

/** At the start of the body's step. */
export function energyOf(bodies: Bodies, slot: number): number {
  const inertia = bodies.inertia[slot];
  const potential = potentialEnergy(inertia, bodies.stiffness[slot], bodies.sin[slot], bodies.cos[slot]);
  return potential + kineticEnergy(inertia, bodies.velocity[slot]);
}
