// A cart's fields. Each is also in proto/pendulum/v1, under the same name and in the same unit.
import { JOINT_FORCE_FIELDS } from '../parts/joint-force-list.js';
import { FREQUENCY_RANGE_HZ } from '../parts/oscillator.js';
import { defaultFiller, type FieldTable, type ValuesOf } from '../basics/field-table.js';
import type { Instruments } from './control-loop-types.js';
import { COORDINATE_RANGE_CM, PENDULUM_FIELDS } from './pendulum-fields.js';

const SHAKE_RANGE_CM = [-1e6, 1e6] as const;
const LENGTH_DOUBT = PENDULUM_FIELDS.length.doubt;
const STOP_DOUBT = { ...LENGTH_DOUBT, isSuspect: (cm: number) => LENGTH_DOUBT.isSuspect(Math.abs(cm)) };

const { angle, angularVelocity, torque, minAngle, maxAngle } = PENDULUM_FIELDS;

/** With `armLength`, a cart is the tip of an arm that turns about a vertical axis, and has these in place of its own. */
// prettier-ignore
export const ARM_FIELDS = {
  armLength: { kind: 'number', unit: 'cm', range: [0.001, 1e6], label: 'Arm length', help: 'makes the cart the tip of an arm that turns about a vertical axis', whenAbsent: 'a cart on a rail', doubt: LENGTH_DOUBT },
  angle: { kind: 'number', unit: 'rad', range: angle.range, label: 'Angle', help: "an arm's; as it rises, the tip moves toward its pendulums' +x", doubt: angle.doubt },
  angularVelocity: { kind: 'number', unit: 'rad/s', range: angularVelocity.range, label: 'Velocity', help: "an arm's; setting a servo's is a jolt, which its pendulums feel" },
  inertia: { kind: 'number', unit: 'kg·m²', range: [1e-12, 1e12], label: 'Inertia', help: "an arm's, about its axis; with it, torques move the arm", whenAbsent: 'a servo' },
  torque: { kind: 'number', unit: 'N·m', range: torque.range, label: 'Torque', help: 'a constant torque on an arm with an inertia' },
  angularAcceleration: { kind: 'number', unit: 'rad/s²', range: [-1e6, 1e6], label: 'Acceleration', help: 'what a servo arm follows exactly' },
  minAngle: { ...minAngle, label: 'Lower stop', help: "an arm's lower end stop" },
  maxAngle: { ...maxAngle, label: 'Upper stop', help: "an arm's upper end stop" },
} as const satisfies FieldTable;

/** What an arm calls each of a cart's fields. */
export const ARM_NAMES = {
  position: 'angle',
  velocity: 'angularVelocity',
  mass: 'inertia',
  force: 'torque',
  acceleration: 'angularAcceleration',
  minPosition: 'minAngle',
  maxPosition: 'maxAngle',
} as const;

export const isArm = ({ armLength }: { armLength?: number }): boolean => armLength !== undefined;

export const CART_FIELDS = {
  position: {
    kind: 'number',
    unit: 'cm',
    range: COORDINATE_RANGE_CM,
    default: 0,
    label: 'Position',
    help: "along x; it is added to its pendulums' pivotX",
  },
  velocity: {
    kind: 'number',
    unit: 'cm/s',
    range: [-1e6, 1e6],
    default: 0,
    label: 'Velocity',
    help: "positive toward +x; setting a servo's is a jolt, which its pendulums feel",
  },
  force: {
    kind: 'number',
    unit: 'N',
    range: [-1e9, 1e9],
    default: 0,
    label: 'Force',
    help: 'a constant force on a cart with a mass',
  },
  damping: {
    kind: 'number',
    unit: '1/s',
    range: [0, 1e4],
    default: 0,
    label: 'Damping',
    help: 'a force of −damping·mass·velocity',
  },
  ...JOINT_FORCE_FIELDS.ofCart,
  acceleration: {
    kind: 'number',
    unit: 'm/s²',
    range: [-1e4, 1e4],
    default: 0,
    label: 'Acceleration',
    help: 'what a servo follows exactly',
  },
  shakeX: {
    kind: 'number',
    unit: 'cm',
    range: SHAKE_RANGE_CM,
    default: 0,
    label: 'Shake x',
    help: "the amplitude of a servo's shake along x",
  },
  shakeY: {
    kind: 'number',
    unit: 'cm',
    range: SHAKE_RANGE_CM,
    default: 0,
    label: 'Shake y',
    help: "the amplitude of a servo's shake along y",
  },
  shakeFrequency: {
    kind: 'number',
    unit: 'Hz',
    range: FREQUENCY_RANGE_HZ,
    default: 0,
    label: 'Shake frequency',
    help: 'the pivots move by shake·sin(2π·shakeFrequency·t + shakePhase)',
  },
  shakePhase: {
    kind: 'number',
    unit: 'rad',
    range: PENDULUM_FIELDS.angle.range,
    default: 0,
    label: 'Shake phase',
    help: "the shake's phase at time 0",
    doubt: PENDULUM_FIELDS.angle.doubt,
  },
  mass: {
    kind: 'number',
    unit: 'kg',
    range: [1e-6, 1e9],
    label: 'Mass',
    help: 'with it, forces move the cart; without it, the cart is a servo',
    whenAbsent: 'a servo',
  },
  minPosition: {
    kind: 'number',
    unit: 'cm',
    range: COORDINATE_RANGE_CM,
    label: 'Left stop',
    help: 'the lower end stop',
    doubt: STOP_DOUBT,
  },
  maxPosition: {
    kind: 'number',
    unit: 'cm',
    range: COORDINATE_RANGE_CM,
    label: 'Right stop',
    help: 'the upper end stop',
    doubt: STOP_DOUBT,
  },
  ...ARM_FIELDS,
} as const satisfies FieldTable;

export interface Cart extends ValuesOf<typeof CART_FIELDS>, Instruments {
  id: string;
}

export type CartFields = Partial<ValuesOf<typeof CART_FIELDS>>;

/** The cart with the fields given, and the defaults of the rest. Anything else in `given` is left out. */
export const cartWith: (id: string, given: CartFields) => Omit<Cart, keyof Instruments> = defaultFiller(CART_FIELDS);
