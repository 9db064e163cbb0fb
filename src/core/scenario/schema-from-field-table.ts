// The checks of a table of fields. Their descriptions go into the JSON Schema.
import type { z } from 'zod';
import { type Field, type FieldTable, mapFields, type GroupField, type Member } from '../basics/field-table.js';
import { LIMITS } from '../basics/limits.js';
import { COORDINATE_RANGE_CM } from '../model/pendulum-fields.js';
import { flag, listOf, numberIn, objectOf, textMatching, wholeNumberIn } from './input-checks.js';

export const pendulumId = wholeNumberIn(0, LIMITS.pendulumId);
export const name = textMatching(/^\P{Cc}{1,64}$/u, 'text of 1 to 64 characters');
export const coordinate = numberIn(...COORDINATE_RANGE_CM, 'cm');
export const point = objectOf({ x: coordinate.default(0), y: coordinate.default(0) });
export const vertices = listOf(point, LIMITS.vertices);

interface SchemaByKind {
  number: z.ZodNumber;
  flag: typeof flag;
  pendulumId: typeof pendulumId;
  name: typeof name;
  shape: typeof vertices;
}

type SchemaOf<Of extends Field> = Of extends GroupField
  ? ReturnType<typeof objectOf<{ -readonly [Name in keyof Of['members']]: z.ZodOptional<z.ZodNumber> }>>
  : SchemaByKind[Exclude<Of['kind'], 'group'>];

/** A group's needed members are asked for later, since defaults or the run may have them. */
export function schemaOf<Of extends Field>(field: Of): SchemaOf<Of>;
export function schemaOf(field: Field): z.ZodType {
  if (field.kind === 'group') {
    const members = Object.entries(field.members).map(([key, member]) => {
      return [
        key,
        numberIn(...member.range, member.unit)
          .describe(descriptionOf(member))
          .optional(),
      ] as const;
    });
    return objectOf(Object.fromEntries(members));
  }
  return field.kind === 'number'
    ? numberIn(...field.range, field.unit, field.whenAbsent)
    : { flag, pendulumId, name, shape: vertices }[field.kind];
}

type ShapeOf<Table extends FieldTable> = {
  -readonly [Name in keyof Table]: z.ZodOptional<SchemaOf<Table[Name]>>;
};

/** Any field may be left out. */
export function shapeOf<Table extends FieldTable>(table: Table): ShapeOf<Table> {
  return mapFields(table, (field) => schemaOf(field).describe(descriptionOf(field)).optional()) as ShapeOf<Table>;
}

function descriptionOf(field: Field | Member): string {
  const sentence = field.help[0].toUpperCase() + field.help.slice(1);
  if ('isNeeded' in field) return `${sentence}. Needed`;
  if (!('default' in field) || field.default === undefined) return sentence;
  return `${sentence}. Default${typeof field.default === 'number' ? ` ${field.default}` : `: ${field.default.text}`}`;
}
