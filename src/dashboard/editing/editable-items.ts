// The things of a scenario that can be picked and edited.
import type { State } from '../../core/model/state-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { Update } from '../../core/scenario/partial-update.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import type { Moment } from '../../lab/scene/pose.js';

export type Noun = (typeof NOUNS)[number];
export type Editable = { noun: 'pendulum'; id: number } | { noun: Exclude<Noun, 'pendulum'>; id: string };
export type Item = { id: number | string } & Partial<Record<string, unknown>>;

export const NOUNS = ['pendulum', 'cart', 'spring', 'obstacle', 'peg', 'force'] as const;

interface Run {
  state: State | undefined;
  scenery: Scenery;
}

export const itemsOf = (scenario: Scenario | undefined, noun: Noun): Item[] =>
  (scenario?.[`${noun}s`] ?? []) as unknown as Item[];

export const itemOf = (scenario: Scenario | undefined, { noun, id }: Editable): Item | undefined =>
  itemsOf(scenario, noun).find((item) => item.id === id);

/** As the run has them now. */
export function liveItemsOf({ state, scenery }: Run, noun: Noun): readonly Item[] {
  return (noun === 'pendulum' || noun === 'cart'
    ? (state?.[`${noun}s`] ?? [])
    : scenery[`${noun}s`]) as unknown as Item[];
}

export function liveItemOf(run: Run, { noun, id }: Editable): Item | undefined {
  const item = liveItemsOf(run, noun).find((each) => each.id === id);
  return item && noun === 'cart' ? { ...run.scenery.carts.get(id), ...item } : item;
}

/** A moment has only what moves. */
export const bodyIn = (moment: Moment, { noun, id }: Editable): object | undefined =>
  noun === 'pendulum' || noun === 'cart' ? moment[`${noun}s`].find((body) => body.id === id) : undefined;

export const keyOf = ({ noun, id }: Editable): string => (noun === 'pendulum' ? String(id) : `${noun}.${id}`);

export function subjectOfKey(key: string): Editable {
  const [, noun, id] = /^(cart|spring|obstacle|peg|force)\.(.*)$/s.exec(key) ?? [];
  return noun ? { noun: noun as Exclude<Noun, 'pendulum'>, id } : { noun: 'pendulum', id: Number(key) };
}

/** A field that is undefined, or an empty list, is taken away. */
export function updateOf(subject: Editable, fields: Partial<Record<string, unknown>>): Update {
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

export const removalOf = (noun: Noun, ids: Item['id'][]): Update => ({
  [`remove${noun[0].toUpperCase()}${noun.slice(1)}s`]: ids,
});
