// Which inputs a body takes, and how each is given to it.
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { FormulaInput } from '../../formula/expression.js';
import {
  CART_INPUTS,
  PENDULUM_INPUTS,
  type CartInput,
  type InputName,
  type Inputs,
  type TorqueInput,
} from '../../model/control-loop-types.js';
import { present } from '../../basics/without-undefined.js';
import { act } from '../event-actions.js';
import { idOfBody, isServoIn, slotOfBody } from '../find-in-world.js';
import type { World } from '../world.js';

export const hasMotor = (bodies: Bodies, slot: number): boolean => bodies.mainInputOf(slot) === 'voltage';

/** What moves a cart, besides any motor. */
function driveOfCart(bodies: Bodies, slot: number): FormulaInput & InputName {
  if (bodies.isArm(slot)) return isServoIn(bodies, slot) ? 'angularAcceleration' : 'torque';
  return isServoIn(bodies, slot) ? 'acceleration' : 'force';
}

export const namesInTorqueInput = (input: TorqueInput) => PENDULUM_INPUTS.filter((name) => input[name] !== undefined);
export const namesInCartInput = (input: CartInput) => CART_INPUTS.filter((name) => input[name] !== undefined);

export function namedMainInputs(bodies: Bodies, ofPendulums: Float64Array, ofCarts: Float64Array): Inputs {
  const { pendulumSlots, carriageSlots, rank } = bodies;
  const inputs: Inputs = { torques: [], carts: [] };
  ofPendulums.forEach((input, index) => {
    const slot = pendulumSlots[index];
    const pendulum = rank[slot];
    inputs.torques.push(hasMotor(bodies, slot) ? { pendulum, voltage: input } : { pendulum, torque: input });
  });
  ofCarts.forEach((input, index) => {
    const slot = carriageSlots[index];
    inputs.carts.push({ cart: String(idOfBody(bodies, slot)), [bodies.mainInputOf(slot)]: input });
  });
  return inputs;
}

/** Or changes nothing, and returns why: the pendulum may have lost its motor since the command was checked. */
export function givePendulum(world: World, input: TorqueInput): string | undefined {
  const { torque, voltage, hoistSpeed, hoistAcceleration } = input;
  const slot = slotOfBody(world.bodies, input.pendulum);
  const lacksPart =
    (voltage !== undefined && !hasMotor(world.bodies, slot)) ||
    (hoistAcceleration !== undefined && world.bodies.given.rodMass[slot] !== 0);
  if (hoistSpeed !== undefined || lacksPart) return act(world, { set: present(input) });
  if (hoistAcceleration !== undefined) world.setInput(slot, hoistAcceleration, 'hoistAcceleration');
  if (torque !== undefined) world.setInput(slot, torque, 'torque');
  if (voltage !== undefined) world.setInput(slot, voltage, 'voltage');
  return undefined;
}

/** The same for a cart, which may have gained a mass. */
export function giveCart(world: World, input: CartInput): string | undefined {
  const { bodies } = world;
  const slot = slotOfBody(bodies, input.cart);
  const names = namesInCartInput(input);
  const held = [driveOfCart(bodies, slot), bodies.mainInputOf(slot)].find((name) => name === names[0]);
  if (names.length > 1 || !held) return act(world, { setCart: present(input) });
  world.setInput(slot, input[names[0]] ?? 0, held);
  return undefined;
}
