// Between carts and springs as users know them, and the accessories that mechanisms are built from. Names and units stay.
import { cartWith } from '../../model/cart-fields.js';
import type { Cart, Scenario, Spring } from '../../model/scenario.js';
import { pendulumsOfSpring } from '../../model/spring-fields.js';
import type { Accessory } from '../mechanism.js';
import { flattened, nested } from '../../model/part-fields.js';

export function accessoriesOf({ carts, springs }: Pick<Scenario, 'carts' | 'springs'>): Accessory[] {
  return [...carts.map(accessoryOfCart), ...springs.map(accessoryOfSpring)];
}

/** A servo's `fields` have no `mass`. */
export function accessoryOfCart(cart: Cart): Accessory {
  const { id, position, velocity, minPosition, maxPosition, mass, ...fields } = cartWith(cart.id, cart);
  return {
    kind: 'cart',
    id,
    pendulums: [],
    fields: flattened({ ...fields, mass }),
    slide: {
      position,
      velocity,
      ...(minPosition !== undefined && { minPosition }),
      ...(maxPosition !== undefined && { maxPosition }),
    },
  };
}

/** It has either two `pendulums`, or one and the fields `anchorX` and `anchorY`. */
export function accessoryOfSpring(spring: Spring): Accessory {
  const { id, stiffness, damping, restLength, offset, anchor } = spring;
  const fields = { stiffness, damping, restLength, offset, ...(anchor && { anchorX: anchor.x, anchorY: anchor.y }) };
  return { kind: 'spring', id, pendulums: pendulumsOfSpring(spring), fields };
}

export function cartOfAccessory({ id, fields, slide }: Accessory): Cart {
  return cartWith(id, { ...nested(fields), ...slide });
}

export function springOfAccessory({ id, pendulums, fields }: Accessory): Spring {
  const { stiffness, damping, restLength, offset, anchorX, anchorY } = fields;
  const otherEnd = pendulums.length > 1 ? { otherPendulum: pendulums[1] } : { anchor: { x: anchorX, y: anchorY } };
  return { id, stiffness, damping, offset, restLength, pendulum: pendulums[0], ...otherEnd };
}
