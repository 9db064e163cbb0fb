// A file's `expect` block: what must hold for a run of it to pass. The master never sees it.
import type { z } from 'zod';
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
} as const;
export const STATE_FIELDS = Object.keys(STATE_UNITS) as (keyof typeof STATE_UNITS)[];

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
  pendulum: pendulumId,
  angle: target(-MOST, STATE_UNITS.angle),
  angularVelocity: target(-MOST, STATE_UNITS.angularVelocity),
  x: target(-MOST, STATE_UNITS.x),
  y: target(-MOST, STATE_UNITS.y),
});

const ackMs = numberIn(0, 86_400_000, 'ms');
const expectedAck = objectOf({ participant: name, atMostMs: ackMs, toleranceMs: ackMs.default(0) });

export const expectationsSchema = objectOf({
  collisionCount: within(wholeNumberIn(0, MOST), wholeNumberIn(0, MOST), 0).optional(),
  firstCollisionTime: target(0, 's'),
  states: listOf(expectedState, LIMITS.expectedStates).describe("Pendulums' states at given times"),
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
  const { maxTime, pendulums, events, participants } = scenario;
  const ids = new Set([...pendulums, ...events.flatMap(({ addPendulum }) => addPendulum ?? [])].map(({ id }) => id));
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
    if (!ids.has(state.pendulum)) {
      errors.push(`${path}.pendulum is ${state.pendulum}; it must be the id of a pendulum in the scenario`);
    }
    if (!STATE_FIELDS.some((field) => state[field])) {
      errors.push(`${path} checks nothing; it must have one of ${STATE_FIELDS.join(', ')}`);
    }
  });
  slowestAcks.forEach(({ participant }, index) => {
    if (participants.includes(participant)) return;
    const path = `expect.slowestAcks[${index}].participant`;
    errors.push(`${path} is ${describeValue(participant)}; it must be one of the scenario's participants`);
  });
  return errors;
}
