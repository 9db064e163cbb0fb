// The checks of a table of fields. Their descriptions go into the JSON Schema.
import type { z } from 'zod';
import { type Field, type FieldTable, mapFields } from '../basics/field-table.js';
import { LIMITS } from '../basics/limits.js';
import { COORDINATE_RANGE_CM } from '../model/pendulum-fields.js';
import { listOf, numberIn, objectOf, textMatching, wholeNumberIn } from './fields.js';

export const pendulumId = wholeNumberIn(0, LIMITS.pendulumId);
export const name = textMatching(/^\P{Cc}{1,64}$/u, 'text of 1 to 64 characters');
const coordinate = numberIn(...COORDINATE_RANGE_CM, 'cm');
export const point = objectOf({ x: coordinate.default(0), y: coordinate.default(0) });
export const vertices = listOf(point, LIMITS.vertices);

interface SchemaByKind {
  number: z.ZodNumber;
  pendulumId: typeof pendulumId;
  name: typeof name;
  shape: typeof vertices;
}

export function schemaOf<Of extends Field>(field: Of): SchemaByKind[Of['kind']];
export function schemaOf(field: Field): SchemaByKind[Field['kind']] {
  return field.kind === 'number'
    ? numberIn(...field.range, field.unit, field.whenAbsent)
    : { pendulumId, name, shape: vertices }[field.kind];
}

type ShapeOf<Table extends FieldTable> = {
  -readonly [Name in keyof Table]: z.ZodOptional<SchemaByKind[Table[Name]['kind']]>;
};

/** Any field may be left out. */
export function shapeOf<Table extends FieldTable>(table: Table): ShapeOf<Table> {
  return mapFields(table, (field) => schemaOf(field).describe(descriptionOf(field)).optional()) as ShapeOf<Table>;
}

function descriptionOf(field: Field): string {
  const sentence = field.help[0].toUpperCase() + field.help.slice(1);
  if (field.kind !== 'number' || field.default === undefined) return sentence;
  return `${sentence}. Default${typeof field.default === 'number' ? ` ${field.default}` : `: ${field.default.text}`}`;
}
