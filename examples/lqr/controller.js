// The control law, which knows nothing of how samples and commands travel.
import { GAINS } from './gains.js';

const CM_PER_M = 100;
const MOST_FORCE_N = 20;
/** A master that is restarted in real time goes back by up to a second. */
const KEPT_SAMPLES = 500;

/**
 * Its only memory is its own commands, by sample. So a sample that is sent again gets the same answer, and time may go
 * back, as after a restart of the master or for another run.
 */
export function createController() {
  const forces = new Map();
  return ({ sample, pendulums: [pole], carts: [cart] }) => {
    const waiting = [sample - 2, sample - 1].map((earlier) => forces.get(earlier) ?? 0);
    const lean = [Math.PI - pole.angle, -pole.angularVelocity];
    const state = [cart.position / CM_PER_M, cart.velocity / CM_PER_M, ...lean, ...waiting];
    const wanted = -GAINS.reduce((sum, gain, index) => sum + gain * state[index], 0);
    // Clipped as the actuator would, so that it remembers what really acts.
    const force = Math.max(-MOST_FORCE_N, Math.min(MOST_FORCE_N, wanted));
    forces.set(sample, force);
    forces.delete(sample - KEPT_SAMPLES);
    return { sample, carts: [{ cart: cart.id, force }] };
  };
}
