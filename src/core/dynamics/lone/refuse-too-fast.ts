import type { Pendulum } from '../../model/scenario.js';
import type { Columns } from '../bodies/body-number-columns.js';
import { BLANK_PENDULUM } from '../bodies/blank-pendulum.js';
import { MAX_PACE, paceOf } from './speed-bounds.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE, ownInertiaOf } from '../../basics/physics/unit-factors.js';

/** Leaves room to gain speed before flight gives up. */
const MAX_STARTING_PACE = MAX_PACE / 5;
const FURTHER_FIELDS = ['rodMass', 'massOffset', 'inertia', 'drag', 'driveTorque', 'driveFrequency'] as const;

/** If it hung alone, with the speed that its torques can add in so many seconds. */
export function paceAlone(pendulum: Pendulum, withinSeconds: number): number {
  const { angularVelocity, gravity, length, damping, torque, mass, rodMass, massOffset, drag, driveTorque } = pendulum;
  const inertia = ownInertiaOf(pendulum);
  const drive = ((Math.abs(torque) + Math.abs(driveTorque)) * CORE_UNITS_PER_JOULE) / inertia;
  const stiffness =
    (CM_PER_METRE * gravity * Math.abs(mass * (length - massOffset) + (rodMass * length) / 2)) / inertia;
  const speed = Math.abs(angularVelocity) + drive * withinSeconds;
  const drivePace = driveTorque === 0 ? 0 : 2 * Math.PI * pendulum.driveFrequency;
  return Math.max(drivePace, paceOf(speed, stiffness, damping + drag * Math.abs(angularVelocity), drive));
}

/** Why fields that are each in range make a pendulum too fast to simulate, if they do. */
export function tooFast(pendulum: Pendulum): string | undefined {
  const { angularVelocity, length, torque, mass } = pendulum;
  if (ownInertiaOf(pendulum) === 0)
    return 'it has no inertia about its pivot; give it a mass away from there, a rodMass or an inertia';
  const pace = paceAlone(pendulum, 0);
  if (pace <= MAX_STARTING_PACE) return undefined;
  const others = FURTHER_FIELDS.filter((field) => pendulum[field] !== 0).map(
    (field) => `${field} ${pendulum[field]}, `,
  );
  const fields = `angularVelocity ${angularVelocity}, torque ${torque}, ${others.join('')}mass ${mass} and length ${length}`;
  return `${fields} give motion at ${Math.round(pace)} rad/s; at most ${MAX_STARTING_PACE} rad/s is allowed`;
}

const trial = { ...BLANK_PENDULUM };

/** The same for the pendulum in a slot, if it had that velocity and torque. A leg asks it of each, so nothing is copied whole. */
export function tooFastWith({ given }: Columns, slot: number, velocity: number, torque: number): string | undefined {
  trial.angularVelocity = velocity;
  trial.torque = torque;
  trial.gravity = given.gravity[slot];
  trial.length = given.length[slot];
  trial.damping = given.damping[slot];
  trial.mass = given.mass[slot];
  trial.rodMass = given.rodMass[slot];
  trial.massOffset = given.massOffset[slot];
  trial.inertia = given.inertia[slot];
  trial.drag = given.drag[slot];
  trial.driveTorque = given.driveTorque[slot];
  trial.driveFrequency = given.driveFrequency[slot];
  return tooFast(trial);
}
