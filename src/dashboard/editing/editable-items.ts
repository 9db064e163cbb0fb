// The things of a scenario that can be picked and edited.
import type { State } from '../../core/model/state-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { Update } from '../../core/scenario/partial-update.js';
import type { Scenery } from '../../lab/runs/scenery.js';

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

function differenceOfParameters({ parameters: from = {} }: Scenario, { parameters: to = {} }: Scenario): Update {
  const changed = Object.entries(to).filter(([name, value]) => from[name] !== value);
  return {
    parameters: Object.fromEntries(changed),
    removeParameters: Object.keys(from).filter((name) => !Object.hasOwn(to, name)),
  };
}

/** What makes the first scenario's things, its parameters and its length those of the second. */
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
      if (noun === 'force') return names.length > 0 ? { [`${noun}s`]: [item] } : [];
      // A spring's new end takes the place of its old one.
      const fields = names.filter((name) => item[name] !== undefined || !['anchor', 'otherPendulum'].includes(name));
      return names.length > 0
        ? updateOf({ noun, id: item.id } as Editable, Object.fromEntries(fields.map((name) => [name, item[name]])))
        : [];
    });
    return left.size > 0 ? [...updates, removalOf(noun, [...left.keys()])] : updates;
  });
  changes.push(differenceOfParameters(from, to));
  return joined(from.maxTime === to.maxTime ? changes : [...changes, { maxTime: to.maxTime }]);
}

export const removalOf = (noun: Noun, ids: Item['id'][]): Update => ({
  [`remove${noun[0].toUpperCase()}${noun.slice(1)}s`]: ids,
});
