// The things of a scenario that can be picked and edited.
import { CART_FIELDS } from '../../core/model/cart-fields.js';
import type { Subject } from '../../core/model/event-kinds.js';
import type { FieldTable } from '../../core/basics/field-table.js';
import { PENDULUM_FIELDS } from '../../core/model/pendulum-fields.js';
import type { Scenario } from '../../core/model/scenario.js';
import { SPRING_FIELDS } from '../../core/model/spring-fields.js';
import type { Update } from '../../core/scenario/partial-update.js';

export type Noun = Subject['noun'];
export type Item = { id: number | string } & Partial<Record<string, unknown>>;

export const NOUNS = ['pendulum', 'cart', 'spring', 'obstacle'] as const;

const { angle, angularVelocity, length, radius, ...otherPendulumFields } = PENDULUM_FIELDS;
const { vertices, rodMass, ...plainFields } = otherPendulumFields;
const { mass, minPosition, maxPosition, position, velocity, ...otherCartFields } = CART_FIELDS;
const { pivotX, pivotY, mass: bobMass, gravity, damping, torque, ...mechanismFields } = plainFields;

/** In the order shown: the most edited come first. */
export const FIELDS: Record<Noun, FieldTable> = {
  pendulum: {
    angle: { ...angle, label: 'Start angle' },
    angularVelocity: { ...angularVelocity, label: 'Start speed' },
    length,
    ...{ pivotX, pivotY, mass: bobMass, gravity, damping, torque, radius, vertices, rodMass },
    ...mechanismFields,
  },
  cart: {
    position: { ...position, label: 'Start place' },
    velocity: { ...velocity, label: 'Start speed' },
    ...{ mass, minPosition, maxPosition },
    ...otherCartFields,
    shakeFrequency: { ...otherCartFields.shakeFrequency, label: 'Shake' },
    shakePhase: { ...otherCartFields.shakePhase, label: 'Phase' },
  },
  spring: {
    pendulum: { kind: 'pendulumId', label: 'From', help: 'the pendulum at one end' },
    otherPendulum: { kind: 'pendulumId', label: 'To', help: 'the pendulum at the other end' },
    ...SPRING_FIELDS,
    anchor: { kind: 'shape', label: 'Or to the point', help: 'a fixed point, in place of the other pendulum' },
  },
  obstacle: {
    radius,
    vertices: { ...vertices, help: 'a point, the ends of a wall, or the corners of a convex polygon' },
  },
};

export const itemsOf = (scenario: Scenario | undefined, noun: Noun): Item[] =>
  (scenario?.[`${noun}s`] ?? []) as unknown as Item[];

export const itemOf = (scenario: Scenario | undefined, { noun, id }: Subject): Item | undefined =>
  itemsOf(scenario, noun).find((item) => item.id === id);

export const keyOf = ({ noun, id }: Subject): string => (noun === 'pendulum' ? String(id) : `${noun}.${id}`);

export function subjectOfKey(key: string): Subject {
  const [, noun, id] = /^(cart|spring|obstacle)\.(.*)$/s.exec(key) ?? [];
  return noun ? { noun: noun as Exclude<Noun, 'pendulum'>, id } : { noun: 'pendulum', id: Number(key) };
}

/** A field that is undefined, or an empty list, is taken away. */
export function updateOf(subject: Subject, fields: Partial<Record<string, unknown>>): Update {
  const isAbsent = (value: unknown) => value === undefined || (Array.isArray(value) && value.length === 0);
  const entries = Object.entries(fields);
  const given = Object.fromEntries(entries.filter(([, value]) => !isAbsent(value)));
  const unset = entries.flatMap(([name, value]) => (isAbsent(value) ? `${keyOf(subject)}.${name}` : []));
  return { [`${subject.noun}s`]: [{ id: subject.id, ...given }], unset };
}

export function joined(updates: Update[]): Update {
  const all: Partial<Record<string, unknown>> = {};
  for (const [name, value] of updates.flatMap((update) => Object.entries<unknown>(update))) {
    if (Array.isArray(value)) ((all[name] ??= []) as unknown[]).push(...(value as unknown[]));
    else all[name] = value;
  }
  return all;
}

/** What makes the first scenario's things, and its length, those of the second. */
export function differenceOf(from: Scenario, to: Scenario): Update {
  const changes = NOUNS.flatMap((noun): Update[] => {
    const left = new Map(itemsOf(from, noun).map((item) => [item.id, item]));
    const updates = itemsOf(to, noun).flatMap((item): Update | [] => {
      const before = left.get(item.id);
      left.delete(item.id);
      if (!before) return { [`${noun}s`]: [item] };
      const names = Object.keys({ ...before, ...item }).filter(
        (name) => JSON.stringify(before[name]) !== JSON.stringify(item[name]),
      );
      // A spring's new end takes the place of its old one.
      const fields = names.filter((name) => item[name] !== undefined || !['anchor', 'otherPendulum'].includes(name));
      return names.length > 0
        ? updateOf({ noun, id: item.id } as Subject, Object.fromEntries(fields.map((name) => [name, item[name]])))
        : [];
    });
    return left.size > 0 ? [...updates, removalOf(noun, [...left.keys()])] : updates;
  });
  return joined(from.maxTime === to.maxTime ? changes : [...changes, { maxTime: to.maxTime }]);
}

export const removalOf = (noun: Noun, ids: Item['id'][]): Update => ({
  [`remove${noun[0].toUpperCase()}${noun.slice(1)}s`]: ids,
});
