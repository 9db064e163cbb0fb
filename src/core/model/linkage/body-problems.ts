// What can be wrong with a pendulum, a cart or a spring by itself, though each of its fields is in range.
import type { Cart } from '../cart-fields.js';
import type { Pendulum, PendulumFields } from '../pendulum-fields.js';
import type { LooseSpring } from '../spring-fields.js';
import { problemOfParts } from '../part-fields.js';

const LEAST_MASS_KG = 1e-6;
/** Half that of the lightest bob on the shortest rod. */
const LEAST_INERTIA_KG_CM2 = 5e-13;
const SQUARE_CM_PER_SQUARE_METRE = 1e4;
export const LEAST_SPRING_CM = 1e-6;

const NEED_A_MASS = ['force', 'damping', 'friction'] as const;
const NEED_A_SERVO = ['acceleration', 'shakeX', 'shakeY', 'shakeFrequency', 'shakePhase'] as const;

/** Holds for any set of a pendulum's fields, such as a `set`. */
export function problemOfFields({ parent, cart, mass }: PendulumFields): string | undefined {
  if (parent !== undefined && cart !== undefined)
    return `it has both parent ${parent} and cart ${JSON.stringify(cart)}; it can hang from only one`;
  if (mass !== undefined && mass > 0 && mass < LEAST_MASS_KG)
    return `mass is ${mass}; it must be at least ${LEAST_MASS_KG} kg, or 0 with a rodMass`;
  return undefined;
}

export function problemOfPendulum(pendulum: Pendulum): string | undefined {
  const { mass, length, massOffset, inertia, rodMass } = pendulum;
  const arm = length - massOffset;
  const aboutPivot = mass * arm * arm + inertia * SQUARE_CM_PER_SQUARE_METRE + (rodMass * length * length) / 3;
  if (aboutPivot >= LEAST_INERTIA_KG_CM2) return problemOfFields(pendulum) ?? problemOfParts(pendulum, 'pendulum');
  const demand =
    mass < LEAST_MASS_KG
      ? `mass is ${mass}; it must be at least ${LEAST_MASS_KG} kg`
      : `massOffset is ${massOffset}; it must leave the mass away from the pivot`;
  return `${demand} unless there is a rodMass or an inertia: the pendulum would have no inertia at all`;
}

/** Why a cart of that kind takes no such field, if it does not. */
export function misfitOf(field: keyof Cart, { mass }: Pick<Cart, 'mass'>): string | undefined {
  if (mass === undefined && NEED_A_MASS.some((name) => name === field))
    return `a cart with no mass is a servo, which takes no ${field}; give it a mass, or use acceleration or velocity`;
  if (mass !== undefined && NEED_A_SERVO.some((name) => name === field))
    return `a cart with a mass is moved by force, and only a servo, which has no mass, takes ${field}`;
  return undefined;
}

export function problemOfCart(cart: Cart): string | undefined {
  const { position, minPosition = -Infinity, maxPosition = Infinity } = cart;
  const odd = (cart.mass === undefined ? NEED_A_MASS : NEED_A_SERVO).find((field) => cart[field] !== 0);
  if (odd) return `${odd} is ${cart[odd]}, but ${String(misfitOf(odd, cart))}`;
  if (minPosition >= maxPosition)
    return `minPosition is ${minPosition}; it must be below maxPosition, ${maxPosition} cm`;
  const outside = `position is ${position}, which is outside the end stops; it must be`;
  if (position < minPosition) return `${outside} at least minPosition, ${minPosition} cm`;
  if (position > maxPosition) return `${outside} at most maxPosition, ${maxPosition} cm`;
  return problemOfParts(cart, 'cart');
}

export function problemOfSpring(spring: LooseSpring): string | undefined {
  if ((spring.otherPendulum ?? spring.anchor) === undefined)
    return 'it has neither otherPendulum nor anchor; it must have exactly one';
  return problemOfSpringFields(spring);
}

/** Holds for any set of a spring's fields, such as a `setSpring`. */
export function problemOfSpringFields({
  pendulum,
  otherPendulum,
  anchor,
  restLength,
}: Partial<LooseSpring>): string | undefined {
  if (otherPendulum !== undefined && anchor) return 'it has both otherPendulum and anchor; it must have exactly one';
  if (otherPendulum !== undefined && otherPendulum === pendulum)
    return `both its ends are on pendulum ${pendulum}, so it has no length; otherPendulum must be another`;
  if (restLength !== undefined && restLength < LEAST_SPRING_CM)
    return `restLength is ${restLength}, which makes a spring of no length; it must be at least ${LEAST_SPRING_CM} cm`;
  return undefined;
}

/** A problem that begins with a field's name goes on from the path, so that a file's message gets that field's line. */
export function located(path: string, problem: string): string {
  return /^[\w.]+ is /.test(problem) ? `${path}.${problem}` : `${path}: ${problem}`;
}
