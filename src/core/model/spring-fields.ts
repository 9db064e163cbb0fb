// A spring's fields. Each is also in proto/pendulum/v1, under the same name and in the same unit.
import { defaultFiller, type FieldTable, type ValuesOf } from '../basics/field-table.js';
import { OFFSET_RANGE_CM, PENDULUM_FIELDS } from './pendulum-fields.js';
import type { Vector } from '../basics/physics/vector.js';

/** Besides its ends. */
export const SPRING_FIELDS = {
  stiffness: {
    kind: 'number',
    unit: 'N/m',
    range: [0, 1e9],
    default: 0,
    label: 'Stiffness',
    help: 'the tension for each metre of stretch',
  },
  damping: {
    kind: 'number',
    unit: 'N·s/m',
    range: [0, 1e9],
    default: 0,
    label: 'Damping',
    help: 'the tension for each m/s of lengthening',
  },
  offset: {
    kind: 'number',
    unit: 'cm',
    range: OFFSET_RANGE_CM,
    default: 0,
    label: 'Offset',
    help: "it is tied this far from each bob's centre toward the pivot",
  },
  restLength: {
    kind: 'number',
    unit: 'cm',
    range: [0, 1e9],
    label: 'Rest length',
    help: 'by default, its length with everything hanging straight down, unshaken',
    doubt: PENDULUM_FIELDS.length.doubt,
  },
} as const satisfies FieldTable;

/** Its default rest length depends on the scene that it is put into. */
export interface LooseSpring extends ValuesOf<typeof SPRING_FIELDS> {
  id: string;
  pendulum: number;
  /** Exactly one of these two is present. */
  otherPendulum?: number;
  anchor?: Vector;
}

export interface Spring extends LooseSpring {
  restLength: number;
}

const filled = defaultFiller(SPRING_FIELDS);

/** The spring with the ends and fields given, and the fixed defaults of the rest. */
export function springWith(id: string, given: Partial<LooseSpring> & { pendulum: number }): LooseSpring {
  const { pendulum, otherPendulum, anchor } = given;
  return {
    ...filled(id, given),
    pendulum,
    ...(otherPendulum !== undefined && { otherPendulum }),
    ...(anchor && { anchor }),
  };
}

export function pendulumsOfSpring({ pendulum, otherPendulum }: LooseSpring): number[] {
  return otherPendulum === undefined ? [pendulum] : [pendulum, otherPendulum];
}
