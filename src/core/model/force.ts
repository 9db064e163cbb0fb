// A formula that adds to one input of a pendulum or a cart.
import { FORMULA_INPUTS, leavesOf, type FormulaInput, type Leaf } from '../formula/expression.js';
import { parseFormula } from '../formula/parse-formula.js';
import type { BodyId } from './control-loop-types.js';

/** It has exactly one of `pendulum` and `cart`, and exactly one formula. */
export interface Force extends Partial<Record<FormulaInput, string>> {
  id: string;
  pendulum?: number;
  cart?: string;
}

/** The numbers that formulas call by name. */
export type Parameters = Record<string, number>;

export const bodyOfForce = ({ pendulum, cart = '' }: Force): BodyId => pendulum ?? cart;

export const inputsOfForce = (force: Omit<Force, 'id'>): FormulaInput[] =>
  FORMULA_INPUTS.filter((input) => force[input] !== undefined);

/** None, if it cannot be read. */
export function leavesOfForce(force: Force): Leaf[] {
  return inputsOfForce(force).flatMap((input) => {
    const read = parseFormula(force[input] ?? '', bodyOfForce(force));
    return 'problem' in read ? [] : leavesOf(read);
  });
}

/** A force is replaced, never changed, and each check of a scene asks again. */
const namedBodies = new WeakMap<Force, BodyId[]>();

/** Its own, and then those that it reads. */
export function bodiesNamedBy(force: Force): BodyId[] {
  const read = () => leavesOfForce(force).flatMap((leaf) => (leaf.kind === 'state' ? leaf.body : []));
  const ids = namedBodies.get(force) ?? [...new Set([bodyOfForce(force), ...read()])];
  namedBodies.set(force, ids);
  return ids;
}

export function charactersIn(forces: readonly Omit<Force, 'id'>[]): number {
  return forces.reduce(
    (sum, force) => FORMULA_INPUTS.reduce((all, input) => all + (force[input]?.length ?? 0), sum),
    0,
  );
}

/** So many characters of a formula take about the memory and the time of one body. */
const CHARACTERS_PER_ITEM = 8;

export const itemsInForces = (forces: readonly Omit<Force, 'id'>[] = []): number =>
  forces.length + Math.floor(charactersIn(forces) / CHARACTERS_PER_ITEM);
