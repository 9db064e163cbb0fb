// Lone pendulums as rows of doubles, the way an instance is sent them, holds them and flies them.
import {
  MECHANISM_NUMBERS,
  PENDULUM_NUMBERS,
  SIMPLE_NUMBERS,
  type PendulumNumber,
} from '../../model/pendulum-fields.js';
import type { PendulumState } from '../../model/reports.js';
import { TICK_SECONDS } from '../../model/time.js';
import { bobAt } from '../../model/vector.js';
import { Motion } from '../motion.js';
import { driveOf, stiffnessOf } from '../units.js';
import { flyToAngle } from './flight.js';

const NAMES = ['row', 'id', ...PENDULUM_NUMBERS];

/** Where each field lies in a row. */
export const FIELD = Object.fromEntries(NAMES.map((name, index) => [name, index])) as Record<
  'row' | 'id' | PendulumNumber,
  number
>;
export const DOUBLES_PER_ROW = NAMES.length;

/** The angle, the angular velocity and ∫ω²dt at a tick's end. */
export const DOUBLES_PER_FLIGHT = 3;

const motion = new Motion();

/** Fills `flights`, tick by tick rather than row by row, so that the processor can overlap one flight with the next. */
export function flyRows(rows: Float64Array, flights: Float64Array): void {
  const { angle, angularVelocity, length, mass, gravity, damping, torque } = FIELD;
  const doublesPerTick = (rows.length / DOUBLES_PER_ROW) * DOUBLES_PER_FLIGHT;
  for (let to = 0; to < flights.length;) {
    for (let at = 0; at < rows.length; at += DOUBLES_PER_ROW, to += DOUBLES_PER_FLIGHT) {
      if (to < doublesPerTick) motion.set(rows[at + angle], rows[at + angularVelocity]);
      else motion.set(flights[to - doublesPerTick], flights[to - doublesPerTick + 1]);
      const stiffness = stiffnessOf(rows[at + gravity], rows[at + length]);
      const drive = driveOf(rows[at + torque], rows[at + mass], rows[at + length]);
      flyToAngle(motion, stiffness, rows[at + damping], drive, TICK_SECONDS);
      flights[to] = motion.angle;
      flights[to + 1] = motion.velocity;
      flights[to + 2] = motion.squares;
    }
  }
}

export function stateOfRow(rows: Float64Array, row: number): PendulumState {
  const at = row * DOUBLES_PER_ROW;
  const state = { id: rows[at + FIELD.id] } as PendulumState;
  for (const field of SIMPLE_NUMBERS) state[field] = rows[at + FIELD[field]];
  for (const field of MECHANISM_NUMBERS) if (rows[at + FIELD[field]] !== 0) state[field] = rows[at + FIELD[field]];
  const { sin, cos } = motion.set(state.angle, 0);
  return Object.assign(state, bobAt({ pivotX: state.pivotX, pivotY: state.pivotY, sin, cos }, state.length));
}
