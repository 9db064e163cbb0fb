import { MECHANISM_NUMBERS, SIMPLE_NUMBERS } from '../../model/pendulum-fields.js';
import type { PendulumState } from '../../model/state-types.js';
import { bobAt } from '../../basics/physics/vector.js';
import type { Bodies } from './bodies.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { nested } from '../../model/part-fields.js';

const BLANK = Object.fromEntries(
  ['id', ...SIMPLE_NUMBERS, 'x', 'y'].map((name) => [name, NaN]),
) as unknown as PendulumState;
const motion = new Motion();

/** As users see it at that moment. Its pivot is as given, and its `x` and `y` are where the bob is. */
export function pendulumStateAt(bodies: Bodies, slot: number, atSeconds: number): PendulumState {
  const state = { ...BLANK };
  for (const field of SIMPLE_NUMBERS) state[field] = bodies.given[field][slot];
  const { x, y } = bobAt(bodies.motionAt(slot, atSeconds, motion), state.length);
  state.id = bodies.rank[slot];
  // Adding 0 turns −0 into 0.
  state.angle = motion.angle + 0;
  state.angularVelocity = motion.velocity + 0;
  state.x = x;
  state.y = y;
  for (const field of MECHANISM_NUMBERS) if (bodies.given[field][slot] !== 0) state[field] = bodies.given[field][slot];
  const numbers = bodies.partFieldsIn(slot);
  if (numbers) {
    const assembly = bodies.assemblyOf(slot);
    const wraps = assembly?.wrapsAt(slot, atSeconds) ?? [];
    Object.assign(state, nested(numbers), assembly?.readingsAt(slot, atSeconds), wraps.length > 0 && { wraps });
  }
  return bodies.mounts.size === 0 ? state : Object.assign(state, bodies.mounts.get(slot));
}
