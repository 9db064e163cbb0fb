// Between carts and springs as users know them, and the parts that mechanisms are built from. Names and units stay.
import { cartWith } from '../../model/cart-fields.js';
import type { Cart, Scenario, Spring } from '../../model/scenario.js';
import { pendulumsOfSpring } from '../../model/spring-fields.js';
import type { PartRecord } from '../mechanism.js';
import { flattened, nested } from '../../model/part-fields.js';

export function partsOf({ carts, springs }: Pick<Scenario, 'carts' | 'springs'>): PartRecord[] {
  return [...carts.map(partOfCart), ...springs.map(partOfSpring)];
}

/** A servo's `fields` have no `mass`. */
export function partOfCart(cart: Cart): PartRecord {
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
export function partOfSpring(spring: Spring): PartRecord {
  const { id, stiffness, damping, restLength, offset, anchor } = spring;
  const fields = { stiffness, damping, restLength, offset, ...(anchor && { anchorX: anchor.x, anchorY: anchor.y }) };
  return { kind: 'spring', id, pendulums: pendulumsOfSpring(spring), fields };
}

export function cartOfPart({ id, fields, slide }: PartRecord): Cart {
  return cartWith(id, { ...nested(fields), ...slide });
}

export function springOfPart({ id, pendulums, fields }: PartRecord): Spring {
  const { stiffness, damping, restLength, offset, anchorX, anchorY } = fields;
  const otherEnd = pendulums.length > 1 ? { otherPendulum: pendulums[1] } : { anchor: { x: anchorX, y: anchorY } };
  return { id, stiffness, damping, offset, restLength, pendulum: pendulums[0], ...otherEnd };
}
