// A formula once it has been read: a tree of numbers, names and operations, in which nothing of its text is left.

/** What a formula can add to. */
export const FORMULA_INPUTS = [
  'torque',
  'force',
  'acceleration',
  'angularAcceleration',
  'voltage',
  'hoistAcceleration',
] as const;
export type FormulaInput = (typeof FORMULA_INPUTS)[number];

/** What it can read of a body, in the scenario's units. */
export const STATE_NAMES = [
  'angle',
  'angularVelocity',
  'x',
  'y',
  'position',
  'velocity',
  'stretch',
  'stretchVelocity',
  'length',
  'hoistSpeed',
  'current',
] as const;
export type StateName = (typeof STATE_NAMES)[number];

export const FUNCTIONS_OF_ONE = ['sin', 'cos', 'tan', 'atan', 'exp', 'log', 'sqrt', 'tanh', 'abs', 'sign'] as const;
export const FUNCTIONS_OF_TWO = ['min', 'max'] as const;

export type UnaryOperator = 'negate' | (typeof FUNCTIONS_OF_ONE)[number];
export type BinaryOperator = '+' | '-' | '*' | '/' | '^' | (typeof FUNCTIONS_OF_TWO)[number];

export type Expression =
  | { kind: 'number'; value: number }
  | { kind: 'time' }
  | { kind: 'parameter'; name: string }
  /** `body` is a pendulum's id or a cart's, also where the text names none. */
  | { kind: 'state'; name: StateName; body: number | string }
  | { kind: 'unary'; operator: UnaryOperator; a: Expression }
  | { kind: 'binary'; operator: BinaryOperator; a: Expression; b: Expression };

export type Leaf = Exclude<Expression, { a: Expression }>;

/** From left to right. */
export function leavesOf(expression: Expression): Leaf[] {
  const leaves: Leaf[] = [];
  const visit = (node: Expression): void => {
    if (node.kind === 'unary') visit(node.a);
    else if (node.kind === 'binary') [node.a, node.b].forEach(visit);
    else leaves.push(node);
  };
  visit(expression);
  return leaves;
}
