import type { Pendulum } from '../../model/scenario.js';
import { MAX_PACE, paceOf } from './flight.js';
import { driveOf, stiffnessOf } from '../units.js';

/** Leaves room to gain speed before flight gives up. */
const MAX_STARTING_PACE = MAX_PACE / 5;

/** If it hung alone, with the speed that its torque can add in so many seconds. */
export function paceAlone(
  { angularVelocity, gravity, length, damping, torque, mass }: Pendulum,
  withinSeconds: number,
): number {
  const drive = driveOf(torque, mass, length);
  return paceOf(
    Math.abs(angularVelocity) + Math.abs(drive) * withinSeconds,
    stiffnessOf(gravity, length),
    damping,
    drive,
  );
}

/** Why fields that are each in range make a pendulum too fast to simulate, if they do. */
export function tooFast(pendulum: Pendulum): string | undefined {
  const { angularVelocity, length, torque, mass } = pendulum;
  const pace = paceAlone(pendulum, 0);
  if (pace <= MAX_STARTING_PACE) return undefined;
  const fields = `angularVelocity ${angularVelocity}, torque ${torque}, mass ${mass} and length ${length}`;
  return `${fields} give motion at ${Math.round(pace)} rad/s; at most ${MAX_STARTING_PACE} rad/s is allowed`;
}
