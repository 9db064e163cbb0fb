// A step's inputs and resets as arrays, in which a body is known by its place among the pendulums or among the carts.
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { tooFastWith } from '../../dynamics/lone/refuse-too-fast.js';
import { CART_FIELDS } from '../../model/cart-fields.js';
import { badInput, PendulumError } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';
import { describeBody, type CartInput, type TorqueInput } from '../../model/control-loop-types.js';
import { DOUBLES_PER_RESET, doublesIn } from '../../basics/containers/packed-doubles.js';
import { PENDULUM_FIELDS } from '../../model/pendulum-fields.js';
import type { RunWarning } from '../reports/run-warnings.js';
import { idOfBody, isServoIn } from '../find-in-world.js';
import type { Placing, World } from '../world.js';
import { clipped } from './actuators.js';
import { checkRoomForCommands } from './command-checks.js';
import type { ControlLoop } from './control-loop.js';

/** Each is doubles in base64, laid out as in StepPackedRequest. */
export interface PackedInputs {
  torques?: string;
  cartInputs?: string;
  pendulumResets?: string;
  cartResets?: string;
}

interface Quantity {
  label: string;
  unit: string;
  range: readonly [number, number];
}

const RESET_KINDS = [
  {
    field: 'pendulumResets',
    noun: 'pendulum',
    slotsIn: (bodies: Bodies) => bodies.pendulumSlots,
    quantities: [PENDULUM_FIELDS.angle, PENDULUM_FIELDS.angularVelocity],
  },
  {
    field: 'cartResets',
    noun: 'cart',
    slotsIn: (bodies: Bodies) => bodies.carriageSlots,
    quantities: [CART_FIELDS.position, CART_FIELDS.velocity],
  },
] as const;

const motion = new Motion();

/** Throws if they are to be refused. Changes nothing. */
export function checkPacked({ bodies, atSeconds }: World, loop: ControlLoop, packed: PackedInputs): void {
  const { pendulumSlots, carriageSlots } = bodies;
  const bodyCount = pendulumSlots.length + carriageSlots.length;
  if (bodyCount > LIMITS.packedBodies) {
    const message = `there are ${bodyCount} pendulums and carts; a packed step takes at most ${LIMITS.packedBodies}`;
    throw new PendulumError('RESOURCE_EXHAUSTED', message);
  }
  const resetVelocities = checkResets(bodies, packed);
  const torques = oneForEach('torques', packed.torques, pendulumSlots.length, 'pendulum');
  for (let index = 0; index < torques.length; index++) {
    const slot = pendulumSlots[index];
    checkRange(bodies, slot, 'torques', index, torques[index], PENDULUM_FIELDS.torque);
    const velocity = resetVelocities.get(slot) ?? bodies.motionAt(slot, atSeconds, motion).velocity;
    const torque = clipped(torques[index], loop.actuators.actuatorOf(bodies.rank[slot]));
    const problem = tooFastWith(bodies, slot, velocity, torque);
    if (problem) throw badInput(`torques[${index}]: ${problem}`);
  }
  const cartInputs = oneForEach('cartInputs', packed.cartInputs, carriageSlots.length, 'cart');
  for (let index = 0; index < cartInputs.length; index++) {
    const slot = carriageSlots[index];
    const quantity = isServoIn(bodies, slot) ? CART_FIELDS.acceleration : CART_FIELDS.force;
    checkRange(bodies, slot, 'cartInputs', index, cartInputs[index], quantity);
  }
  checkRoomForCommands(loop);
}

export function givePacked({ bodies }: World, loop: ControlLoop, packed: PackedInputs): RunWarning[] {
  const placings: Placing[] = [];
  for (const { field, slotsIn } of RESET_KINDS) {
    const [doubles, slots] = [doublesIn(packed[field]), slotsIn(bodies)];
    for (let at = 0; at < doubles.length; at += DOUBLES_PER_RESET)
      placings.push({ slot: slots[doubles[at]], position: doubles[at + 1], velocity: doubles[at + 2] });
  }
  if (placings.length > 0) loop.restart(placings);

  const { pendulumSlots, carriageSlots, rank } = bodies;
  const torques: TorqueInput[] = [];
  const carts: CartInput[] = [];
  doublesIn(packed.torques).forEach((torque, index) => torques.push({ pendulum: rank[pendulumSlots[index]], torque }));
  doublesIn(packed.cartInputs).forEach((input, index) => {
    const slot = carriageSlots[index];
    const cart = String(idOfBody(bodies, slot));
    carts.push(isServoIn(bodies, slot) ? { cart, acceleration: input } : { cart, force: input });
  });
  return torques.length + carts.length > 0 ? loop.give({ torques, carts }) : [];
}

function oneForEach(field: string, base64: string | undefined, count: number, noun: string): Float64Array {
  const doubles = doublesIn(base64);
  if (doubles.length === 0 || doubles.length === count) return doubles;
  throw badInput(`${field} has ${doubles.length} doubles; it must have ${count}, one for each ${noun}, or none`);
}

function checkRange(bodies: Bodies, slot: number, field: string, at: number, value: number, quantity: Quantity): void {
  const { range } = quantity;
  if (value >= range[0] && value <= range[1]) return;
  const meaning = `the ${quantity.label.toLowerCase()} of ${describeBody(idOfBody(bodies, slot))}`;
  const allowed = `a number from ${range[0]} to ${range[1]} ${quantity.unit}`;
  throw badInput(`${field}[${at}], ${meaning}, is ${value}; it must be ${allowed}`);
}

/** Returns the new velocities, by slot. */
function checkResets(bodies: Bodies, packed: PackedInputs): Map<number, number> {
  const velocities = new Map<number, number>();
  for (const { field, noun, slotsIn, quantities } of RESET_KINDS) {
    const [doubles, slots] = [doublesIn(packed[field]), slotsIn(bodies)];
    for (let at = 0; at < doubles.length; at += DOUBLES_PER_RESET) {
      const [index, position, velocity] = [doubles[at], doubles[at + 1], doubles[at + 2]];
      if (!(Number.isInteger(index) && index >= 0 && index < slots.length)) {
        const allowed = `the index of one of the simulation's ${slots.length} ${noun}s, counted from 0`;
        throw new PendulumError('NOT_FOUND', `${field}[${at}] is ${index}; it must be ${allowed}`);
      }
      const slot = slots[index];
      if (velocities.has(slot)) throw badInput(`${field}[${at}] is ${index} again; a ${noun} may be reset only once`);
      velocities.set(slot, velocity);
      const stops = bodies.rails.get(slot)?.stops;
      checkRange(bodies, slot, field, at + 1, position, quantities[0]);
      if (stops) {
        const range = [bodies.pivotX[stops[0]], bodies.pivotX[stops[1]]] as const;
        checkRange(bodies, slot, field, at + 1, position, { ...quantities[0], range });
      }
      checkRange(bodies, slot, field, at + 2, velocity, quantities[1]);
      const problem = stops ? undefined : tooFastWith(bodies, slot, velocity, 0);
      if (problem) throw badInput(`${field}[${at + 2}]: ${problem}`);
    }
  }
  return velocities;
}
