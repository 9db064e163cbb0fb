// A file's `expect` block: what must hold for a run of it to pass. The master never sees it.
import type { z } from 'zod';
import { CART_FIELDS } from '../model/cart-fields.js';
import { LIMITS } from '../model/limits.js';
import { PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import type { Scenario } from '../model/scenario.js';
import { describeValue, FIELD_FACTS, listOf, numberIn, objectOf, textMatching, wholeNumberIn } from './fields.js';
import { name, pendulumId, time } from './schema.js';
import type { Unit } from './units.js';

export const STATE_UNITS = {
  angle: PENDULUM_FIELDS.angle.unit,
  angularVelocity: PENDULUM_FIELDS.angularVelocity.unit,
  x: 'cm',
  y: 'cm',
  position: CART_FIELDS.position.unit,
  velocity: CART_FIELDS.velocity.unit,
} as const;
export type StateField = keyof typeof STATE_UNITS;
export const STATE_FIELDS = Object.keys(STATE_UNITS) as StateField[];
const FIELDS_OF: Record<'pendulum' | 'cart', StateField[]> = {
  pendulum: ['angle', 'angularVelocity', 'x', 'y'],
  cart: ['position', 'velocity'],
};

const MOST = 1e15;
const DEFAULT_TOLERANCE = 1e-6;

function within(value: z.ZodNumber, tolerance: z.ZodNumber, defaultTolerance: number) {
  return objectOf({ value, tolerance: tolerance.default(defaultTolerance) }).register(FIELD_FACTS, {
    isTarget: true,
  });
}

const target = (least: number, unit: Unit) =>
  within(numberIn(least, MOST, unit), numberIn(0, MOST, unit), DEFAULT_TOLERANCE).optional();

const expectedState = objectOf({
  time,
  pendulum: pendulumId.optional(),
  cart: name.describe('In place of pendulum').optional(),
  angle: target(-MOST, STATE_UNITS.angle),
  angularVelocity: target(-MOST, STATE_UNITS.angularVelocity),
  x: target(-MOST, STATE_UNITS.x),
  y: target(-MOST, STATE_UNITS.y),
  position: target(-MOST, STATE_UNITS.position),
  velocity: target(-MOST, STATE_UNITS.velocity),
});

const ackMs = numberIn(0, 86_400_000, 'ms');
const expectedAck = objectOf({ participant: name, atMostMs: ackMs, toleranceMs: ackMs.default(0) });

export const expectationsSchema = objectOf({
  collisionCount: within(wholeNumberIn(0, MOST), wholeNumberIn(0, MOST), 0).optional(),
  firstCollisionTime: target(0, 's'),
  states: listOf(expectedState, LIMITS.expectedStates).describe("Pendulums' and carts' states at given times"),
  stateHash: textMatching(/^[\da-fA-F]{16}$/, '16 hexadecimal digits').describe('The hash at maxTime'),
  slowestAcks: listOf(expectedAck, LIMITS.participants).describe('Bounds on every ack of a participant'),
})
  .partial()
  .describe('What must hold for `pendulum run` to exit 0');

export type Expectations = z.output<typeof expectationsSchema>;
export type ExpectedState = z.output<typeof expectedState>;
export type ExpectedAck = z.output<typeof expectedAck>;

/** The expectations that no run of this scenario could check. */
export function expectationErrors(expect: Expectations, scenario: Scenario): string[] {
  const { states = [], slowestAcks = [], ...others } = expect;
  const { maxTime, pendulums, carts, events, participants } = scenario;
  const added = events.flatMap(({ addPendulum, addCart }) => addPendulum ?? addCart ?? []);
  const ids = new Set([...pendulums, ...carts, ...added].map(({ id }) => id));
  const errors: string[] = [];
  if (states.length + slowestAcks.length + Object.keys(others).length === 0) {
    errors.push(`expect checks nothing; it must have one of ${Object.keys(expectationsSchema.shape).join(', ')}`);
  }
  states.forEach((state, index) => {
    const path = `expect.states[${index}]`;
    if (maxTime > 0 && state.time > maxTime) {
      errors.push(
        `${path}.time is ${state.time} s, which a run never reaches; it must be at most maxTime, ${maxTime} s`,
      );
    }
    const id = state.pendulum ?? state.cart;
    const noun = state.pendulum === undefined ? 'cart' : 'pendulum';
    if (id === undefined || (noun === 'pendulum' && state.cart !== undefined)) {
      errors.push(`${path} has ${id === undefined ? 'no pendulum or' : 'both pendulum and'} cart; it must have one`);
      return;
    }
    if (!ids.has(id))
      errors.push(`${path}.${noun} is ${describeValue(id)}; it must be the id of a ${noun} in the scenario`);
    const given = STATE_FIELDS.filter((field) => state[field]);
    const demand = `it must have one of ${FIELDS_OF[noun].join(', ')}`;
    if (given.length === 0) errors.push(`${path} checks nothing; ${demand}`);
    for (const field of given)
      if (!FIELDS_OF[noun].includes(field)) errors.push(`${path}.${field} is not a field of a ${noun}; ${demand}`);
  });
  slowestAcks.forEach(({ participant }, index) => {
    if (participants.includes(participant)) return;
    const path = `expect.slowestAcks[${index}].participant`;
    errors.push(`${path} is ${describeValue(participant)}; it must be one of the scenario's participants`);
  });
  return errors;
}
