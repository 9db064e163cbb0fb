// All that can be charted over time, and how each is read from a moment of the run.
import type { Unit } from '../../../core/basics/field-table.js';
import type { FormulaInput } from '../../../core/formula/expression.js';
import { type BodyReading, readingsOfState } from '../../../core/model/body-readings.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { heldJoulesOf } from '../../../core/model/energy-terms.js';
import type { CartState, PendulumState } from '../../../core/model/state-types.js';
import { instrumentUnitOf } from '../../../core/scenario/loop-and-list-fields.js';
import type { Scenery } from '../../../lab/runs/scenery.js';
import { formulaInputOf } from './formula-inputs.js';
import { WEIGHT_FIELDS } from '../hidden-fields.js';
import { type FullMoment } from '../shown-moment.js';

type Body = PendulumState | CartState;
/** A curve's owner, and its value. */
type Reading = [owner: BodyId, value: number | undefined];

export interface Quantity {
  name: string;
  unit: Unit | 'J';
  read(moment: FullMoment, scenery: Scenery): Reading[];
  /** Fields that could be read off its chart, so that it is not offered while one is hidden. */
  reveals?: readonly string[];
  /** What is read is charted as its mean rate of change from sample to sample, times this. */
  rateFactor?: number;
}

const isPendulum = (body: Body): body is PendulumState => typeof body.id === 'number';

const ofPendulums =
  (read: (pendulum: PendulumState) => number): Quantity['read'] =>
  ({ pendulums }) =>
    pendulums.map((pendulum) => [pendulum.id, read(pendulum)]);
const ofArms =
  (name: 'angle' | 'angularVelocity'): Quantity['read'] =>
  ({ carts }) =>
    carts.map((cart) => [cart.id, cart[name]]);
const ofCarts =
  (name: 'position' | 'velocity'): Quantity['read'] =>
  ({ carts }) =>
    carts.map((cart) => [cart.id, cart.angle === undefined ? cart[name] : undefined]);
const ofBodies =
  (read: (body: Body, moment: FullMoment, scenery: Scenery) => number | undefined): Quantity['read'] =>
  (moment, scenery) =>
    [...moment.pendulums, ...moment.carts].map((body) => [body.id, read(body, moment, scenery)]);
const ofReading = (name: BodyReading) => ofBodies((body) => readingsOfState(body)[name]);

function appliedTorqueOf({ torque, driveTorque, driveFrequency = 0, drivePhase = 0 }: PendulumState, time: number) {
  if (!torque && !driveTorque) return undefined;
  return torque + (driveTorque ?? 0) * Math.cos(2 * Math.PI * driveFrequency * time + drivePhase);
}

function commandIn(unit: Unit): Quantity {
  const read = ofBodies((body, _, { carts }) => {
    if (body.command === undefined) return undefined;
    const fields = isPendulum(body) ? body : carts.get(body.id);
    return fields && instrumentUnitOf('actuator.limit', fields, !isPendulum(body)) === unit ? body.command : undefined;
  });
  return { name: 'command', unit, read };
}

const formulaFor = (input: FormulaInput, words: string, unit: Unit): Quantity => ({
  name: `${words} by formula`,
  unit,
  read: ofBodies(({ id }, moment, { forces }) => formulaInputOf(forces, id, input, moment)),
});

export const ANGLE: Quantity = { name: 'angle', unit: 'rad', read: ofPendulums(({ angle }) => angle) };
export const ANGULAR_VELOCITY: Quantity = {
  name: 'angular velocity',
  unit: 'rad/s',
  read: ofPendulums(({ angularVelocity }) => angularVelocity),
};
export const BOB_X: Quantity = {
  name: 'bob’s x from its pivot',
  unit: 'cm',
  read: ofPendulums(({ angle, length }) => length * Math.sin(angle)),
  reveals: ['length'],
};

/** The first that a scene has is shown, unless another matters more. */
export const READINGS: Quantity[] = [
  { name: 'cart position', unit: 'cm', read: ofCarts('position') },
  { name: 'cart velocity', unit: 'cm/s', read: ofCarts('velocity') },
  { name: 'cart acceleration', unit: 'm/s²', read: ofCarts('velocity'), rateFactor: 0.01, reveals: ['acceleration'] },
  { name: 'arm angle', unit: 'rad', read: ofArms('angle') },
  { name: 'arm speed', unit: 'rad/s', read: ofArms('angularVelocity') },
  { name: 'current', unit: 'A', read: ofReading('current') },
  { name: 'tension', unit: 'N', read: ofReading('tension'), reveals: WEIGHT_FIELDS },
  { name: 'stretch', unit: 'cm', read: ofReading('stretch') },
  { name: 'length', unit: 'cm', read: ofReading('length'), reveals: ['length'] },
  {
    name: 'energy',
    unit: 'J',
    read: ({ energy }) => [
      ['total', heldJoulesOf(energy)],
      ['kinetic', energy.kinetic],
      ['potential', heldJoulesOf(energy) - energy.kinetic],
    ],
    reveals: WEIGHT_FIELDS,
  },
  ANGULAR_VELOCITY,
  BOB_X,
  { name: 'bob’s height', unit: 'cm', read: ofPendulums(({ y }) => y), reveals: ['length', 'pivotY'] },
  {
    name: 'applied torque',
    unit: 'N·m',
    read: ({ pendulums, time }) => pendulums.map((pendulum) => [pendulum.id, appliedTorqueOf(pendulum, time)]),
    reveals: ['torque', 'driveTorque', 'driveFrequency', 'drivePhase'],
  },
  {
    name: 'voltage',
    unit: 'V',
    read: ({ pendulums }) => pendulums.map(({ id, voltage }) => [id, voltage === 0 ? undefined : voltage]),
    reveals: ['voltage'],
  },
  ...(['N', 'N·m', 'V', 'm/s²', 'rad/s²'] as const).map(commandIn),
  formulaFor('torque', 'torque', 'N·m'),
  formulaFor('force', 'force', 'N'),
  formulaFor('voltage', 'voltage', 'V'),
  formulaFor('acceleration', 'acceleration', 'm/s²'),
  formulaFor('angularAcceleration', 'arm acceleration', 'rad/s²'),
  formulaFor('hoistAcceleration', 'hoisting', 'm/s²'),
];

export const QUANTITIES = [ANGLE, ...READINGS];
