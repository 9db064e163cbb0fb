// The text box for a field of a table.
import type { Field as TableField, ValueOf } from '../../model/field-table.js';
import type { Vector } from '../../model/vector.js';
import { Field, formatNumber, parseNumber } from './field.js';

type Value = ValueOf<TableField> | undefined;

/** An optional field that is left empty is submitted as undefined. */
export function boxFor(name: string, field: TableField, submit: (value: Value) => Promise<unknown>): Field {
  const boxOf = (unit: string, read: (text: string) => Value) =>
    new Field({ name, label: field.label, unit }, (text) => submit(read(text)));
  const optional = (read: (text: string) => Value) => (text: string) => (text.trim() === '' ? undefined : read(text));
  switch (field.kind) {
    case 'number': {
      const read = (text: string) => parseNumber(text, field.unit, name);
      return boxOf(field.unit, field.default === undefined ? optional(read) : read);
    }
    case 'pendulumId':
      return boxOf('id', optional(parseNumber));
    case 'name':
      return boxOf('id', optional(String));
    case 'shape': {
      const box = boxOf('corners as x,y in cm', parseVertices);
      box.root.classList.add('wide');
      box.input.placeholder = 'disc';
      return box;
    }
  }
}

export function textOf(value: Value): string {
  if (Array.isArray(value)) return value.map(({ x, y }) => `${x},${y}`).join(' ');
  return typeof value === 'string' ? value : formatNumber(value);
}

function parseVertices(text: string): Vector[] {
  const pairs = text
    .replace(/\s*,\s*/g, ',')
    .split(/\s+/)
    .filter(Boolean);
  return pairs.map((pair) => {
    const parts = pair.split(',');
    if (parts.length !== 2) throw new Error(`"${pair}" is not a corner; write them as in -2,0 2,0 0,3`);
    return { x: parseNumber(parts[0], 'cm'), y: parseNumber(parts[1], 'cm') };
  });
}
