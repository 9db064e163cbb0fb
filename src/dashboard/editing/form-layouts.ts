// Which boxes each kind of thing has, in the order shown. The most edited come first, and the rare are folded away.
import { type FieldTable, mapFields, type NumberField } from '../../core/basics/field-table.js';
import { ARM_FIELDS, CART_FIELDS } from '../../core/model/cart-fields.js';
import { MECHANISM_FIELDS, PENDULUM_FIELDS } from '../../core/model/pendulum-fields.js';
import { SPRING_FIELDS } from '../../core/model/spring-fields.js';
import { LENGTH_FIELDS } from '../../core/parts/length/length-fields.js';

export interface Section {
  fields: FieldTable;
  /** With one, it is folded away. */
  fold?: { id: string; title: string };
}

/** A cart has a rail's form or an arm's. */
export type FormName = 'pendulum' | 'cart' | 'arm' | 'spring' | 'obstacle' | 'peg';

/** Where the table's own would not fit beside a box, or would not say that it is a starting value. */
const LABELS: Partial<Record<string, string>> = {
  angle: 'Start angle',
  angularVelocity: 'Start speed',
  position: 'Start place',
  velocity: 'Start speed',
  driveTorque: 'Drive',
  shakeFrequency: 'Shake',
  shakePhase: 'Phase',
  angularAcceleration: 'Accel.',
  stretchDamping: 'Damping',
  stretchVelocity: 'Its speed',
  snapRestitution: 'Snap bounce',
  hoistSpeed: 'Hoist',
  hoistAcceleration: 'Its accel.',
  pumpFrequency: 'Frequency',
  pumpPhase: 'Phase',
  'motor.torqueConstant': 'Constant',
  'motor.inertia': 'Rotor',
};

const relabelled = (table: FieldTable): FieldTable =>
  mapFields(table, (field, name) => ({ ...field, label: LABELS[name] ?? field.label }));

const only = <Table extends FieldTable>(table: Table, ...names: (keyof Table & string)[]): FieldTable =>
  Object.fromEntries(names.map((name) => [name, table[name]]));

const without = (table: FieldTable, ...others: FieldTable[]): FieldTable =>
  Object.fromEntries(Object.entries(table).filter(([name]) => !others.some((other) => name in other)));

const MOTOR_FIELDS = only(CART_FIELDS, 'motor', 'voltage', 'current');

/** A tick gives the body a motor, and each member then has a box. */
function motorSection(id: string, { hasPinion = false } = {}): Section {
  const { motor, voltage, current } = CART_FIELDS;
  const members = Object.entries(motor.members).filter(([name]) => hasPinion || name !== 'radius');
  const fields: FieldTable = { motor: { kind: 'flag', label: 'Fitted', help: motor.help }, voltage, current };
  for (const [name, member] of members) fields[`motor.${name}`] = { ...member, kind: 'number' };
  return { fold: { id, title: 'Motor' }, fields: relabelled(fields) };
}

/** Those named come first, and then the rest. */
const ordered = <Table extends FieldTable>(table: Table, ...first: (keyof Table & string)[]): FieldTable =>
  relabelled({ ...only(table, ...first), ...table });

const zeroByDefault = (field: NumberField): NumberField => ({ ...field, default: 0, whenAbsent: '0' });

const COORDINATE = { kind: 'number', unit: 'cm', range: PENDULUM_FIELDS.pivotX.range } as const;

// prettier-ignore
export const FORMS: Record<FormName, Section[]> = {
  pendulum: [
    { fields: without(ordered(PENDULUM_FIELDS, 'angle', 'angularVelocity', 'length', 'pivotX', 'pivotY', 'mass', 'gravity', 'damping', 'torque'), MECHANISM_FIELDS) },
    { fold: { id: 'mechanism', title: 'Rod, drive, friction, limits and mount' }, fields: relabelled(without(MECHANISM_FIELDS, MOTOR_FIELDS, LENGTH_FIELDS)) },
    { fold: { id: 'length', title: 'String, elastic and hoist' }, fields: ordered(LENGTH_FIELDS, 'string', 'stiffness', 'stretchDamping', 'stretch', 'stretchVelocity', 'snapRestitution', 'pump', 'pumpFrequency', 'pumpPhase') },
    motorSection('motor'),
  ],
  cart: [
    { fields: without(ordered(CART_FIELDS, 'position', 'velocity', 'mass', 'minPosition', 'maxPosition'), MOTOR_FIELDS, ARM_FIELDS) },
    motorSection('cart-motor', { hasPinion: true }),
  ],
  arm: [
    {
      fields: {
        ...ordered({ ...ARM_FIELDS, angle: zeroByDefault(ARM_FIELDS.angle), angularVelocity: zeroByDefault(ARM_FIELDS.angularVelocity) }, 'angle', 'angularVelocity', 'armLength', 'inertia', 'minAngle', 'maxAngle'),
        damping: { ...CART_FIELDS.damping, help: 'a torque of −damping·inertia·angularVelocity' },
        friction: PENDULUM_FIELDS.friction,
      },
    },
    motorSection('arm-motor'),
  ],
  spring: [
    {
      fields: {
        pendulum: { kind: 'pendulumId', label: 'From', help: 'the pendulum at one end' },
        otherPendulum: { kind: 'pendulumId', label: 'To', help: 'the pendulum at the other end' },
        ...SPRING_FIELDS,
        anchor: { kind: 'shape', label: 'Or to the point', help: 'a fixed point, in place of the other pendulum' },
      },
    },
  ],
  obstacle: [
    {
      fields: {
        radius: PENDULUM_FIELDS.radius,
        vertices: { ...PENDULUM_FIELDS.vertices, help: 'a point, the ends of a wall, or the corners of a convex polygon' },
      },
    },
  ],
  peg: [{ fields: { x: { ...COORDINATE, label: 'x', help: 'to the right' }, y: { ...COORDINATE, label: 'y', help: 'upward' } } }],
};
