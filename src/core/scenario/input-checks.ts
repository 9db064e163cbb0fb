// Building blocks for checking input, such that every message names the field, the value and what is allowed.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { badInput, type PendulumError } from '../basics/errors.js';
import { LISTED } from '../basics/limits.js';
import { LongList } from './validate-long-lists.js';
import type { Unit } from './units.js';

/** What reading a file needs to know of a field, and zod does not tell. */
export const FIELD_FACTS = z.registry<{
  unit?: Unit;
  mostItems?: number;
  /** It is `{ value, tolerance }`, for which a file may give the value alone. */
  isTarget?: boolean;
  /** Its numbers are of one quantity, so a bare one beside one in another unit is in doubt. */
  hasOneUnit?: boolean;
  /** Its unit follows from another field. */
  hasAnyUnit?: boolean;
  /** The field whose likely mistakes of unit it shares. */
  doubtedAs?: string;
}>();

export function numberIn(least: number, most: number, unit?: Unit, whenAbsent?: string): z.ZodNumber {
  const range = `a number from ${least} to ${most} ${unit ?? ''}`.trimEnd();
  const error = whenAbsent ? `${range}; for ${whenAbsent}, leave it out` : range;
  return z.number({ error }).min(least, { error }).max(most, { error }).register(FIELD_FACTS, { unit });
}

export function wholeNumberIn(least: number, most: number): z.ZodNumber {
  const error = `a whole number from ${least} to ${most}`;
  return z.number({ error }).int({ error, abort: true }).min(least, { error }).max(most, { error });
}

export function textMatching(pattern: RegExp, error: string): z.ZodString {
  return z.string({ error }).regex(pattern, { error });
}

export function oneOf<const Values extends readonly string[]>(values: Values) {
  return z.enum(values, { error: `one of ${values.map((value) => `"${value}"`).join(', ')}` });
}

export const flag = z.boolean({ error: 'true or false' });

export function listOf<Item extends z.ZodType>(item: Item, most: number): z.ZodArray<Item> {
  const error = `a list of at most ${most}`;
  const list = new LongList({ type: 'array', element: item, error: () => error, most }) as z.ZodArray<Item>;
  return list.max(most, { error }).register(FIELD_FACTS, { mostItems: most });
}

export function objectOf<Shape extends z.ZodRawShape>(shape: Shape) {
  const fields = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === 'unrecognized_keys' ? fields || 'none' : fields ? `an object with fields among ${fields}` : '{}',
  });
}

export function describeValue(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  if (typeof value === 'function' || typeof value === 'symbol' || typeof value === 'bigint') return `a ${typeof value}`;
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}

export type Checked<Value> = { value: Value; errors?: undefined } | { value?: undefined; errors: string[] };

export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole: string,
): Checked<z.output<Schema>> {
  const result = schema.safeParse(input, { reportInput: true });
  if (result.success) return { value: result.data };
  const errors = result.error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') {
      return `${toDotPath(issue.path) || whole} is ${describeValue(issue.input)}; it must be ${issue.message}`;
    }
    return issue.keys.map((key) => {
      const field = toDotPath([...issue.path, key.slice(0, 60)]);
      return `${field} (${describeValue(issue.input?.[key])}) is an unknown field; the fields allowed there are ${issue.message}`;
    });
  });
  return { errors: [...new Set(errors)] };
}

/** A gRPC status travels in a header, and clients cut the call if that is over a few KiB. */
const MOST_ERRORS_IN_A_MESSAGE = 8;

export function invalid(errors: readonly string[]): PendulumError {
  return badInput(shortened(errors, MOST_ERRORS_IN_A_MESSAGE).join('\n'));
}

export function shortened(problems: readonly string[], most: number = LISTED.problems): string[] {
  return problems.length <= most ? [...problems] : [...problems.slice(0, most), `and ${problems.length - most} more`];
}

export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown, whole: string): z.output<Schema> {
  const checked = check(schema, input, whole);
  if (checked.errors) throw invalid(checked.errors);
  return checked.value;
}

/** Without what makes it optional, or gives it a default. */
export function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? unwrapped(schema.unwrap()) : schema;
}
