import type { Pendulum } from '../../model/scenario.js';
import { MAX_PACE, paceOf } from './flight.js';
import { driveOf, stiffnessOf } from '../units.js';

/** Leaves room to gain speed before flight gives up. */
const MAX_STARTING_PACE = MAX_PACE / 5;

/** Why fields that are each in range make a pendulum too fast to simulate, if they do. */
export function tooFast({ angularVelocity, gravity, length, damping, torque, mass }: Pendulum): string | undefined {
  const pace = paceOf(angularVelocity, stiffnessOf(gravity, length), damping, driveOf(torque, mass, length));
  if (pace <= MAX_STARTING_PACE) return undefined;
  const fields = `angularVelocity ${angularVelocity}, torque ${torque}, mass ${mass} and length ${length}`;
  return `${fields} give motion at ${Math.round(pace)} rad/s; at most ${MAX_STARTING_PACE} rad/s is allowed`;
}
