// Between carts and springs as users know them, and the accessories that mechanisms are built from. Names and units stay.
import { isArm, cartWith } from '../../model/cart-fields.js';
import type { Cart, Scenario, Spring } from '../../model/scenario.js';
import { pendulumsOfSpring } from '../../model/spring-fields.js';
import type { Accessory } from '../mechanism.js';
import { flattened, nested } from '../../model/part-fields.js';
import { present } from '../../basics/without-undefined.js';
import { accessoryOfForce } from './force-records.js';
import type { FormulaInput } from '../../formula/expression.js';

export function accessoriesOf({
  carts,
  springs,
  forces = [],
  parameters = {},
}: Pick<Scenario, 'carts' | 'springs' | 'forces' | 'parameters'>): Accessory[] {
  return [
    ...carts.map(accessoryOfCart),
    ...springs.map(accessoryOfSpring),
    ...forces.map((force) => accessoryOfForce(force, parameters)),
  ];
}

export const isServo = ({ slide, fields }: Accessory): boolean =>
  slide !== undefined && !('mass' in fields || 'inertia' in fields);

export const copyOfAccessory = (accessory: Accessory): Accessory => ({ ...accessory, fields: { ...accessory.fields } });

export function mainInputOfCart(cart: Accessory): FormulaInput {
  if (cart.fields['motor.resistance']) return 'voltage';
  if (isArm(cart.fields)) return isServo(cart) ? 'angularAcceleration' : 'torque';
  return isServo(cart) ? 'acceleration' : 'force';
}

/** An arm's angles go into its slide. */
export function accessoryOfCart(cart: Cart): Accessory {
  const { id, position, velocity, minPosition, maxPosition, mass, ...others } = cartWith(cart.id, cart);
  const { angle = 0, angularVelocity = 0, minAngle, maxAngle, ...fields } = others;
  const slide = isArm(cart)
    ? { position: angle, velocity: angularVelocity, minPosition: minAngle, maxPosition: maxAngle }
    : { position, velocity, minPosition, maxPosition };
  return { kind: 'cart', id, pendulums: [], fields: flattened({ ...fields, mass }), slide: present(slide) };
}

/** It has either two `pendulums`, or one and the fields `anchorX` and `anchorY`. */
export function accessoryOfSpring(spring: Spring): Accessory {
  const { id, stiffness, damping, restLength, offset, anchor } = spring;
  const fields = { stiffness, damping, restLength, offset, ...(anchor && { anchorX: anchor.x, anchorY: anchor.y }) };
  return { kind: 'spring', id, pendulums: pendulumsOfSpring(spring), fields };
}

export function cartOfAccessory({ id, fields, slide }: Accessory): Cart {
  const { position: angle, velocity: angularVelocity, minPosition: minAngle, maxPosition: maxAngle } = slide ?? {};
  return cartWith(id, {
    ...nested(fields),
    ...(isArm(fields) ? { angle, angularVelocity, minAngle, maxAngle } : slide),
  });
}

export function springOfAccessory({ id, pendulums, fields }: Accessory): Spring {
  const { stiffness, damping, restLength, offset, anchorX, anchorY } = fields;
  const otherEnd = pendulums.length > 1 ? { otherPendulum: pendulums[1] } : { anchor: { x: anchorX, y: anchorY } };
  return { id, stiffness, damping, offset, restLength, pendulum: pendulums[0], ...otherEnd };
}
