// A number of a scenario as it is typed, such as `length`, `1.mass`, `cart.trolley.force` or `parameters.gain`.
// A group's member follows its group, after a point.
import { CART_FIELDS } from '../model/cart-fields.js';
import { fieldsOf, type FieldTable } from '../basics/field-table.js';
import { COORDINATE_RANGE_CM, PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import { SPRING_FIELDS } from '../model/spring-fields.js';
import { type Facts, factsOf, INSTRUMENT_NUMBERS, INSTRUMENTS, instrumentUnitOf } from './loop-and-list-fields.js';
import { missingPlaceOf, placedField, withNumberAt } from './loop-and-list-fields.js';
import { nameAmong, nearestName } from './file/loose-spelling.js';
import { type ScenarioInput, scenarioSchema } from './schema.js';
import { nested, withFields } from '../model/part-fields.js';

const PARTS_HINT =
  "; or a cart's, a spring's or a peg's, as cart.FIELD, cart.ID.FIELD, spring.ID.FIELD or peg.ID.x; or a name in parameters";
const PLACES_HINT = '; or seed, control.rate, or a place in events, obstacles or springs, such as events.0.time';
const PARAMETER_PREFIX = 'parameters.';

const PART_NOUNS = ['cart', 'spring', 'peg'] as const;
type PartNoun = (typeof PART_NOUNS)[number];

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
  peg: new Map<string, Facts>(['x', 'y'].map((name) => [name, { unit: 'cm', range: COORDINATE_RANGE_CM }])),
};
const SCENARIO_NUMBERS = new Map(
  (['restitution', 'maxTime'] as const).map((name) => [name as string, factsOf(scenarioSchema.shape[name].unwrap())]),
);
const WITH_INSTRUMENTS = {
  ...NUMBERS,
  pendulum: new Map([...NUMBERS.pendulum, ...INSTRUMENT_NUMBERS]),
  cart: new Map([...NUMBERS.cart, ...INSTRUMENT_NUMBERS]),
};

export interface Target extends Facts {
  /** As it is written in full; a parameter's as it was typed. */
  name: string;
  /** A parameter's is `parameters.NAME`, so that it is never taken for the field of that name. */
  field: string;
  /** Whose field it is: the scenario's, every pendulum's, that of the pendulum with this id, or other things'. */
  owner: 'scenario' | 'all' | number | PartNoun | 'parameters';
  /** Only that of the cart, spring or peg with this id; or the parameter's name. */
  partId?: string;
}

export const isPartNoun = (owner: Target['owner']): owner is PartNoun => PART_NOUNS.some((noun) => noun === owner);

/** Or else what the field must be. A field's name may be spelt loosely, but a parameter's only exactly. */
export function parseTarget(text: string, scenario: ScenarioInput = {}): Target | { problem: string } {
  return targetAmong(NUMBERS, text, scenario);
}

/** The same for a whole run, to which the sampled loop and the events matter too. */
export function parseTargetOfRun(text: string, scenario: ScenarioInput): Target | { problem: string } {
  const target = targetAmong(WITH_INSTRUMENTS, text, scenario);
  if ('problem' in target) {
    const placed = placedField(text);
    return placed ? targetOf({ ...placed, owner: 'scenario' }) : { problem: target.problem + PLACES_HINT };
  }
  if (!INSTRUMENT_NUMBERS.has(target.field)) return target;
  const { owner, partId, field } = target;
  const { defaults, pendulums = [], carts = [] } = scenario;
  const ids = owner === 'cart' ? partIdsIn(scenario, owner) : pendulumIdsIn(scenario);
  const bodies = owner === 'cart' ? carts : pendulums.map((pendulum) => ({ ...defaults, ...pendulum }));
  const id = typeof owner === 'number' ? owner : partId;
  const owners = bodies.filter((_, place) => id === undefined || ids[place] === id);
  const units = [...new Set(owners.map((body) => instrumentUnitOf(field, body, owner === 'cart')))];
  if (units.length > 1)
    return { problem: `it is in ${units.join(' for one body and in ')} for another, so name the body` };
  return { ...target, unit: units.at(0) ?? target.unit };
}

function targetAmong(
  tables: typeof NUMBERS,
  text: string,
  { parameters = {} }: ScenarioInput,
): Target | { problem: string } {
  const isField = NUMBERS.pendulum.has(text) || SCENARIO_NUMBERS.has(text);
  const isInFull = text.startsWith(PARAMETER_PREFIX);
  if (isInFull || (!isField && Object.hasOwn(parameters, text))) {
    const partId = isInFull ? text.slice(PARAMETER_PREFIX.length) : text;
    return { name: text, field: PARAMETER_PREFIX + partId, owner: 'parameters', partId, range: [-Infinity, Infinity] };
  }
  const target = fieldNamed(tables, text);
  const meant = 'problem' in target && nearestName(text, Object.keys(parameters));
  return meant ? { problem: `did you mean the parameter ${meant}? Otherwise ${target.problem}` } : target;
}

