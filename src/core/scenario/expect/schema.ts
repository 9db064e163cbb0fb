// A file's `expect` block: what must hold for a run of it to pass. The master never sees it.
import type { z } from 'zod';
import { CART_FIELDS } from '../../model/cart-fields.js';
import { LIMITS } from '../../basics/limits.js';
import { PENDULUM_FIELDS } from '../../model/pendulum-fields.js';
import { FIELD_FACTS, listOf, numberIn, objectOf, textMatching, wholeNumberIn } from '../input-checks.js';
import { name, pendulumId, time } from '../schema.js';
import type { Unit } from '../units.js';
import { BODY_READING_NAMES, BODY_READINGS, type BodyReading } from '../../model/body-readings.js';

export const STATE_UNITS = {
  angle: PENDULUM_FIELDS.angle.unit,
  angularVelocity: PENDULUM_FIELDS.angularVelocity.unit,
  x: 'cm',
  y: 'cm',
  position: CART_FIELDS.position.unit,
  velocity: CART_FIELDS.velocity.unit,
  ...BODY_READINGS,
} as const;
export type StateField = keyof typeof STATE_UNITS;
export const STATE_FIELDS = Object.keys(STATE_UNITS) as StateField[];
/** What is followed through a span of time. */
export const SPAN_FIELDS = ['angle', 'position'] as const;

const MOST = 1e15;
const DEFAULT_TOLERANCE = 1e-6;
const TARGET = { isTarget: true, hasOneUnit: true };

function within(value: z.ZodNumber, tolerance: z.ZodNumber, defaultTolerance: number) {
  return objectOf({ value, tolerance: tolerance.default(defaultTolerance) }).register(FIELD_FACTS, TARGET);
}

const target = (least: number, unit: Unit) =>
  within(numberIn(least, MOST, unit), numberIn(0, MOST, unit), DEFAULT_TOLERANCE).optional();

const body = { pendulum: pendulumId.optional(), cart: name.describe('In place of pendulum').optional() };

const expectedReadings = Object.fromEntries(
  BODY_READING_NAMES.map((field) => [field, target(-MOST, BODY_READINGS[field])]),
) as Record<BodyReading, ReturnType<typeof target>>;

const expectedState = objectOf({
  time,
  ...body,
  angle: target(-MOST, STATE_UNITS.angle),
  angularVelocity: target(-MOST, STATE_UNITS.angularVelocity),
  x: target(-MOST, STATE_UNITS.x),
  y: target(-MOST, STATE_UNITS.y),
  position: target(-MOST, STATE_UNITS.position),
  velocity: target(-MOST, STATE_UNITS.velocity),
  ...expectedReadings,
});

function range(unit: Unit) {
  const limit = numberIn(-MOST, MOST, unit).optional();
  const tolerance = numberIn(0, MOST, unit).default(DEFAULT_TOLERANCE);
  return objectOf({ min: limit, max: limit, tolerance }).register(FIELD_FACTS, { hasOneUnit: true }).optional();
}

function band(unit: Unit) {
  const fields = { value: numberIn(-MOST, MOST, unit), tolerance: numberIn(0, MOST, unit) };
  return objectOf(fields).register(FIELD_FACTS, { hasOneUnit: true }).optional();
}

const toTime = time.optional().describe('Default: the end of the run');

const expectedBounds = objectOf({
  ...body,
  fromTime: time.optional().describe('Default 0'),
  toTime,
  angle: range(STATE_UNITS.angle),
  position: range(STATE_UNITS.position),
});

const expectedSettling = objectOf({
  ...body,
  byTime: time,
  toTime,
  angle: band(STATE_UNITS.angle),
  position: band(STATE_UNITS.position),
});

const expectedPeriod = objectOf({
  pendulum: pendulumId.optional().describe('May be left out if there is only one'),
  value: numberIn(0, MOST, 's'),
  tolerance: numberIn(0, MOST, 's').default(DEFAULT_TOLERANCE),
}).register(FIELD_FACTS, TARGET);

const ackMs = numberIn(0, 86_400_000, 'ms');
const expectedAck = objectOf({ participant: name, atMostMs: ackMs, toleranceMs: ackMs.default(0) });

export const expectationsSchema = objectOf({
  collisionCount: within(wholeNumberIn(0, MOST), wholeNumberIn(0, MOST), 0)
    .optional()
    .describe('The number of collisions by maxTime'),
  firstCollisionTime: target(0, 's').describe("The first collision's time"),
  states: listOf(expectedState, LIMITS.expectedStates).describe(
    "Pendulums' and carts' states at given times, after those instants' impacts and events",
  ),
  bounds: listOf(expectedBounds, LIMITS.expectedSpans).describe(
    "Limits on a pendulum's or an arm's angle or a cart's position, at every instant of a span of time",
  ),
  settling: listOf(expectedSettling, LIMITS.expectedSpans).describe(
    'An angle or a position that is within a tolerance of its value by byTime, and stays there',
  ),
  period: listOf(expectedPeriod, LIMITS.expectedSpans).describe("That of a pendulum's latest whole swing or turn"),
  missedDeadlines: wholeNumberIn(0, MOST).describe('The most samples that the controller may miss, in real time'),
  stateHash: textMatching(/^[\da-fA-F]{16}$/, '16 hexadecimal digits').describe('The hash at maxTime'),
  slowestAcks: listOf(expectedAck, LIMITS.participants).describe('Bounds on every ack of a participant'),
})
  .partial()
  .describe('What must hold for `pendulum run` to exit 0');

export type Expectations = z.output<typeof expectationsSchema>;
export type ExpectedState = z.output<typeof expectedState>;
export type ExpectedBounds = z.output<typeof expectedBounds>;
export type ExpectedSettling = z.output<typeof expectedSettling>;
export type ExpectedPeriod = z.output<typeof expectedPeriod>;
export type ExpectedAck = z.output<typeof expectedAck>;
