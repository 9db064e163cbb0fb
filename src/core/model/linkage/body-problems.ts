// What can be wrong with a pendulum, a cart or a spring by itself, though each of its fields is in range.
import { fieldsOf, type NamesOf } from '../../basics/field-table.js';
import { ARM_FIELDS, ARM_NAMES, CART_FIELDS, isArm, type Cart } from '../cart-fields.js';
import type { Pendulum, PendulumFields } from '../pendulum-fields.js';
import type { LooseSpring } from '../spring-fields.js';
import { hasPartFields, problemOfParts } from '../part-fields.js';
import { problemOfLengthFields } from './length-problems.js';

const LEAST_MASS_KG = 1e-6;
/** Half that of the lightest bob on the shortest rod. */
const LEAST_INERTIA_KG_CM2 = 5e-13;
const SQUARE_CM_PER_SQUARE_METRE = 1e4;
export const LEAST_SPRING_CM = 1e-6;

export const SHAKE_FIELDS = ['shakeX', 'shakeY', 'shakeFrequency', 'shakePhase'] as const;
const CART_NUMBERS = fieldsOf(CART_FIELDS).flatMap(([name, { kind }]) => (kind === 'number' ? name : [])) as NamesOf<
  typeof CART_FIELDS,
  { kind: 'number' }
>[];

/** Holds for any set of a pendulum's fields, such as a `set`. */
export function problemOfFields({
  parent,
  cart,
  mass,
  minAngle = -Infinity,
  maxAngle = Infinity,
}: PendulumFields): string | undefined {
  if (parent !== undefined && cart !== undefined)
    return `it has both parent ${parent} and cart ${JSON.stringify(cart)}; it can hang from only one`;
  if (mass !== undefined && mass > 0 && mass < LEAST_MASS_KG)
    return `mass is ${mass}; it must be at least ${LEAST_MASS_KG} kg, or 0 with a rodMass`;
  if (minAngle >= maxAngle) return `minAngle is ${minAngle}; it must be below maxAngle, ${maxAngle} rad`;
  return undefined;
}

export function problemOfPendulum(pendulum: Pendulum): string | undefined {
  const ofLength = hasPartFields(pendulum) ? problemOfLengthFields(pendulum) : undefined;
  if (ofLength) return ofLength;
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

type CartKind = Pick<Cart, 'mass' | 'inertia' | 'armLength'>;

/** What that cart calls a field of a cart on a rail. */
export const nameOn = <Name extends keyof typeof ARM_NAMES>(cart: CartKind, name: Name) =>
  isArm(cart) ? ARM_NAMES[name] : name;

/** Why a cart of that kind takes no such field, if it does not. */
export function misfitOf(field: keyof Cart, cart: CartKind): string | undefined {
  const isOneOf = (names: readonly string[]): boolean => names.includes(field);
  const [railName, armName] = Object.entries(ARM_NAMES).find(isOneOf) ?? ['', ''];
  if (isArm(cart) && field === railName)
    return `a cart with an armLength is an arm, which has ${armName} in place of ${field}`;
  if (isArm(cart) && isOneOf(SHAKE_FIELDS))
    return 'an arm cannot be shaken; a formula for its angularAcceleration can rock it';
  if (!isArm(cart) && field === armName)
    return `only an arm, which has an armLength, takes ${field}; a cart on a rail has ${railName}`;
  const [mass, force, acceleration, velocity] = (['mass', 'force', 'acceleration', 'velocity'] as const).map((name) =>
    nameOn(cart, name),
  );
  const [noun, aMass] = isArm(cart) ? ['an arm', 'an inertia'] : ['a cart', 'a mass'];
  if (cart[nameOn(cart, 'mass')] === undefined) {
    if (!isOneOf([force, 'damping', 'friction'])) return undefined;
    return `${noun} with no ${mass} is a servo, which takes no ${field}; give it ${aMass}, or use ${acceleration} or ${velocity}`;
  }
  if (!isOneOf([acceleration, ...SHAKE_FIELDS])) return undefined;
  return `${noun} with ${aMass} is moved by ${force}, and only a servo, which has no ${mass}, takes ${field}`;
}

/** A 0 says nothing where it is the default, or an arm's input. */
function isGiven(cart: Cart, field: keyof typeof CART_FIELDS): boolean {
  const isIdleAtZero = 'default' in CART_FIELDS[field] || (isArm(cart) && field in ARM_FIELDS);
  return cart[field] !== undefined && !(cart[field] === 0 && isIdleAtZero);
}

export function problemOfCart(cart: Cart): string | undefined {
  const odd = CART_NUMBERS.find((field) => isGiven(cart, field) && misfitOf(field, cart));
  if (odd) return `${odd} is ${String(cart[odd])}, but ${String(misfitOf(odd, cart))}`;
  const [place, lower, upper] = [nameOn(cart, 'position'), nameOn(cart, 'minPosition'), nameOn(cart, 'maxPosition')];
  const [at, least, most] = [cart[place] ?? 0, cart[lower] ?? -Infinity, cart[upper] ?? Infinity];
  const { unit } = CART_FIELDS[place];
  if (least >= most) return `${lower} is ${least}; it must be below ${upper}, ${most} ${unit}`;
  const outside = `${place} is ${at}, which is outside the end stops; it must be`;
  if (at < least) return `${outside} at least ${lower}, ${least} ${unit}`;
  if (at > most) return `${outside} at most ${upper}, ${most} ${unit}`;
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
