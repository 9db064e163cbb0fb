// What a controller gives carts at a step.
import { badInput, PendulumError } from '../model/errors.js';
import { misfitOf } from '../model/linkage/own-problems.js';
import type { Cart } from '../model/scenario.js';
import { cartIn } from './world-parts.js';
import type { World } from './world.js';

const INPUTS = ['force', 'acceleration', 'velocity'] as const;

export interface CartInput extends Partial<Pick<Cart, (typeof INPUTS)[number]>> {
  cart: string;
}

export function checkCartInputs(world: World, inputs: readonly CartInput[]): void {
  inputs.forEach((input, index) => {
    const path = `carts[${index}]`;
    const cart = cartIn(world, input.cart);
    if (!cart) {
      const message = `${path}.cart is ${JSON.stringify(input.cart)}; it must be the id of a cart in the simulation`;
      throw new PendulumError('NOT_FOUND', message);
    }
    const given = INPUTS.filter((field) => input[field] !== undefined);
    if (given.length === 0) throw badInput(`${path} changes nothing; it must have one of ${INPUTS.join(', ')}`);
    for (const field of given) {
      const misfit = misfitOf(field, cart);
      if (misfit) throw badInput(`${path}.${field} is ${String(input[field])}, but ${misfit}`);
    }
  });
}
