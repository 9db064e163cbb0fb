// An assembly's state as one list of doubles: each coordinate and its rate, and then its parts' own states.
import { Motion } from '../../basics/physics/body-motion.js';
import type { Bodies } from '../bodies/bodies.js';
import type { Assembly } from '../mechanism.js';

const motion = new Motion();

export function stateAt(assembly: Assembly, atSeconds: number): number[] {
  const state: number[] = [];
  for (const slot of assembly.slots) state.push(assembly.motionAt(slot, atSeconds, motion).angle, motion.velocity);
  for (let place = 0; place < assembly.ownStates.length; place++) state.push(assembly.ownStateAt(place, atSeconds));
  return state;
}

/** At that end of its leg. */
export function stateOf(bodies: Bodies, assembly: Assembly, stage: 'start' | 'end', out: number[] = []): number[] {
  const angle = stage === 'start' ? bodies.angle : bodies.endAngle;
  const velocity = stage === 'start' ? bodies.velocity : bodies.endVelocity;
  let at = 0;
  for (const slot of assembly.slots) {
    out[at++] = angle[slot];
    out[at++] = velocity[slot];
  }
  for (const cell of assembly.ownStates) out[at++] = cell[stage];
  return out;
}

/** On a leg of no length. */
export function setState(bodies: Bodies, assembly: Assembly, state: readonly number[]): void {
  let at = 0;
  for (const slot of assembly.slots) {
    bodies.setAngle(slot, state[at++]);
    bodies.velocity[slot] = state[at++];
  }
  for (const cell of assembly.ownStates) cell.start = state[at++];
}

export function startsFrom(bodies: Bodies, assembly: Assembly, state: readonly number[]): boolean {
  const { angle, velocity } = bodies;
  let at = 0;
  for (const slot of assembly.slots) if (angle[slot] !== state[at++] || velocity[slot] !== state[at++]) return false;
  for (const cell of assembly.ownStates) if (cell.start !== state[at++]) return false;
  return true;
}