function fieldNamed(tables: typeof NUMBERS, text: string): Target | { problem: string } {
  // A cart's id may have points in it, or be a group's name.
  const ofMember = /^(?<noun>cart)\.(?:(?<partId>.+)\.)?(?<key>[^.]+\.[^.]+)$/s.exec(text)?.groups;
  const parts =
    ofMember && nameAmong(ofMember.key, [...tables.cart.keys()])
      ? ofMember
      : /^(?:(?<id>\d+)\.|(?<noun>cart|spring|peg)\.(?:(?<partId>.+)\.)?)?(?<key>.*)$/s.exec(text)?.groups;
  const { id, noun, partId, key = '' } = parts as { id?: string; noun?: PartNoun; partId?: string; key?: string };
  const numbers = new Map([...tables[noun ?? 'pendulum'], ...((noun ?? id) === undefined ? SCENARIO_NUMBERS : [])]);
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

export function partIdsIn(scenario: ScenarioInput, noun: PartNoun): string[] {
  return (scenario[`${noun}s`] ?? []).map(({ id }, place) => id ?? `${noun}-${place}`);
}

/** Says so if the scenario lacks what has the field. */
export function missingOwnerOf(scenario: ScenarioInput, { owner, partId, field }: Target): string | undefined {
  if (owner === 'scenario') return missingPlaceOf(scenario, field);
  if (owner === 'parameters') return missingParameter(scenario, partId);
  const { defaults, pendulums = [], springs = [] } = scenario;
  const hasNoElasticRod = () => [defaults, ...pendulums].every((pendulum) => pendulum?.stiffness === undefined);
  if (owner === 'all' && field === 'stiffness' && springs.length > 0 && hasNoElasticRod())
    return "no rod has a stiffness; write spring.stiffness for the springs', or ID.stiffness to make that pendulum's rod a spring";
  const isPart = isPartNoun(owner);
  const ids: (string | number)[] = isPart ? partIdsIn(scenario, owner) : pendulumIdsIn(scenario);
  const id = typeof owner === 'number' ? owner : partId;
  if (id === undefined ? ids.length > 0 : ids.includes(id)) return undefined;
  return `there is no ${isPart ? owner : 'pendulum'}${id === undefined ? '' : ` ${JSON.stringify(id)}`}`;
}

function missingParameter({ parameters = {} }: ScenarioInput, name = ''): string | undefined {
  if (Object.hasOwn(parameters, name)) return undefined;
  const names = Object.keys(parameters);
  const meant = nearestName(name, names);
  const hint = meant ? `did you mean ${meant}?` : `the scenario has ${names.join(', ') || 'none'}`;
  return `there is no parameter ${JSON.stringify(name)}; ${hint}`;
}

/** A field wins over a parameter of its name, which whoever typed that should know. */
export function shadowingWarnings({ parameters = {} }: ScenarioInput, name: string): string[] {
  const isShadowed = Object.hasOwn(parameters, name) && (NUMBERS.pendulum.has(name) || SCENARIO_NUMBERS.has(name));
  return isShadowed ? [`${name} is taken as the field; for the parameter, write ${PARAMETER_PREFIX}${name}`] : [];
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
  const varied = <Part extends object>(noun: PartNoun, parts: Part[] | undefined) => {
    const ids = partIdsIn(scenario, noun);
    return parts?.map((part, place) => withMembers(withMembers(part, fieldsOf(noun)), fieldsOf(noun, ids[place])));
  };
  const common = fieldsOf('all');
  const parameters = targets.flatMap(({ owner, partId = '' }, index) =>
    owner === 'parameters' ? [[partId, values[index]] as const] : [],
  );
  const withBodies: ScenarioInput = {
    ...scenario,
    carts: varied('cart', scenario.carts),
    springs: varied('spring', scenario.springs),
    ...(scenario.pegs && { pegs: varied('peg', scenario.pegs) }),
    ...(parameters.length > 0 && { parameters: { ...scenario.parameters, ...Object.fromEntries(parameters) } }),
    pendulums: scenario.pendulums?.map((pendulum, place) =>
      withMembers(withMembers(pendulum, common, scenario.defaults), fieldsOf(pendulum.id ?? place), scenario.defaults),
    ),
  };
  return targets.reduce(
    (whole, { owner, field }, index) =>
      owner === 'scenario' ? withNumberAt(whole, field.split('.'), values[index]) : whole,
    withBodies,
  );
}

type Instruments = Partial<Record<(typeof INSTRUMENTS)[number], object>>;

/** An instrument keeps its other numbers, which may be those of the defaults. */
function withMembers<Body extends object>(body: Body, fields: Instruments, defaults: Instruments = {}): Body {
  const after = withFields(body, fields);
  for (const name of INSTRUMENTS)
    if (fields[name])
      Object.assign(after, { [name]: { ...((body as Instruments)[name] ?? defaults[name]), ...fields[name] } });
  return after;
}
