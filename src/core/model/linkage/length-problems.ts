// What can be wrong with a pendulum's hoist, pump, spring or string.
import { canStretch } from '../../parts/length/length-fields.js';
import { givenOf } from '../part-fields.js';
import type { Pendulum, PendulumFields } from '../pendulum-fields.js';

const NEED_A_BARE_ROD = {
  hoistSpeed: 'a hoist',
  hoistAcceleration: 'a hoist',
  pump: 'a pump',
  stiffness: 'a spring in place of the rod',
  string: 'a string',
} as const;

/** Those of its fields that mean nothing with the `stiffness` and `string` that it has, each with what it needs. */
function baselessFieldsOf(fields: PendulumFields): [field: keyof PendulumFields, need: string][] {
  const { stiffness, string } = fields;
  const baseless: [keyof PendulumFields, string][] = [];
  if (!canStretch(givenOf(fields))) {
    const need = 'a rod does not stretch; give it a stiffness, or make it a string';
    baseless.push(['stretch', need], ['stretchVelocity', need]);
  }
  if (!stiffness) baseless.push(['stretchDamping', 'it damps only a spring; give it a stiffness']);
  if (!string) baseless.push(['snapRestitution', 'only a string snaps taut; make it a string']);
  else if (stiffness)
    baseless.push(['snapRestitution', 'a string with a stiffness stretches and never snaps; use stretchDamping']);
  return baseless.filter(([field]) => fields[field] !== undefined);
}

/** What a pendulum had, or has by default, and loses with the `string` or `stiffness` that is given: each as undefined. */
export function fieldsEndingWith(given: PendulumFields, before: PendulumFields): PendulumFields {
  if (!('string' in given || 'stiffness' in given)) return {};
  const ending = baselessFieldsOf({ ...before, ...given }).filter(([field]) => given[field] === undefined);
  return Object.fromEntries(ending.map(([field]) => [field, undefined]));
}

/** Nothing that it checks changes as the pendulum moves. */
export function problemOfLengthFields(pendulum: Pendulum): string | undefined {
  const { rodMass, mass, string } = pendulum;
  for (const [field, what] of rodMass === 0 ? [] : Object.entries(NEED_A_BARE_ROD)) {
    const value = pendulum[field as keyof typeof NEED_A_BARE_ROD];
    if (value)
      return `${field} is ${value}, but ${what} needs a rod with no mass, and rodMass is ${rodMass}; put that mass in the bob`;
  }
  if (mass === 0 && canStretch(givenOf(pendulum)))
    return `mass is 0, but a bob on a ${string ? 'string' : 'spring'} needs a mass`;
  const rigid = string && (['massOffset', 'inertia'] as const).find((field) => pendulum[field] !== 0);
  if (rigid)
    return `${rigid} is ${pendulum[rigid]}, but a string cannot turn its bob, which is a point mass; leave it out`;
  const [field, need] = baselessFieldsOf(pendulum).find(([name]) => pendulum[name]) ?? [];
  return field && `${field} is ${Number(pendulum[field])}, but ${String(need)}, or leave ${field} out`;
}

/** Of the lengths that it starts from or is set to. */
export function problemOfLengths({ length, pump = 0, stretch = 0, string, stiffness }: Pendulum): string | undefined {
  if (Math.abs(pump) >= length)
    return `pump is ${pump}, which would draw the bob through its pivot; its size must be below the length, ${length} cm`;
  if (stretch < -length)
    return `stretch is ${stretch}, but the bob is at its pivot at ${-length} cm; it must be at least that`;
  if (stretch > 0 && string && !stiffness)
    return `stretch is ${stretch}, but a string with no stiffness does not stretch; it must be 0, or below for a slack one`;
  return undefined;
}

/** A change of anything else is let through, wherever the run has taken the lengths. */
export function problemOfNewLengths(before: Pendulum, after: Pendulum): string | undefined {
  const fields = ['length', 'pump', 'stretch', 'string', 'stiffness'] as const;
  return fields.some((field) => before[field] !== after[field]) ? problemOfLengths(after) : undefined;
}
