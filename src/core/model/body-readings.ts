// What bodies report besides their coordinates, where they have the part for it. Tables give each a column.
import { LENGTH_FIELDS } from '../parts/length/length-fields.js';
import { READING_UNITS } from './part-fields.js';
import { PENDULUM_FIELDS } from './pendulum-fields.js';

/** In the order of their columns. */
export const BODY_READINGS = {
  ...READING_UNITS,
  length: PENDULUM_FIELDS.length.unit,
  hoistSpeed: LENGTH_FIELDS.hoistSpeed.unit,
  stretch: LENGTH_FIELDS.stretch.unit,
  stretchVelocity: LENGTH_FIELDS.stretchVelocity.unit,
  tension: 'N',
} as const;

export type BodyReading = keyof typeof BODY_READINGS;
export type BodyReadings = Partial<Record<BodyReading, number>>;

export const BODY_READING_NAMES = Object.keys(BODY_READINGS) as BodyReading[];

/** A state, a body or a change as it was given, or an entry of `forces`. */
type Fields = Partial<Record<string, unknown>>;

const hasWinch = ({ hoistSpeed, hoistAcceleration, pump }: Fields): boolean =>
  (hoistSpeed ?? hoistAcceleration ?? pump) !== undefined;
const hasStretch = ({ stiffness, string, stretch }: Fields): boolean =>
  Boolean(stiffness) || string === true || stretch !== undefined;
const hasChangingLength = (body: Fields): boolean => hasWinch(body) || hasStretch(body) || body.tension !== undefined;

const IS_REPORTED_BY: Record<BodyReading, (body: Fields) => boolean> = {
  current: ({ motor, current }) => (motor ?? current) !== undefined,
  length: hasChangingLength,
  hoistSpeed: hasWinch,
  stretch: hasStretch,
  stretchVelocity: hasStretch,
  tension: hasChangingLength,
};

/** Those that any of the bodies reports, in order. */
export const readingsReportedBy = (bodies: readonly object[]): BodyReading[] =>
  BODY_READING_NAMES.filter((name) => bodies.some(IS_REPORTED_BY[name]));

/** Out of a state. Every pendulum's has a `length`, but only one that can change is a reading. */
export function readingsOfState(state: BodyReadings): BodyReadings {
  const readings: BodyReadings = {};
  for (const name of readingsReportedBy([state])) {
    // A winch that has yet to move is left out of the mechanism.
    const value = state[name] ?? (name === 'hoistSpeed' ? 0 : undefined);
    if (value !== undefined) readings[name] = value;
  }
  return readings;
}
