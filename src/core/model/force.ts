// A formula that adds to one input of a pendulum or a cart.
import { FORMULA_INPUTS, type FormulaInput } from '../formula/expression.js';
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

export const inputsOfForce = (force: Force): FormulaInput[] =>
  FORMULA_INPUTS.filter((input) => force[input] !== undefined);
