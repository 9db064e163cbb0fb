// What formulas put into a body at a moment. No state reports it, so it is worked out from the state.
import type { Expression, FormulaInput, StateName } from '../../../core/formula/expression.js';
import { parseFormula } from '../../../core/formula/parse-formula.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { bodyOfForce, type Force, inputsOfForce } from '../../../core/model/force.js';
import { operate } from '../../../lab/questions/formula-values.js';
import type { FullMoment } from '../shown-moment.js';

const expressions = new WeakMap<Force, ReturnType<typeof parseFormula>>();

function valueOf(node: Expression, moment: FullMoment): number {
  switch (node.kind) {
    case 'number':
      return node.value;
    case 'time':
      return moment.time;
    case 'parameter':
      return moment.parameters?.[node.name] ?? NaN;
    case 'unary':
      return operate(node.operator, valueOf(node.a, moment), 0);
    case 'binary':
      return operate(node.operator, valueOf(node.a, moment), valueOf(node.b, moment));
    case 'state': {
      const bodies: ({ id: BodyId } & Partial<Record<StateName, number>>)[] = [...moment.pendulums, ...moment.carts];
      const body = bodies.find(({ id }) => id === node.body);
      return body ? (body[node.name] ?? 0) : NaN;
    }
  }
}

/** Nothing if no formula gives that input to that body. */
export function formulaInputOf(
  forces: readonly Force[],
  id: BodyId,
  input: FormulaInput,
  moment: FullMoment,
): number | undefined {
  let total: number | undefined;
  for (const force of forces) {
    if (bodyOfForce(force) !== id || inputsOfForce(force)[0] !== input) continue;
    const expression = expressions.get(force) ?? parseFormula(force[input] ?? '', id);
    expressions.set(force, expression);
    total = (total ?? 0) + ('problem' in expression ? NaN : valueOf(expression, moment));
  }
  return total;
}
