// How an event changes some of a thing's fields and takes others away. A run and a forecast must agree on it.
import { present } from '../basics/without-undefined.js';
import type { Cart, CartFields } from './cart-fields.js';
import { PENDULUM_PART_FIELDS, type Pendulum, type PendulumFields } from './pendulum-fields.js';
import type { LooseSpring } from './spring-fields.js';
import { fieldsEndingWith } from './linkage/length-problems.js';
import { changedBody } from './part-fields.js';
import { JOINT_FORCE_FIELDS } from '../parts/joint-force-list.js';
import { optionalNamesOf } from '../basics/field-table.js';

/** The fields that each thing can be without. */
export const UNSETTABLE = {
  pendulum: ['parent', 'cart', 'vertices', ...optionalNamesOf(PENDULUM_PART_FIELDS)],
  cart: [
    'mass',
    'minPosition',
    'maxPosition',
    ...optionalNamesOf(JOINT_FORCE_FIELDS.ofCart),
    'inertia',
    'minAngle',
    'maxAngle',
  ],
  spring: ['restLength'],
} as const;

type Unset<Noun extends keyof typeof UNSETTABLE> = { unset?: (typeof UNSETTABLE)[Noun][number][] };

export type PendulumChange = { pendulum: number } & PendulumFields & Unset<'pendulum'>;
export type CartChange = { cart: string } & CartFields & Unset<'cart'>;
export type SpringChange = { spring: string } & Partial<Omit<LooseSpring, 'id'>> & Unset<'spring'>;

/** Of each pair a thing has one at most, so giving one drops the other. */
export const RIVALS: Partial<Record<string, string>> = {
  parent: 'cart',
  cart: 'parent',
  otherPendulum: 'anchor',
  anchor: 'otherPendulum',
};

const absent = (names: readonly string[] = []): object =>
  Object.fromEntries(names.map((name) => [name, name === 'vertices' ? [] : undefined]));

/** A rival is dropped only if `unset` names it. What only a spring or a string has ends with it. */
export function pendulumAfter(before: Pendulum, { pendulum: id, unset, ...fields }: PendulumChange): Pendulum {
  const given = { ...fields, ...absent(unset), id };
  return changedBody(before, { ...given, ...fieldsEndingWith(given, before) });
}

export function pendulumPushed(
  before: Pendulum,
  { angle = 0, angularVelocity = 0 }: Pick<PendulumFields, 'angle' | 'angularVelocity'>,
): Pendulum {
  return { ...before, angle: before.angle + angle, angularVelocity: before.angularVelocity + angularVelocity };
}

/** For `changedBody`: what is taken away is there, as undefined. */
export function fieldsOfCartChange({ cart: id, unset, ...fields }: CartChange): Partial<Cart> {
  return { ...fields, ...absent(unset), id };
}

export function springAfter(before: LooseSpring, { spring: id, unset, ...fields }: SpringChange): LooseSpring {
  const rivals = Object.keys(present(fields)).flatMap((name) => RIVALS[name] ?? []);
  return present({ ...before, ...absent(rivals), ...fields, ...absent(unset), id });
}
