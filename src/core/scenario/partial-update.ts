// A partial update of a scenario, as a client gives it.
import type { z } from 'zod';
import { LIMITS } from '../basics/limits.js';
import { present } from '../basics/without-undefined.js';
import { RIVALS, UNSETTABLE } from '../model/set-and-unset.js';
import type { PendulumFields, Scenario } from '../model/scenario.js';
import { describeValue, invalid, listOf, objectOf, textMatching } from './input-checks.js';
import { Resolver } from './fill-defaults.js';
import { identifiedPendulumSchema, name, pendulumId, scenarioSchema } from './schema.js';
import { fieldsEndingWith } from '../model/linkage/length-problems.js';
import { withFields } from '../model/part-fields.js';

const { carts, springs, obstacles, pegs, forces, parameters, maxTime } = scenarioSchema.shape;

const anyOf = (noun: keyof typeof UNSETTABLE): string => `(${UNSETTABLE[noun].join('|')})`;
const listed = (noun: keyof typeof UNSETTABLE): string =>
  `.${UNSETTABLE[noun].join(', .')}`.replace(/,(?= \S+$)/, ' or');

export const updateFields = objectOf({
  pendulums: listOf(identifiedPendulumSchema, LIMITS.pendulums),
  carts: listOf(objectOf({ ...carts.unwrap().element.shape, id: name }), LIMITS.carts),
  springs: listOf(
    objectOf({ ...springs.unwrap().element.shape, id: name, pendulum: pendulumId.optional() }),
    LIMITS.springs,
  ),
  obstacles: listOf(objectOf({ ...obstacles.unwrap().element.shape, id: name }), LIMITS.obstacles),
  pegs: listOf(objectOf({ ...pegs.unwrap().element.shape, id: name }), LIMITS.pegs),
  forces: listOf(objectOf({ ...forces.unwrap().element.shape, id: name }), LIMITS.forces),
  parameters,
  removePegs: listOf(name, LIMITS.pegs),
  removeForces: listOf(name, LIMITS.forces),
  removeParameters: listOf(name, LIMITS.parameters),
  removePendulums: listOf(pendulumId, LIMITS.pendulums),
  removeCarts: listOf(name, LIMITS.carts),
  removeSprings: listOf(name, LIMITS.springs),
  removeObstacles: listOf(name, LIMITS.obstacles),
  unset: listOf(
    textMatching(
      new RegExp(
        `^(\\d{1,7}\\.${anyOf('pendulum')}|cart\\..{1,64}\\.${anyOf('cart')}|spring\\..{1,64}\\.${anyOf('spring')})$`,
        's',
      ),
      `a pendulum's id and ${listed('pendulum')}; cart.ID and ${listed('cart')}; or spring.ID${listed('spring')}`,
    ),
    LIMITS.pendulums,
  ),
  maxTime,
}).partial().shape;

export type Update = z.output<z.ZodObject<typeof updateFields>>;

type Item = { id: number | string } & Record<string, unknown>;
type List = 'pendulums' | 'carts' | 'springs' | 'obstacles' | 'pegs' | 'forces';

