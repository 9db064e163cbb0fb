// Lone pendulums as rows of doubles, the way an instance is sent them, holds them and flies them.
import {
  MECHANISM_NUMBERS,
  PENDULUM_NUMBERS,
  SIMPLE_NUMBERS,
  type PendulumNumber,
} from '../../model/pendulum-fields.js';
import type { PendulumState } from '../../model/state-types.js';
import { bobAt } from '../../basics/physics/vector.js';
import { spend } from '../../basics/work-budget.js';
import { Columns } from '../bodies/body-number-columns.js';
import { Ledger } from '../../basics/physics/energy-ledger.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { driveOf, stiffnessOf } from '../../basics/physics/unit-factors.js';
import { finishLoneLegs } from './legs.js';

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
const flyers = new Columns();
/** The master keeps the real one. */
const unreadLedger = new Ledger();

/** Fills `flights` tick by tick, as the master would have flown them. One that runs away is left to the master to refuse. */
export function flyRows(rows: Float64Array, flights: Float64Array): void {
  const count = rows.length / DOUBLES_PER_ROW;
  flyers.growTo(count);
  const { kernel, loneList, velocity, stiffness, damping, freeDrive, inverseInertia } = flyers;
  for (let slot = 0, at = 0; slot < count; slot++, at += DOUBLES_PER_ROW) {
    loneList[slot] = slot;
    flyers.setAngle(slot, rows[at + FIELD.angle]);
    velocity[slot] = rows[at + FIELD.angularVelocity];
    stiffness[slot] = stiffnessOf(rows[at + FIELD.gravity], rows[at + FIELD.length]);
    damping[slot] = rows[at + FIELD.damping];
    freeDrive[slot] = driveOf(rows[at + FIELD.torque], rows[at + FIELD.mass], rows[at + FIELD.length]);
    // Any but 0, which would make it an obstacle.
    inverseInertia[slot] = 1;
  }
  const { endAngle, endVelocity, endSquares } = flyers;
  for (let to = 0; to < flights.length;) {
    spend(kernel.flyLoneToTickEnd(count));
    kernel.completeLoneLegs(count);
    for (let slot = 0; slot < count; slot++) {
      flights[to++] = endAngle[slot];
      flights[to++] = endVelocity[slot];
      flights[to++] = endSquares[slot];
    }
    finishLoneLegs(flyers, unreadLedger, count);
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
