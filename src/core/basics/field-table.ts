// A table of fields says once what a thing's fields are. Its type, its checks, its defaults, its flags and its editor
// all follow from the table.
import type { Vector } from './physics/vector.js';

/** The unit that a bare number has. scenario/units.ts lists the others that people may write in its place. */
// prettier-ignore
export type Unit =
  | 'rad' | 'rad/s' | '1/rad' | 'cm' | 'cm/s' | 'm/s²' | 'kg' | 'kg·m²' | '1/s' | 'N' | 'N·m' | 'N/m' | 'N·s/m'
  | 's' | 'ms' | 'Hz' | 'rad/s²' | 'V' | 'A' | 'Ω' | 'H' | 'N·m/A' | 'N or N·m' | InstrumentUnit;

/** What an actuator commands, and what a sensor reads, depends on its body. */
type InstrumentUnit = 'N·m, V, m/s² or cm/s' | 'N, N·m, V, m/s², cm/s, rad/s² or rad/s' | 'cm or rad';

interface Described {
  /** Beside its box in the dashboard. */
  label: string;
  /** A phrase, for the JSON Schema and for `--help`. */
  help: string;
}

/** A default that follows from other fields. `of` sees those that were given, and the fixed defaults of the rest. */
export interface DerivedDefault {
  text: string;
  of(others: never): number;
}

/** Why a number with no unit was probably meant in another one. */
export type UnitDoubt = { isSuspect(value: number): boolean; looksLike: string } & (
  { meantUnit: string; factor: number } | { advice: string }
);

export interface NumberField extends Described {
  kind: 'number';
  /** Without one, it is a plain ratio. */
  unit?: Unit;
  range: readonly [least: number, most: number];
  /** Without one, the field is optional: it stays absent unless it is given. */
  default?: number | DerivedDefault;
  doubt?: UnitDoubt;
  /** For an optional field whose range lacks 0: what leaving it out gives, which is what a 0 would have meant. */
  whenAbsent?: string;
}

/** An optional reference: to a pendulum by its id, or to something else by its name. */
export interface ReferenceField extends Described {
  kind: 'pendulumId' | 'name';
}

/** True or false, and false while it is absent. */
export interface FlagField extends Described {
  kind: 'flag';
}

/** The corners of a convex shape, in cm. By default there are none. */
export interface ShapeField extends Described {
  kind: 'shape';
}

/** A number in a group. One with no unit is a plain ratio. */
export interface Member extends Described {
  unit?: Unit;
  range: readonly [least: number, most: number];
  default?: number;
  /** The group is refused without it. */
  isNeeded?: true;
}

/** Optional numbers under one name. A change names only the members that it changes. */
export interface GroupField extends Described {
  kind: 'group';
  members: Record<string, Member>;
}

export type Group = Partial<Record<string, number>>;

export type Field = NumberField | FlagField | ReferenceField | ShapeField | GroupField;
export type FieldTable = Record<string, Field>;

interface ValueByKind {
  number: number;
  flag: boolean;
  pendulumId: number;
  name: string;
  shape: Vector[];
}

export type ValueOf<Of extends Field> = Of extends GroupField
  ? { -readonly [Name in keyof Of['members']]?: number }
  : ValueByKind[Exclude<Of['kind'], 'group'>];

/** The names of the fields that are like `Like`. */
export type NamesOf<Table extends FieldTable, Like = Field> = {
  [Name in keyof Table & string]: Table[Name] extends Like ? Name : never;
}[keyof Table & string];

type HasDefault = { kind: 'shape' } | { default: unknown };

/** What a table describes, with every default filled in. */
export type ValuesOf<Table extends FieldTable> = {
  -readonly [Name in keyof Table as Table[Name] extends HasDefault ? Name : never]: ValueOf<Table[Name]>;
} & {
  -readonly [Name in keyof Table as Table[Name] extends HasDefault ? never : Name]?: ValueOf<Table[Name]>;
};

/** In the table's order. */
export function fieldsOf<Table extends FieldTable>(table: Table): [NamesOf<Table>, Field][] {
  return Object.entries(table) as [NamesOf<Table>, Field][];
}

/** Those of the fields that stay absent unless they are given. */
export function optionalNamesOf<Table extends FieldTable>(table: Table) {
  const names = fieldsOf(table).flatMap(([name, field]) => (field.kind === 'shape' || 'default' in field ? [] : name));
  return names as Exclude<NamesOf<Table>, NamesOf<Table, HasDefault>>[];
}

/** One of something, such as a schema or a flag, for each field. The caller states the type that this gives. */
export function mapFields<Table extends FieldTable, Result>(
  table: Table,
  resultOf: (field: Field, name: string) => Result,
): Record<keyof Table, Result> {
  const entries = fieldsOf(table).map(([name, field]) => [name, resultOf(field, name)]);
  return Object.fromEntries(entries) as Record<keyof Table, Result>;
}

/** Its members in the table's order, each as given or else by default. */
export function filledGroup({ members }: GroupField, given: Group): Group {
  const entries = Object.entries(members).map(([name, member]) => [name, given[name] ?? member.default] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const NO_VERTICES = Object.freeze([]);

/** Makes the function that gives a thing's id and the table's fields, in order, each as given or else by default. */
export function defaultFiller<Table extends FieldTable>(
  table: Table,
): <Id>(id: Id, given: Partial<ValuesOf<Table>>) => { id: Id } & ValuesOf<Table> {
  const fields = Object.entries<Field>(table);
  const derived = fields.flatMap(([name, field]) =>
    field.kind === 'number' && typeof field.default === 'object' ? [[name, field.default] as const] : [],
  );
  // An object that gains this many keys one by one becomes a hash table, several times as large and as slow.
  const alwaysPresent = fields.filter(([, field]) => field.kind === 'shape' || 'default' in field);
  const blank = Object.fromEntries(['id', ...alwaysPresent.map(([name]) => name)].map((name) => [name, undefined]));
  return <Id>(id: Id, given: Partial<Record<string, unknown>>) => {
    const filled: Record<string, unknown> = { ...blank };
    filled.id = id;
    for (const [name, field] of fields) {
      const value =
        given[name] ?? (field.kind === 'shape' ? NO_VERTICES : field.kind === 'number' ? field.default : undefined);
      if (value !== undefined) filled[name] = field.kind === 'group' ? filledGroup(field, value) : value;
    }
    for (const [name, rule] of derived) if (filled[name] === rule) filled[name] = rule.of(filled as never);
    return filled as { id: Id } & ValuesOf<Table>;
  };
}
