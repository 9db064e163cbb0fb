// Every kind of force at a joint. Nothing else names them.
import { Damping } from './forces/damping.js';
import { Drag } from './forces/drag.js';
import { Drive } from './forces/drive.js';
import { Friction } from './forces/friction.js';
import type { JointForceKind } from './forces/joint-force-kind.js';
import { Motor } from './forces/motor.js';

/** Their forces are added in this order, which the bits depend on. So a new kind goes last. */
export const JOINT_FORCES = [Drive, Damping, Friction, Drag, Motor] as const satisfies readonly JointForceKind[];

export const KINDS: readonly JointForceKind[] = JOINT_FORCES;

type Kind = (typeof JOINT_FORCES)[number];
type All<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer Each) => void
  ? Each
  : never;

function merged<Key extends string>(key: Key): All<Extract<Kind, Record<Key, unknown>>[Key]> {
  const kinds: readonly object[] = JOINT_FORCES;
  return Object.assign({}, ...kinds.map((kind) => (kind as Partial<Record<Key, object>>)[key])) as never;
}

/** What they add to the tables of fields. */
export const JOINT_FORCE_FIELDS = { ofPendulum: merged('pendulumFields'), ofCart: merged('cartFields') };

export type Reading = keyof ReturnType<typeof merged<'readings'>>;
export type PartEnergyTerm = keyof ReturnType<typeof merged<'energyTerms'>>;

/** What they report of a body. `presence` is that of the kind. */
export const READINGS = KINDS.flatMap(({ presence, readings = {} }) =>
  Object.entries(readings).map(([field, { isStateWith }]) => ({ field, presence, isStateWith })),
);
