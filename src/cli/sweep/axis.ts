// A range as it is typed, such as `1.angle=5deg..90deg:5deg`.
import { CART_FIELDS } from '../../model/cart-fields.js';
import { badInput } from '../../model/errors.js';
import { fieldsOf, type FieldTable, type Unit } from '../../model/field-table.js';
import { PENDULUM_FIELDS } from '../../model/pendulum-fields.js';
import { SPRING_FIELDS } from '../../model/spring-fields.js';
import { FIELD_FACTS } from '../../scenario/fields.js';
import { nameAmong } from '../../scenario/file/names.js';
import { scenarioSchema } from '../../scenario/schema.js';
import { readQuantity, unitDoubt } from '../../scenario/units.js';

export const MOST_RUNS = 1_000_000;
const DEFAULT_STEP_COUNT = 10;
const PARTS_HINT = "; or a cart's or a spring's, as cart.FIELD, cart.ID.FIELD, spring.FIELD or spring.ID.FIELD";

const SCENARIO_FIELDS = ['restitution', 'maxTime'];
const { restitution, maxTime } = scenarioSchema.shape;
const unitsOf = (table: FieldTable) =>
  fieldsOf(table).flatMap(([name, field]) => (field.kind === 'number' ? [[name, field.unit] as const] : []));
const PART_UNITS = { cart: new Map(unitsOf(CART_FIELDS)), spring: new Map(unitsOf(SPRING_FIELDS)) };
const UNITS = new Map<string, Unit | undefined>([
  ...unitsOf(PENDULUM_FIELDS),
  ...Object.entries({ restitution, maxTime }).map(
    ([name, schema]) => [name, FIELD_FACTS.get(schema.unwrap())?.unit] as const,
  ),
]);

export interface Target {
  field: string;
  /** Whose field it is: the scenario's, every pendulum's, that of the pendulum with this id, or carts' or springs'. */
  owner: 'scenario' | 'all' | number | 'cart' | 'spring';
  /** Only that of the cart or spring with this id. */
  partId?: string;
}

export interface Axis extends Target {
  /** Its column in the CSV. */
  name: string;
  values: number[];
  warnings: string[];
}

export function parseAxis(text: string): Axis {
  const refuse = (reason: string): never => {
    throw badInput(`--vary ${text}: ${reason}`);
  };
  const parts =
    /^(?:(?<id>\d+)\.|(?<noun>cart|spring)\.(?:(?<partId>[^=]+)\.)?)?(?<key>[^=]+)=(?<from>[^:]+?)(?:\.\.(?<to>[^:]+)(?::(?<step>.+))?)?$/.exec(
      text,
    )?.groups;
  if (!parts)
    return refuse('it must be FIELD=FROM..TO, FIELD=FROM..TO:STEP or FIELD=VALUE, such as angle=5deg..90deg:5deg');
  if (text.includes('...')) refuse('two dots go between the ends, and a fraction begins with 0, as in 0..0.5');
  const { id, to: writtenTo = parts.from, step } = parts as Partial<Record<'id' | 'to' | 'step', string>>;
  const { noun, partId } = parts as { noun?: keyof typeof PART_UNITS; partId?: string };
  const units = noun ? PART_UNITS[noun] : UNITS;
  const fields = [...units.keys()].filter((name) => id === undefined || !SCENARIO_FIELDS.includes(name));
  const field =
    nameAmong(parts.key, fields) ??
    refuse(`${parts.key} cannot be varied; the field must be one of ${fields.join(', ')}${noun ? '' : PARTS_HINT}`);
  const unit = units.get(field);
  const quantityOf = (written: string) => {
    const quantity = readQuantity(written, unit);
    return quantity.problem === undefined ? quantity : refuse(`${written}: ${quantity.problem}`);
  };
  const quantities = [parts.from, writtenTo, ...(step === undefined ? [] : [step])].map(quantityOf);
  // In "5..90deg" the 5 would be rad, which nobody means.
  if (
    quantities.some(({ isConverted }) => isConverted) &&
    quantities.some(({ isBare, value }) => isBare && value !== 0)
  ) {
    refuse('some of its numbers have a unit and others none; give each its own');
  }
  const [from, to, givenStep] = quantities.map(({ value }) => value);
  const warnings = quantities.slice(0, from === to ? 1 : 2).flatMap(({ isBare, value }) => {
    const doubt = isBare && unitDoubt(field, value);
    return doubt ? `--vary ${text} has ${value}, ${doubt}` : [];
  });
  const stepSize = Math.abs(step === undefined ? (to - from) / DEFAULT_STEP_COUNT : givenStep);
  if (step !== undefined && stepSize === 0) refuse('the step must not be 0');
  // Rounding must not lose the last value: 0.3 / 0.1 is just below 3.
  const stepCount = from === to ? 0 : Math.floor((Math.abs(to - from) / stepSize) * (1 + 1e-12));
  if (stepCount >= MOST_RUNS) refuse(`it has ${stepCount + 1} values; a sweep has at most ${MOST_RUNS} runs`);
  if (stepCount === 0 && from !== to) refuse('the step is longer than the range');
  const noise = 4 * Number.EPSILON * Math.max(Math.abs(from), Math.abs(to));
  const values = Array.from({ length: stepCount + 1 }, (_, index) => {
    const value = from + Math.sign(to - from) * index * stepSize;
    // What a person would have typed: 0.3, not 0.30000000000000004.
    return [from, to, 0, Number(value.toPrecision(10))].find((tidy) => Math.abs(tidy - value) <= noise) ?? value;
  });
  if (noun)
    return { name: [noun, partId, field].filter(Boolean).join('.'), field, owner: noun, partId, values, warnings };
  if (id !== undefined) return { name: `${Number(id)}.${field}`, field, owner: Number(id), values, warnings };
  return { name: field, field, owner: SCENARIO_FIELDS.includes(field) ? 'scenario' : 'all', values, warnings };
}