/** Returns each thing that it changes as the scenario is then to have it, or throws what is wrong. */
export function resolveUpdate(scenario: Scenario, update: Update) {
  const { removePendulums = [], removeCarts = [], removeSprings = [], removeObstacles = [] } = update;
  const removed = {
    pendulums: removePendulums,
    carts: removeCarts,
    springs: removeSprings,
    obstacles: removeObstacles,
    pegs: update.removePegs ?? [],
    forces: update.removeForces ?? [],
    parameters: update.removeParameters ?? [],
  };
  const errors: string[] = [];
  const merge = (list: List) => mergedList(scenario, list, update, removed[list], errors);
  const merged = {
    pendulums: merge('pendulums'),
    carts: merge('carts'),
    springs: merge('springs'),
    obstacles: merge('obstacles'),
    pegs: merge('pegs'),
    forces: merge('forces'),
  };
  const mergedParameters = mergedParametersOf(scenario, update, errors);
  if (errors.length > 0) throw invalid(errors);

  // The pendulums spell their defaults out, and the events are as they were.
  const resolve = (lists: object) => {
    const resolver = Resolver.trustingUnits();
    return {
      resolver,
      resolved: resolver.scenario({ ...scenario, defaults: {}, events: [], ...lists }, scenario.events),
    };
  };
  const { resolver, resolved } = resolve({
    ...Object.fromEntries(Object.entries(merged).map(([list, { items }]) => [list, items])),
    parameters: mergedParameters,
  });
  const named = (message: string) =>
    message
      .replace(
        /^(pendulum|cart|spring|obstacle|peg|force)s\[(\d+)\]/,
        (_, noun: string, index: string) =>
          `${noun} ${describeValue(merged[`${noun}s` as List].items[Number(index)].id)}`,
      )
      .replace(/^(\w+ (?:\d+|"(?:[^"\\]|\\.)*"))\./, "$1's ");
  if (resolver.errors.length > 0) throw invalid(resolver.errors.map(named));
  const withoutPlace = (warning: string) => warning.replace(/^\w+\[\d+\]/, '');
  const known = new Set(resolver.warnings.length > 0 ? resolve({}).resolver.warnings.map(withoutPlace) : []);
  const changesOf = <Each extends { id: number | string }>(list: List, items: Each[]) =>
    items.flatMap((item) =>
      merged[list].changes.has(item.id) ? [present({ item, fields: merged[list].changes.get(item.id) })] : [],
    );
  const edit = {
    pendulums: changesOf('pendulums', resolved.pendulums),
    carts: changesOf('carts', resolved.carts),
    springs: changesOf('springs', resolved.springs),
    obstacles: changesOf('obstacles', resolved.obstacles),
    pegs: changesOf('pegs', resolved.pegs ?? []),
    forces: changesOf('forces', resolved.forces ?? []),
    parameters: update.parameters ?? {},
    removed,
    ...present({ maxTime: update.maxTime }),
  };
  return { edit, warnings: resolver.warnings.filter((warning) => !known.has(withoutPlace(warning))).map(named) };
}

function mergedParametersOf(scenario: Scenario, { parameters = {}, removeParameters = [] }: Update, errors: string[]) {
  const merged = new Map(Object.entries({ ...scenario.parameters, ...parameters }));
  for (const removed of removeParameters) {
    const parameter = `parameter ${describeValue(removed)}`;
    if (Object.hasOwn(parameters, removed)) errors.push(`${parameter} is both changed and removed; it may be only one`);
    if (!merged.delete(removed)) errors.push(`a removal names ${parameter}, which the scenario does not have`);
  }
  return Object.fromEntries(merged);
}

/** `changes` has the names of the fields that change, by id; and none for what is new. */
function mergedList(scenario: Scenario, list: List, update: Update, removedIds: Item['id'][], errors: string[]) {
  const noun = list.slice(0, -1);
  const byId = new Map(((scenario[list] ?? []) as unknown as Item[]).map((item) => [item.id, item]));
  const changes = new Map<Item['id'], string[] | undefined>();
  const missing = (field: string, id: Item['id']) =>
    errors.push(`${field} names ${noun} ${describeValue(id)}, which the scenario does not have`);
  const change = (id: Item['id'], fields: Record<string, unknown>): void => {
    const before = byId.get(id);
    const isNew = !before || (changes.has(id) && !changes.get(id));
    const kept = list === 'forces' ? {} : (before ?? (list === 'pendulums' ? { ...scenario.defaults } : {}));
    const dropped = list === 'pendulums' ? fieldsEndingWith(fields, kept as PendulumFields) : {};
    byId.set(id, present(withFields(kept, { ...dropped, ...fields, id })));
    changes.set(id, isNew ? undefined : [...(changes.get(id) ?? []), ...Object.keys({ ...dropped, ...fields })]);
  };
  for (const { id, ...given } of (update[list] ?? []) as Item[]) {
    if (changes.has(id)) errors.push(`${list} has ${noun} ${describeValue(id)} twice; give each once`);
    // On the wire, an empty list is an absent one.
    const fields = Object.entries(given).filter(
      ([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0),
    );
    const dropped = fields.flatMap(([field]) => (RIVALS[field] ? [[RIVALS[field], undefined]] : []));
    change(id, Object.fromEntries([...dropped, ...fields]) as Record<string, unknown>);
    if (list === 'springs' && byId.get(id)?.pendulum === undefined)
      errors.push(`spring ${describeValue(id)} is new, so it must have a pendulum`);
  }
  for (const path of update.unset ?? []) {
    const [, owner = 'pendulum', text, field] = /^(?:(cart|spring)\.)?(.+)\.(\w+)$/s.exec(path) ?? [];
    if (owner !== noun) continue;
    const id = noun === 'pendulum' ? Number(text) : text;
    if (byId.has(id)) change(id, { [field]: undefined });
    else missing('unset', id);
  }
  for (const id of removedIds) {
    if (changes.has(id)) errors.push(`${noun} ${describeValue(id)} is both changed and removed; it may be only one`);
    if (!byId.delete(id)) missing('a removal', id);
  }
  return { items: [...byId.values()], changes };
}
