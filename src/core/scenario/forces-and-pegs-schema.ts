// The input of pegs, forces and parameters.
import * as z from 'zod';
import { $constructor } from 'zod/v4/core';
import { LIMITS } from '../basics/limits.js';
import type { FormulaInput } from '../formula/expression.js';
import { numberIn, textMatching } from './input-checks.js';
import { coordinate, name, pendulumId } from './schema-from-field-table.js';

export const pegFields = {
  x: coordinate.describe('In world coordinates. Default 0').optional(),
  y: coordinate.describe('In world coordinates. Default 0').optional(),
};

/** Its length is checked with the rest of it, so that the message has a column. */
const formula = (meaning: string) => z.string({ error: 'a formula, as text' }).describe(meaning).optional();

const formulas = {
  torque: formula('Added to the torque of a pendulum or of an arm with an inertia, in N·m'),
  force: formula('Added to the force of a cart with a mass, in N'),
  acceleration: formula('Added to the acceleration of a servo, in m/s²'),
  angularAcceleration: formula('Added to that of a servo arm, in rad/s²'),
  voltage: formula('Added to the voltage of a body with a motor, in V'),
  hoistAcceleration: formula("Added to that of a pendulum's hoist, in m/s²"),
} satisfies Record<FormulaInput, z.ZodType>;

export const forceFields = {
  pendulum: pendulumId.describe('The pendulum that it acts on').optional(),
  cart: name.describe('The cart that it acts on, in place of pendulum').optional(),
  ...formulas,
};

export const parameterName = textMatching(/^\P{Cc}{1,64}$/u, "a parameter's name");
export const parameterValue = numberIn(-1e30, 1e30);

const error = `an object of at most ${LIMITS.parameters} names, each with a number`;

const PlainRecord: z.core.$constructor<z.ZodRecord> = z.ZodRecord;

/** Left to itself, zod drops a `__proto__` without a word. */
const WholeRecord = $constructor<z.ZodRecord>('WholeRecord', (record, definition) => {
  PlainRecord.init(record, definition);
  const parseAll = record._zod.parse.bind(record._zod);
  record._zod.parse = (payload, context) => {
    const input: unknown = payload.value;
    if (Object.hasOwn(Object(input) as object, '__proto__'))
      payload.issues.push({ code: 'custom', input, message: 'without __proto__, which is a reserved word' });
    return parseAll(payload, context);
  };
});

/** The resolver checks the names, and says what is wrong with each. */
export const parametersSchema = (
  new WholeRecord(z.record(z.string(), parameterValue, { error }).def) as z.ZodRecord<z.ZodString, z.ZodNumber>
).refine((parameters) => Object.keys(parameters).length <= LIMITS.parameters, { error });
