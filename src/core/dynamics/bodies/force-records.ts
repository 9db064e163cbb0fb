// Between forces as users know them, and the accessories that mechanisms are built from.
import { badInput } from '../../basics/errors.js';
import { leavesOf, type Expression } from '../../formula/expression.js';
import { parseFormula } from '../../formula/parse-formula.js';
import { bodyOfForce, inputsOfForce, type Force, type Parameters } from '../../model/force.js';
import type { Accessory } from '../mechanism.js';

/** It joins all the bodies that it names, and its `fields` are the parameters that it does. */
export function accessoryOfForce(force: Force, parameters: Parameters): Accessory {
  const [input] = inputsOfForce(force);
  const formula = { body: bodyOfForce(force), input, text: force[input] ?? '' };
  const leaves = leavesOf(expressionOf(formula));
  const bodies = [...new Set([formula.body, ...leaves.flatMap((leaf) => (leaf.kind === 'state' ? leaf.body : []))])];
  return {
    kind: 'force',
    id: force.id,
    pendulums: bodies.filter((body) => typeof body === 'number'),
    carts: bodies.filter((body) => typeof body === 'string'),
    fields: Object.fromEntries(
      leaves.flatMap((leaf) => (leaf.kind === 'parameter' ? [[leaf.name, parameters[leaf.name]]] : [])),
    ),
    formula,
  };
}

export function forceOfAccessory({ id, formula }: Accessory): Force {
  if (!formula) throw new Error(`accessory ${id} is no force`);
  const { body, input, text } = formula;
  return { id, ...(typeof body === 'number' ? { pendulum: body } : { cart: body }), [input]: text };
}

type Written = NonNullable<Accessory['formula']>;

/** A mechanism is built again after every edit. */
const expressions = new WeakMap<Written, Expression>();

export function expressionOf(formula: Written): Expression {
  const expression = expressions.get(formula) ?? parseFormula(formula.text, formula.body);
  if ('problem' in expression) throw badInput(`the formula ${JSON.stringify(formula.text)}: ${expression.problem}`);
  expressions.set(formula, expression);
  return expression;
}
