// Which columns are the time and the motion, and in what units: as the user says, or else as is obvious.
import { describeValue } from '../../core/scenario/input-checks.js';
import { fold } from '../../core/scenario/file/loose-spelling.js';
import type { ShownUnit } from '../../core/scenario/display-units.js';
import { describeUnits } from '../../core/scenario/units.js';
import { type Kind, kindOf, KINDS, partsOf, unitFor } from './headings.js';
import type { Column, Table } from './find-table.js';

export type MotionKind = Exclude<Kind, 'time'>;

/** As the options of the same names have them. A column is a heading, or a number from 1. */
export interface ColumnChoice extends Partial<Record<MotionKind, string[]>> {
  time?: string;
  unit?: string;
  timeUnit?: string;
}

export interface Chosen {
  column: Column;
  kind: MotionKind;
  /** Which of the measured pendulums it is of, from 0. */
  place: number;
}

const MOST_LISTED_COLUMNS = 20;

export const nameOf = ({ index, heading }: Column): string =>
  heading ? describeValue(heading) : `column ${index + 1}`;

export function listOf(columns: Column[]): string {
  const listed = columns
    .slice(0, MOST_LISTED_COLUMNS)
    .map(({ index, heading }) => `${index + 1}${heading && ` ${describeValue(heading)}`}`);
  return listed.join(', ') + (listed.length < columns.length ? ', …' : '');
}

export function columnsNamed(table: Table, kind: string, text: string): Column[] {
  const { columns } = table;
  const found = [
    columns.filter(({ heading }) => heading === text),
    columns.filter(({ index }) => /^\d+$/.test(text) && index + 1 === Number(text)),
    columns.filter(({ heading }) => heading && fold(heading) === fold(text)),
    columns.filter(({ heading }) => heading && fold(partsOf(heading).name) === fold(text)),
  ].find((matches) => matches.length > 0);
  if (found?.length === 1) return found;
  if (found)
    throw table.error(
      undefined,
      `--${kind} is ${describeValue(text)}, which fits the columns ${listOf(found)}; give one's number`,
    );
  if (kind !== 'time' && text.includes(','))
    return text.split(',').flatMap((each) => columnsNamed(table, kind, each.trim()));
  throw table.error(
    undefined,
    `--${kind} is ${describeValue(text)}, which is no column's heading or number; the columns are ${listOf(columns)}`,
  );
}

const ofKind = ({ columns }: Table, kind: Kind): Column[] => columns.filter(({ heading }) => kindOf(heading) === kind);

export function motionColumns(table: Table, choice: ColumnChoice, pendulumCount: number): Chosen[] {
  const named = (kind: MotionKind) => (choice[kind] ?? []).flatMap((text) => columnsNamed(table, kind, text));
  const given = { angle: named('angle'), velocity: named('velocity'), x: named('x'), y: named('y') };
  const kinds = (['angle', 'velocity', 'x'] as const).filter((kind) => given[kind].length > 0);
  if (kinds.length > 1) throw table.error(undefined, `give --${kinds[0]} or --${kinds[1]}, not both`);
  if (given.y.length > 0 && given.y.length !== given.x.length) throw table.error(undefined, 'give --y as often as --x');
  const columns = kinds.length > 0 ? given : obviousColumns(table, choice, pendulumCount);
  return (Object.entries(columns) as [MotionKind, Column[]][]).flatMap(([kind, list]) =>
    list.map((column, place) => ({ column, kind, place })),
  );
}

function obviousColumns(
  table: Table,
  choice: ColumnChoice,
  pendulumCount: number,
): Partial<Record<MotionKind, Column[]>> {
  const { columns } = table;
  const kinds = ['angle', 'x', 'velocity'] as const;
  const fitsUnit = (kind: MotionKind, unit = choice.unit) => unit === undefined || unitFor(kind, unit) !== undefined;
  for (const kind of kinds.filter((each) => fitsUnit(each))) {
    const found = ofKind(table, kind);
    if (found.length === 0) continue;
    if (found.length > 1 && (found.length !== pendulumCount || ofKind(table, 'time').length > 1))
      throw table.error(undefined, `the columns ${listOf(found)} could each be the pendulum's; choose with --${kind}`);
    const heights = kind === 'x' ? ofKind(table, 'y') : [];
    return { [kind]: found, ...(heights.length === found.length && { y: heights }) };
  }
  const unit = columns.length === 2 ? (choice.unit ?? columns[1].unit ?? partsOf(columns[1].heading).unit) : undefined;
  const kind = unit === undefined ? undefined : kinds.find((each) => fitsUnit(each, unit));
  if (kind) return { [kind]: [columns[1]] };
  throw table.error(
    undefined,
    `no heading says which column is the motion; give --angle, --velocity or --x with one of the columns ${listOf(columns)}; or, for a table of periods, --length and --period`,
  );
}

/** Where runs stand side by side, each has its time on its left. */
export function timeColumn(table: Table, choice: ColumnChoice, motion: Column): Column {
  const found = choice.time === undefined ? ofKind(table, 'time') : columnsNamed(table, 'time', choice.time);
  const column = found.findLast(({ index }) => index < motion.index) ?? found.at(0) ?? table.columns[0];
  const isObvious =
    found.length > 0 ||
    !column.heading ||
    table.columns.length === 2 ||
    unitFor('time', partsOf(column.heading).unit ?? '');
  if (isObvious && column !== motion) return column;
  if (choice.time !== undefined)
    throw table.error(undefined, `${nameOf(column)} cannot be both the time and the motion`);
  throw table.error(
    undefined,
    `no heading says which column is the time; give --time with one of the columns ${listOf(table.columns)}`,
  );
}

/** Nothing, if neither the file nor the user says. */
export function statedUnit(table: Table, column: Column, kind: Kind, given: string | undefined): ShownUnit | undefined {
  const option = kind === 'time' ? '--time-unit' : '--unit';
  const allowed = describeUnits(KINDS[kind].unit);
  const written = column.unit ?? partsOf(column.heading).unit;
  const [own, chosen] = [written, given].map((spelling) =>
    spelling === undefined ? undefined : unitFor(kind, spelling),
  );
  if (given !== undefined && !chosen)
    throw table.error(undefined, `${option} is ${describeValue(given)}; for --${kind} it must be ${allowed}`);
  if (own && chosen && own.size !== chosen.size)
    throw table.error(
      undefined,
      `${nameOf(column)} is in ${own.name}, but ${option} says ${chosen.name}; leave ${option} out, or correct the heading`,
    );
  if (written !== undefined && !own && !chosen)
    throw table.error(
      undefined,
      `${nameOf(column)} is in ${describeValue(written)}, where --${kind} needs ${allowed}; give ${option} if it is one of those`,
    );
  return own ?? chosen;
}
