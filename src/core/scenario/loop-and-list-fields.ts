// The numbers that no field table lists: those of sensors and actuators, and those that are named by their place in
// the file, such as `control.rate` or `events.0.time`.
import * as z from 'zod';
import type { Unit } from '../basics/field-table.js';
import { FIELD_FACTS, unwrapped } from './input-checks.js';
import { nameAmong } from './file/loose-spelling.js';
import { pendulumSchema, type ScenarioInput, scenarioSchema } from './schema.js';

export interface Facts {
  unit?: Unit;
  range: readonly [least: number, most: number];
  isWhole?: boolean;
}

export const INSTRUMENTS = ['actuator', 'sensor'] as const;
const PLACED = ['seed', 'maxImpactsPerTick', 'control', 'events', 'obstacles', 'springs'];
const REFERENCES = ['id', 'pendulum', 'otherPendulum', 'parent'];

export function factsOf(schema: z.ZodNumber): Facts {
  const range = [schema.minValue ?? -Infinity, schema.maxValue ?? Infinity] as const;
  return { unit: FIELD_FACTS.get(schema)?.unit, range, ...(schema.format === 'safeint' && { isWhole: true }) };
}

export const INSTRUMENT_NUMBERS = new Map<string, Facts>(
  INSTRUMENTS.flatMap((name) =>
    Object.entries<z.ZodOptional<z.ZodNumber>>(pendulumSchema.shape[name].unwrap().shape).map(
      ([key, schema]) => [`${name}.${key}`, factsOf(schema.unwrap())] as const,
    ),
  ),
);

/** All that it may be in, whatever the cart. Nothing for a field that is no instrument's. */
export function unitOfCartInstrument(field: string): Unit | undefined {
  const [group, key] = field.split('.');
  const name = INSTRUMENTS.find((each) => each === group);
  const shape: z.ZodRawShape = name ? scenarioSchema.shape.carts.unwrap().element.shape[name].unwrap().shape : {};
  const schema = unwrapped(shape[key]);
  return schema instanceof z.ZodNumber ? factsOf(schema).unit : undefined;
}

type Carrier = Partial<Record<'armLength' | 'inertia' | 'mass' | 'motor', unknown>>;

/** That of a reading or a command follows from the body. */
export function instrumentUnitOf(field: string, body: Carrier, isCart: boolean): Unit | undefined {
  if (INSTRUMENT_NUMBERS.get(field)?.unit === 's') return 's';
  const { armLength, inertia, mass, motor } = body;
  const isOnRail = isCart && armLength === undefined;
  if (field !== 'actuator.limit') return isOnRail ? 'cm' : 'rad';
  if (motor) return 'V';
  if (isOnRail) return mass === undefined ? 'm/s²' : 'N';
  return isCart && inertia === undefined ? 'rad/s²' : 'N·m';
}

/** Nothing, unless the text is the place of a number. `events[0].time` is `events.0.time`. */
export function placedField(text: string): (Facts & { field: string }) | undefined {
  const path: string[] = [];
  let schema: unknown = scenarioSchema;
  for (const step of text.replace(/\[(\d+)\]/g, '.$1').split('.')) {
    const shape: z.ZodRawShape = schema instanceof z.ZodObject ? schema.shape : {};
    const isItem = schema instanceof z.ZodArray && /^\d+$/.test(step);
    const key = isItem ? String(Number(step)) : nameAmong(step, path.length > 0 ? Object.keys(shape) : PLACED);
    if (key === undefined || REFERENCES.includes(key)) return undefined;
    path.push(key);
    schema = unwrapped(schema instanceof z.ZodArray ? schema.element : shape[key]);
  }
  return schema instanceof z.ZodNumber ? { field: path.join('.'), ...factsOf(schema) } : undefined;
}

type Holder = Partial<Record<string, unknown>>;

/** The first part of the way to the number that the scenario lacks. A `control` is made where there is none. */
export function missingPlaceOf(scenario: ScenarioInput, field: string): string | undefined {
  const path = field.split('.').slice(0, -1);
  let holder: unknown = { ...scenario, control: {} };
  for (const [depth, key] of path.entries()) {
    holder = (holder as Holder)[key];
    if (holder === undefined) return `the scenario has no ${path.slice(0, depth + 1).join('.')}`;
  }
  return undefined;
}

export function withNumberAt<Whole>(whole: Whole, [key, ...rest]: string[], value: number): Whole {
  const inner = rest.length > 0 ? withNumberAt((whole as Holder)[key] ?? {}, rest, value) : value;
  return (Array.isArray(whole) ? whole.with(Number(key), inner) : { ...whole, [key]: inner }) as Whole;
}
