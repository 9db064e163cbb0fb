// Keys and choices, however they are spelt.
import { distance } from 'fastest-levenshtein';
import { pendulumSchema } from '../schema.js';
import { type Entry, isEmpty } from './document-tree.js';

export const PENDULUM_KEYS = Object.keys(pendulumSchema.shape);

/** Makes camelCase, snake_case and kebab-case one. */
export function fold(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

export function nameAmong(written: string, names: readonly string[]): string | undefined {
  if (names.includes(written)) return written;
  const folded = fold(written);
  return names.find((name) => fold(name) === folded);
}

/** What textbooks and other simulators call some fields. */
const OTHER_WORDS = new Map([
  ['theta', ['angle']],
  ['omega', ['angularVelocity']],
  ['speed', ['angularVelocity', 'velocity']],
  ['weight', ['mass']],
  ['duration', ['maxTime']],
  ['policy', ['onCollision']],
  ['at', ['time']],
  ['x', ['pivotX', 'position']],
  ['y', ['pivotY']],
  ['g', ['gravity']],
  ['k', ['stiffness']],
  ['springconstant', ['stiffness']],
  ['driveamplitude', ['driveTorque']],
  ['params', ['parameters']],
  ['formulas', ['forces']],
  ['rope', ['string']],
  ['elastic', ['stiffness']],
]);

const USE_SET_CART = 'a cart is changed by setCart: { cart, … }';
/** For a key that is wanted in another place: a field that marks the place where it was put, the key, and the advice. */
const MISPLACED = [
  ['defaults', 'cart', 'did you mean carts? To hang a pendulum from one, put cart in that pendulum or under defaults'],
  ['restLength', 'cart', 'a spring is tied only to pendulums, or to a fixed anchor'],
  ['restLength', 'pendulums', 'its two ends are pendulum and otherPendulum'],
  ['unset', 'parameter', 'a parameter is changed by setParameter: { parameter, value }'],
  ['armLength', 'cart', 'a cart is named by its id'],
  ['angularVelocity', 'force', `a pendulum takes a torque, and only a cart a force; ${USE_SET_CART}`],
  ['angularVelocity', 'cart', USE_SET_CART],
];

const MOST_CHARACTERS = 40;

/** The name that was probably meant: one a slip or two away, or one that holds the word or is held in it. */
export function nearestName(written: string, names: readonly string[]): string | undefined {
  const word = fold(written.slice(0, MOST_CHARACTERS));
  const slipsTo = (name: string): number => distance(word, fold(name));
  const nearestFirst = names.toSorted((p, q) => slipsTo(p) - slipsTo(q));
  const holds = (whole: string, part: string): boolean => part.length >= 4 && whole.includes(part);
  return (
    nearestFirst.find((name) => slipsTo(name) <= Math.min(2, name.length / 2)) ??
    names.find((name) => OTHER_WORDS.get(word)?.includes(name)) ??
    nearestFirst.find((name) => holds(fold(name), word) || holds(word, fold(name)))
  );
}

/** For a key that is none of `names`. */
export function adviceOn({ key, value }: Entry, names: readonly string[]): { hint: string; meant?: string } {
  if (isEmpty(value) && /[:=\s]/.test(key)) return { hint: 'put a colon and a space between a field and its value' };
  const misplaced = MISPLACED.find(([mark, wanted]) => names.includes(mark) && fold(key) === fold(wanted));
  if (misplaced) return { hint: misplaced[2] };
  if (names.includes('defaults') && nameAmong(key, PENDULUM_KEYS)) {
    return { hint: 'beside a list of pendulums, it belongs in one of them or under defaults' };
  }
  const meant = nearestName(key, names);
  return {
    hint: meant ? `did you mean ${meant}?` : `the fields allowed there are ${names.join(', ') || 'none'}`,
    meant,
  };
}
