// A number of a scenario as it is typed, such as `length`, `1.mass` or `cart.trolley.force`. A group's member
// follows its group, after a point.
import { CART_FIELDS } from '../model/cart-fields.js';
import { fieldsOf, type FieldTable, type Unit } from '../basics/field-table.js';
import { PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import { SPRING_FIELDS } from '../model/spring-fields.js';
import { FIELD_FACTS } from './input-checks.js';
import { nameAmong } from './file/loose-spelling.js';
import { type ScenarioInput, scenarioSchema } from './schema.js';
import { nested, withFields } from '../model/part-fields.js';

const PARTS_HINT = "; or a cart's or a spring's, as cart.FIELD, cart.ID.FIELD, spring.FIELD or spring.ID.FIELD";

interface Facts {
  unit?: Unit;
  range: readonly [least: number, most: number];
}

const numbersOf = (table: FieldTable) =>
  new Map(
    fieldsOf(table).flatMap(([name, field]): [string, Facts][] => {
      if (field.kind !== 'group') return field.kind === 'number' ? [[name, field]] : [];
      return Object.entries(field.members).map(([key, member]) => [`${name}.${key}`, member]);
    }),
  );
const NUMBERS = {
  pendulum: numbersOf(PENDULUM_FIELDS),
  cart: numbersOf(CART_FIELDS),
  spring: numbersOf(SPRING_FIELDS),
};
const SCENARIO_NUMBERS = new Map(
  (['restitution', 'maxTime'] as const).map((name): [string, Facts] => {
    const schema = scenarioSchema.shape[name].unwrap();
    return [name, { unit: FIELD_FACTS.get(schema)?.unit, range: [schema.minValue ?? 0, schema.maxValue ?? Infinity] }];
  }),
);

export interface Target extends Facts {
  /** As it is written in full. */
  name: string;
  field: string;
  /** Whose field it is: the scenario's, every pendulum's, that of the pendulum with this id, or carts' or springs'. */
  owner: 'scenario' | 'all' | number | 'cart' | 'spring';
  /** Only that of the cart or spring with this id. */
  partId?: string;
}

/** Or else what the field must be. */
export function parseTarget(text: string): Target | { problem: string } {
  // A cart's id may have points in it, or be a group's name.
  const ofMember = /^(?<noun>cart)\.(?:(?<partId>.+)\.)?(?<key>[^.]+\.[^.]+)$/s.exec(text)?.groups;
  const parts =
    ofMember && nameAmong(ofMember.key, [...NUMBERS.cart.keys()])
      ? ofMember
      : /^(?:(?<id>\d+)\.|(?<noun>cart|spring)\.(?:(?<partId>.+)\.)?)?(?<key>.*)$/s.exec(text)?.groups;
  const {
    id,
    noun,
    partId,
    key = '',
  } = parts as { id?: string; noun?: 'cart' | 'spring'; partId?: string; key?: string };
  const numbers = new Map([...NUMBERS[noun ?? 'pendulum'], ...((noun ?? id) === undefined ? SCENARIO_NUMBERS : [])]);
  const field = nameAmong(key, [...numbers.keys()]);
  const facts = field === undefined ? undefined : numbers.get(field);
  if (field === undefined || !facts)
    return { problem: `the field must be one of ${[...numbers.keys()].join(', ')}${noun ? '' : PARTS_HINT}` };
  const owner = noun ?? (id === undefined ? (SCENARIO_NUMBERS.has(field) ? 'scenario' : 'all') : Number(id));
  return targetOf({ field, owner, partId, unit: facts.unit, range: facts.range });
}

export function targetOf(target: Omit<Target, 'name'>): Target {
  const { owner, partId, field } = target;
  const prefix = owner === 'all' || owner === 'scenario' ? [] : [owner, partId ?? []].flat();
  return { ...target, name: [...prefix, field].join('.') };
}

export const pendulumIdsIn = ({ pendulums = [] }: ScenarioInput): number[] =>
  pendulums.map(({ id }, place) => id ?? place);

export function partIdsIn(scenario: ScenarioInput, noun: 'cart' | 'spring'): string[] {
  return (scenario[`${noun}s`] ?? []).map(({ id }, place) => id ?? `${noun}-${place}`);
}

/** Says so if the scenario lacks what has the field. */
export function missingOwnerOf(scenario: ScenarioInput, { owner, partId }: Target): string | undefined {
  if (owner === 'scenario') return undefined;
  const isPart = owner === 'cart' || owner === 'spring';
  const ids: (string | number)[] = isPart ? partIdsIn(scenario, owner) : pendulumIdsIn(scenario);
  const id = typeof owner === 'number' ? owner : partId;
  if (id === undefined ? ids.length > 0 : ids.includes(id)) return undefined;
  return `there is no ${isPart ? owner : 'pendulum'}${id === undefined ? '' : ` ${JSON.stringify(id)}`}`;
}

/** The value for one wins over that for all. */
export function withValues(
  scenario: ScenarioInput,
  targets: readonly Target[],
  values: readonly number[],
): ScenarioInput {
  const fieldsOf = (wanted: Target['owner'], wantedId?: string) =>
    nested(
      Object.fromEntries(
        targets.flatMap(({ field, owner, partId }, index) =>
          owner === wanted && partId === wantedId ? [[field, values[index]]] : [],
        ),
      ),
    );
  const varied = <Part extends object>(noun: 'cart' | 'spring', parts: Part[] | undefined) => {
    const ids = partIdsIn(scenario, noun);
    return parts?.map((part, place) => withFields(withFields(part, fieldsOf(noun)), fieldsOf(noun, ids[place])));
  };
  const common = fieldsOf('all');
  return {
    ...scenario,
    ...fieldsOf('scenario'),
    carts: varied('cart', scenario.carts),
    springs: varied('spring', scenario.springs),
    pendulums: scenario.pendulums?.map((pendulum, place) =>
      withFields(withFields(pendulum, common), fieldsOf(pendulum.id ?? place)),
    ),
  };
}
