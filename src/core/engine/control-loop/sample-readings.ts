// The bodies as a controller is given them: by their sensors, or else as they are now.
import { Motion } from '../../basics/physics/body-motion.js';
import type { CartReading, PendulumReading } from '../../model/control-loop-types.js';
import { slotOfBody } from '../find-in-world.js';
import { cartStatesOf } from '../report-world-state.js';
import { readingsWithoutTension } from '../reports/pendulum-readings.js';
import type { World } from '../world.js';
import type { Sensors } from './sensors.js';

const motion = new Motion();

export function pendulumReadingsOf(world: World, sensors: Sensors): PendulumReading[] {
  const { bodies, atSeconds } = world;
  return Array.from(bodies.pendulumSlots, (slot) => {
    const id = bodies.rank[slot];
    const measured = sensors.measurementOf(id);
    if (!measured) bodies.motionAt(slot, atSeconds, motion);
    // Adding 0 turns −0 into 0, so that JSON and protobuf carry the same bits.
    const reading = measured
      ? { id, angle: measured.value, angularVelocity: measured.rate }
      : { id, angle: motion.angle + 0, angularVelocity: motion.velocity + 0 };
    return Object.assign(reading, readingsWithoutTension(world, slot));
  });
}

export function cartReadingsOf(world: World, sensors: Sensors): CartReading[] {
  const { bodies } = world;
  return cartStatesOf(world).map((cart) => {
    const measured = sensors.measurementOf(cart.id);
    if (!measured) return cart;
    const { value, rate } = measured;
    if (cart.angle === undefined) return { ...cart, position: value, velocity: rate };
    const armCm = bodies.length[slotOfBody(bodies, cart.id)];
    return { ...cart, position: armCm * value, velocity: armCm * rate, angle: value, angularVelocity: rate };
  });
}
