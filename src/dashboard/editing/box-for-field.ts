// The text box for a field of a table: how its value is shown, and how what is typed is read.
import type { Field as TableField } from '../../core/basics/field-table.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import { readQuantity, unitDoubt, unitWrittenIn, type Unit, type WrittenUnit } from '../../core/scenario/units.js';
import { showWarnings } from '../notices.js';
import { Field, TICKED } from './text-box.js';
import { shownUnitOf, unitPicker } from './unit-choice.js';

const SHOWN_DIGITS = 6;

export function boxFor(id: string, field: TableField): Field {
  const { label, help } = field;
  if (field.kind === 'flag') return new Field({ id, label, help, unit: '', control: 'tick' });
  if (field.kind === 'number') {
    const box = new Field({ id, label, help, unit: field.unit ? unitPicker(field.unit, label) : '' });
    box.input.placeholder = field.whenAbsent ?? (field.default === undefined ? 'none' : '');
    return box;
  }
  const box = new Field({ id, label, help, unit: field.kind === 'shape' ? 'as x,y in cm' : 'id' });
  box.root.classList.toggle('wide', field.kind === 'shape');
  box.input.placeholder = id === 'vertices' ? 'disc' : 'none';
  return box;
}

export function formatNumber(value: number | undefined, unit?: Unit, digits = SHOWN_DIGITS): string {
  return value === undefined ? '' : String(Number((value / (unit ? shownUnitOf(unit).size : 1)).toPrecision(digits)));
}

export function textOf(value: unknown, field: TableField, digits?: number): string {
  if (field.kind === 'number') return formatNumber(value as number | undefined, field.unit, digits);
  if (field.kind === 'flag') return value ? TICKED : '';
  if (field.kind !== 'shape') return String((value as string | number | undefined) ?? '');
  return [(value ?? []) as Vector | Vector[]]
    .flat()
    .map(({ x, y }) => `${x},${y}`)
    .join(' ');
}

/** An optional field that is left empty has no value. */
export function readValue(text: string, name: string, field: TableField): { value: unknown; typed?: WrittenUnit } {
  const trimmed = text.trim();
  if (field.kind === 'shape') {
    const points = parsePoints(text);
    if (name === 'anchor' && points.length !== 1) throw new Error('it must be one point, such as 40,0');
    return { value: name === 'anchor' ? points[0] : points };
  }
  if (trimmed === '' && !('default' in field)) return { value: undefined };
  if (field.kind === 'flag') return { value: true };
  if (field.kind !== 'number') return { value: field.kind === 'name' ? trimmed : parseNumber(text) };
  const { unit } = field;
  if (!unit) return { value: parseNumber(text) };
  const spelling = unitWrittenIn(text) || shownUnitOf(unit).name;
  return { value: parseNumber(text, unit, name), typed: { unit, spelling } };
}

/** A bare number is in the unit shown. `field` names it in a warning about that. */
export function parseNumber(text: string, unit?: Unit, field = '', shown = unit && shownUnitOf(unit)): number {
  const quantity = readQuantity(text, unit);
  if (quantity.problem !== undefined) throw new Error(`"${text}": ${quantity.problem}`);
  if (!quantity.isBare) return quantity.value;
  if (shown && shown.size !== 1) return parseNumber(`${text} ${shown.name}`, unit);
  const doubt = unitDoubt(field, quantity.value);
  if (doubt) showWarnings({ warnings: [`${field} is ${quantity.value}, ${doubt}`] });
  return quantity.value;
}

function parsePoints(text: string): Vector[] {
  const pairs = text.replace(/\s+/g, ' ').replace(/ ?, ?/g, ',').split(' ').filter(Boolean);
  return pairs.map((pair) => {
    const parts = pair.split(',');
    if (parts.length !== 2) throw new Error(`"${pair}" is not a point; write them as in -2,0 2,0 0,3`);
    const [x, y] = parts.map((part) => parseNumber(part, 'cm', '', { name: 'cm', size: 1 }));
    return { x, y };
  });
}
