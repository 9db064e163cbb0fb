// The optional numbers and the groups that kinds of part add to pendulums and carts. Only the bodies that have them
// keep them, as numbers by name, with a group's members as `group.member`.
import {
  filledGroup,
  optionalNamesOf,
  type FieldTable,
  type Group,
  type GroupField,
  type Unit,
} from '../basics/field-table.js';
import { present } from '../basics/without-undefined.js';
import type { Given } from '../parts/coordinates/coordinate.js';
import type { Site } from '../parts/forces/joint-force-kind.js';
import { JOINT_FORCE_FIELDS, KINDS, READINGS, type Reading } from '../parts/joint-force-list.js';
import { PENDULUM_PART_FIELDS } from './pendulum-fields.js';
import { canStretch } from '../parts/length/length-fields.js';

export type Numbers = Record<string, number>;
type Body = Partial<Record<string, unknown>>;

const optionalIn = (table: FieldTable) => optionalNamesOf(table).map((name) => [name, table[name]] as const);

const FIELDS = new Map([...optionalIn(PENDULUM_PART_FIELDS), ...optionalIn(JOINT_FORCE_FIELDS.ofCart)]);
const GROUPS = [...FIELDS].filter((entry): entry is [string, GroupField] => entry[1].kind === 'group');

export const PART_FIELDS = [...FIELDS.keys()];
export const READING_FIELDS = READINGS.map(({ field }) => field);
const STRETCH_STATES = ['stretch', 'stretchVelocity'];
export const STEADY_PART_FIELDS = PART_FIELDS.filter((name) => ![...READING_FIELDS, ...STRETCH_STATES].includes(name));

export const READING_UNITS = Object.fromEntries(
  [...FIELDS].flatMap(([name, field]) =>
    field.kind === 'number' && READING_FIELDS.includes(name) ? [[name, field.unit]] : [],
  ),
) as Record<Reading, Unit>;

export const hasPartFields = (body: object): boolean => PART_FIELDS.some((name) => (body as Body)[name] !== undefined);

/** A field or a group's member. A flag is 1 or 0. */
export function numberNamed(body: object, name: string): number | undefined {
  const [field, ...member] = name.split('.');
  const value = (body as Body)[field];
  if (typeof value === 'boolean') return Number(value);
  return (member.length > 0 ? (value as Group | undefined)?.[member[0]] : value) as number | undefined;
}

export function givenOf(body: object): Given {
  return (name) => numberNamed(body, name) ?? 0;
}

/** Of a reading: it is among the body's fields, and does not just follow from the others. */
export function isStateOf(body: object, reading: string): boolean {
  return (
    reading in body && READINGS.every(({ field, isStateWith }) => field !== reading || numberNamed(body, isStateWith))
  );
}

/** The fields must be numbers, flags and groups, or undefined. */
export function flattened(fields: object, names = Object.keys(fields)): Numbers {
  const numbers: Numbers = {};
  for (const name of names) {
    const value = (fields as Partial<Record<string, number | boolean | Numbers>>)[name];
    if (typeof value === 'number' || typeof value === 'boolean') numbers[name] = Number(value);
    else for (const [member, number] of Object.entries(value ?? {})) numbers[`${name}.${member}`] = number;
  }
  return numbers;
}

export function nested(numbers: Numbers): object {
  const fields: Record<string, number | boolean | Numbers> = {};
  for (const [name, number] of Object.entries(numbers)) {
    const dot = name.indexOf('.');
    if (dot < 0) fields[name] = FIELDS.get(name)?.kind === 'flag' ? number !== 0 : number;
    else ((fields[name.slice(0, dot)] ??= {}) as Numbers)[name.slice(dot + 1)] = number;
  }
  return fields;
}

/** As a spread, but a group keeps the members that `fields` does not name. */
export function withFields<Before extends object, Fields extends object>(
  before: Before,
  fields: Fields,
): Before & Fields {
  const after: Body = { ...before, ...fields };
  for (const [name] of GROUPS) {
    const given = (fields as Body)[name] as Group | undefined;
    if (given) after[name] = { ...((before as Body)[name] as Group | undefined), ...present(given) };
  }
  return after as Before & Fields;
}

/** The same for a body in a run. A state that the change leaves no part for ends with it. */
export function changedBody<Before extends object>(before: Before, fields: Partial<Before>): Before {
  const after: Body = withFields(before, fields);
  for (const [name, field] of GROUPS) if (after[name]) after[name] = filledGroup(field, after[name]);
  for (const { field, isStateWith } of READINGS)
    if (field in before && !(field in fields) && !numberNamed(after, isStateWith)) after[field] = undefined;
  for (const field of STRETCH_STATES)
    if (field in before && !(field in fields) && !canStretch(givenOf(after))) after[field] = undefined;
  return after as Before;
}

type Carrier = Partial<Record<'mass' | 'armLength' | 'inertia', number>>;

function siteOfCart({ mass, armLength, inertia }: Carrier): Site {
  if (armLength === undefined) return mass === undefined ? 'servo' : 'cart';
  return inertia === undefined ? 'servo' : 'arm';
}

export function problemOfParts(body: Carrier, noun: 'pendulum' | 'cart'): string | undefined {
  if (!hasPartFields(body)) return undefined;
  for (const [group, { members }] of GROUPS) {
    if (!(body as Body)[group]) continue;
    const needed = Object.keys(members).filter((name) => members[name].isNeeded);
    const missing = needed.find((name) => numberNamed(body, `${group}.${name}`) === undefined);
    if (missing) return `${group}.${missing} is missing; a ${group} needs ${needed.join(' and ')}`;
  }
  const site = noun === 'cart' ? siteOfCart(body) : noun;
  const given = givenOf(body);
  return KINDS.map((Kind) => Kind.problemOf?.(given, site)).find((problem) => problem !== undefined);
}

export function hasPartActingAtRest(body: object): boolean {
  const given = givenOf(body);
  return KINDS.some((Kind) => given(Kind.presence) !== 0 && Kind.actsAtRest?.(given));
}
