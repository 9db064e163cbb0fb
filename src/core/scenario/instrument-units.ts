// A file may write an instrument's numbers, and a cart's friction, in the units of any body. Only the body says which of them make sense.
import { isArm } from '../model/cart-fields.js';
import type { WrittenUnits } from './expect/verdict.js';
import type { CartInput, PendulumInput, ScenarioFields } from './schema.js';
import { isSpellingOf, type Unit } from './units.js';

interface Demand {
  units: Unit[];
  reason: string;
}

const OF_A_MOTOR: Demand = { units: ['V'], reason: "the actuator of a body with a motor limits that motor's voltage" };
const OF_A_PENDULUM: Demand = { units: ['N·m', 'm/s²', 'cm/s'], reason: 'the pendulum has no motor' };
const OF_AN_ARM: Demand = { units: ['N·m', 'rad/s²', 'rad/s'], reason: 'it is an arm with no motor' };
const OF_A_CART: Demand = { units: ['N', 'm/s²', 'cm/s'], reason: 'it is a cart on a rail, with no motor' };

/** Each message begins with the path of its field. */
export function instrumentUnitErrors(
  { defaults = {}, pendulums = [], carts = [], events = [] }: ScenarioFields,
  written: WrittenUnits,
): string[] {
  const errors = new Set<string>();
  const demand = (path: string, { units, reason }: Demand): void => {
    const spelling = written.get(path)?.spelling;
    if (spelling !== undefined && !units.some((unit) => isSpellingOf(unit, spelling)))
      errors.add(`${path} is in ${spelling}, but ${reason}; it must be in ${units.join(' or ')}`);
  };
  const reviewPendulum = (path: string, { actuator, motor = defaults.motor }: PendulumInput): void =>
    demand(`${actuator?.limit === undefined ? 'defaults' : path}.actuator.limit`, motor ? OF_A_MOTOR : OF_A_PENDULUM);
  const reviewFriction = (path: string, cart: CartInput): void =>
    demand(
      `${path}.friction`,
      isArm(cart) ? { units: ['N·m'], reason: 'it is an arm' } : { units: ['N'], reason: 'it is a cart on a rail' },
    );
  const cartsById = new Map(carts.map((cart, index) => [cart.id ?? `cart-${index}`, cart]));
  const reviewCart = (path: string, cart: CartInput): void => {
    reviewFriction(path, cart);
    demand(`${path}.actuator.limit`, cart.motor ? OF_A_MOTOR : isArm(cart) ? OF_AN_ARM : OF_A_CART);
    const reading: Demand = isArm(cart)
      ? { units: ['rad'], reason: "an arm's sensor reads its angle" }
      : { units: ['cm'], reason: "a cart's sensor reads its position" };
    for (const field of ['noise', 'resolution']) demand(`${path}.sensor.${field}`, reading);
  };
  pendulums.forEach((pendulum, index) => reviewPendulum(`pendulums[${index}]`, pendulum));
  carts.forEach((cart, index) => reviewCart(`carts[${index}]`, cart));
  events.forEach(({ addPendulum, addCart, setCart }, index) => {
    if (addCart) cartsById.set(addCart.id, addCart);
    const changed = setCart && cartsById.get(setCart.cart);
    if (changed) reviewFriction(`events[${index}].setCart`, changed);
    if (addPendulum) reviewPendulum(`events[${index}].addPendulum`, addPendulum);
    if (addCart) reviewCart(`events[${index}].addCart`, addCart);
  });
  return [...errors];
}
