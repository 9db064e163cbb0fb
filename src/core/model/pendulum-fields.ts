// A pendulum's fields. Each is also in proto/pendulum/v1, under the same name and in the same unit.
// A new field's default must change nothing, since what was stored before the field existed gets that default.
import { ANGLE_DOUBT, ANGLE_RANGE_RAD } from '../parts/angle-range-and-doubt.js';
import { JOINT_FORCE_FIELDS } from '../parts/joint-force-list.js';
import { defaultFiller, fieldsOf, type FieldTable, type NamesOf, type ValuesOf } from '../basics/field-table.js';
import type { Instruments } from './control-loop-types.js';
import type { Vector } from '../basics/physics/vector.js';
import { LENGTH_FIELDS, SHORTEST_ROD_CM } from '../parts/length/length-fields.js';

export const COORDINATE_RANGE_CM = [-1e8, 1e8] as const;
export const OFFSET_RANGE_CM = [-1e6, 1e6] as const;

/** Those of a point mass on a weightless rod. */
const SIMPLE_FIELDS = {
  pivotX: {
    kind: 'number',
    unit: 'cm',
    range: COORDINATE_RANGE_CM,
    default: 0,
    label: 'Pivot x',
    help: "the pivot's x",
  },
  pivotY: {
    kind: 'number',
    unit: 'cm',
    range: COORDINATE_RANGE_CM,
    default: { text: 'length, so that the bob rests at y = 0', of: ({ length }: { length: number }) => length },
    label: 'Pivot y',
    help: "the pivot's y",
  },
  angle: {
    kind: 'number',
    unit: 'rad',
    range: ANGLE_RANGE_RAD,
    default: 0,
    label: 'Angle',
    help: 'from straight down, positive toward +x',
    doubt: ANGLE_DOUBT,
  },
  angularVelocity: {
    kind: 'number',
    unit: 'rad/s',
    range: [-1e4, 1e4],
    default: 0,
    label: 'Velocity',
    help: 'positive toward +x',
  },
  length: {
    kind: 'number',
    unit: 'cm',
    range: [SHORTEST_ROD_CM, 1e6],
    default: 50,
    label: 'Length',
    help: "the rod's length",
    // No longer than a default bob is wide.
    doubt: { isSuspect: (cm: number) => cm > 0 && cm <= 4, looksLike: 'metres', meantUnit: 'm', factor: 100 },
  },
  mass: {
    kind: 'number',
    unit: 'kg',
    range: [0, 1e9],
    default: 1,
    label: 'Mass',
    help: "the bob's mass, which may be 0 with a rodMass",
  },
  gravity: {
    kind: 'number',
    unit: 'm/s²',
    range: [0, 1e4],
    default: 9.81,
    label: 'Gravity',
    help: 'the acceleration of free fall',
    // The Sun's is 274, and 981 is Earth's in cm/s².
    doubt: {
      isSuspect: (gravity: number) => gravity > 300,
      looksLike: 'cm/s²',
      advice: "the unit is m/s², in which Earth's is 9.81",
    },
  },
  damping: {
    kind: 'number',
    unit: '1/s',
    range: [0, 1e4],
    default: 0,
    label: 'Damping',
    help: 'the deceleration for each rad/s',
  },
  torque: {
    kind: 'number',
    unit: 'N·m',
    range: [-1e9, 1e9],
    default: 0,
    label: 'Torque',
    help: 'a constant torque at the pivot',
  },
  radius: {
    kind: 'number',
    unit: 'cm',
    range: [0, 1e6],
    default: {
      text: '2, or 0 for a shape',
      of: ({ vertices }: { vertices: Vector[] }) => (vertices.length > 0 ? 0 : 2),
    },
    label: 'Radius',
    help: "the disc's radius, or the shape's rounding",
  },
  vertices: {
    kind: 'shape',
    label: 'Shape',
    help: "a convex shape in place of the disc, from the bob's centre as it hangs",
  },
} as const satisfies FieldTable;

// prettier-ignore
export const JOINT_LIMIT_FIELDS = {
  minAngle: { kind: 'number', unit: 'rad', range: ANGLE_RANGE_RAD, label: 'Lower limit', help: "the least angle, less its parent's", doubt: ANGLE_DOUBT },
  maxAngle: { kind: 'number', unit: 'rad', range: ANGLE_RANGE_RAD, label: 'Upper limit', help: "the greatest angle, less its parent's", doubt: ANGLE_DOUBT },
} as const satisfies FieldTable;

/** Those that come with a kind of part. */
export const PENDULUM_PART_FIELDS = { ...JOINT_FORCE_FIELDS.ofPendulum, ...LENGTH_FIELDS, ...JOINT_LIMIT_FIELDS };

/** Each is 0 or absent in a simple pendulum. */
export const MECHANISM_FIELDS = {
  rodMass: {
    kind: 'number',
    unit: 'kg',
    range: [0, 1e9],
    default: 0,
    label: 'Rod mass',
    help: "the rod's mass, spread evenly from the pivot to the bob",
  },
  massOffset: {
    kind: 'number',
    unit: 'cm',
    range: OFFSET_RANGE_CM,
    default: 0,
    label: 'Mass offset',
    help: "the mass sits this far from the bob's centre toward the pivot",
  },
  inertia: {
    kind: 'number',
    unit: 'kg·m²',
    range: [0, 1e12],
    default: 0,
    label: 'Inertia',
    help: "the mass's moment of inertia about its own centre",
  },
  ...PENDULUM_PART_FIELDS,
  parent: { kind: 'pendulumId', label: 'Parent', help: 'the pendulum whose bob is the pivot' },
  cart: { kind: 'name', label: 'Cart', help: 'the cart that carries the pivot' },
} as const satisfies FieldTable;

export const PENDULUM_FIELDS = { ...SIMPLE_FIELDS, ...MECHANISM_FIELDS } as const;

export interface Pendulum extends ValuesOf<typeof PENDULUM_FIELDS>, Instruments {
  id: number;
}

export type PendulumFields = Partial<ValuesOf<typeof PENDULUM_FIELDS>>;

/** The numbers that every pendulum has. */
export type PendulumNumber = NamesOf<typeof PENDULUM_FIELDS, { kind: 'number'; default: unknown }>;

/** In the table's order. */
export const PENDULUM_NUMBERS = fieldsOf(PENDULUM_FIELDS).flatMap(([name, field]) =>
  field.kind === 'number' && field.default !== undefined ? [name as PendulumNumber] : [],
);

/** The numbers that a state leaves out while they are 0, so that simple pendulums cost no more for them. */
export type MechanismNumber = NamesOf<typeof MECHANISM_FIELDS, { kind: 'number'; default: unknown }>;
export const MECHANISM_NUMBERS = PENDULUM_NUMBERS.filter((name): name is MechanismNumber => name in MECHANISM_FIELDS);
export const SIMPLE_NUMBERS = PENDULUM_NUMBERS.filter(
  (name): name is Exclude<PendulumNumber, MechanismNumber> => name in SIMPLE_FIELDS,
);

/** The pendulum with the fields given, and the defaults of the rest. Anything else in `given` is left out. */
export const pendulumWith: (id: number, given: PendulumFields) => Pendulum = defaultFiller(PENDULUM_FIELDS);
