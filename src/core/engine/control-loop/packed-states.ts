// The bodies' coordinates and rates as arrays, laid out as in StepPackedResponse.
import { Motion } from '../../basics/physics/body-motion.js';
import { bytesOf } from '../../basics/containers/packed-doubles.js';
import { idOfBody } from '../find-in-world.js';
import type { World } from '../world.js';
import type { Sensors } from './sensors.js';

export interface PackedStates {
  pendulums: Uint8Array;
  carts: Uint8Array;
  measuredPendulums?: Uint8Array;
  measuredCarts?: Uint8Array;
}

const motion = new Motion();

export function packedStatesOf(world: World, sensors: Sensors): PackedStates {
  const { bodies, atSeconds } = world;
  world.glimpseAll();
  const packed = (slots: readonly number[], isMeasured: boolean): Uint8Array => {
    const doubles = new Float64Array(2 * slots.length);
    for (let index = 0; index < slots.length; index++) {
      const measured = isMeasured ? sensors.measurementOf(idOfBody(bodies, slots[index])) : undefined;
      if (!measured) bodies.coordinateAt(slots[index], atSeconds, motion);
      // Adding 0 turns −0 into 0, as a state does.
      doubles[2 * index] = (measured ? measured.value : motion.angle) + 0;
      doubles[2 * index + 1] = (measured ? measured.rate : motion.velocity) + 0;
    }
    return bytesOf(doubles);
  };
  const { pendulumSlots, carriageSlots } = bodies;
  return {
    pendulums: packed(pendulumSlots, false),
    carts: packed(carriageSlots, false),
    ...(sensors.count > 0 && {
      measuredPendulums: packed(pendulumSlots, true),
      measuredCarts: packed(carriageSlots, true),
    }),
  };
}
