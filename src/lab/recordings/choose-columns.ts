// Which columns are the time and the motion, and in what units: as the user says, or else as is obvious.
import { group } from 'd3-array';
import { describeValue } from '../../core/scenario/input-checks.js';
import { fold } from '../../core/scenario/file/loose-spelling.js';
import type { ShownUnit } from '../../core/scenario/display-units.js';
import { badInput } from '../../core/basics/errors.js';
import {
  COUNTS,
  describeUnitsOf,
  isOfFrames,
  isUndecoded,
  type Kind,
  kindOf,
  partsOf,
  PIXELS,
  unitFor,
} from './headings.js';
import { type Column, NOT_UTF8, type Table } from './find-table.js';

export type MotionKind = Exclude<Kind, 'time'>;

/** As the options of the same names have them. A column is a heading, or a number from 1. */
export interface ColumnChoice extends Partial<Record<MotionKind, string[]>> {
  time?: string;
  unit?: string;
  timeUnit?: string;
  /** Frames in a second. */
  frameRate?: number;
  countsPerTurn?: number;
  sheet?: string[];
  /** Which of a file's runs, from 1. */
  run?: number;
  /** s, on the recording's clock. */
  fromTime?: number;
  toTime?: number;
}

export interface Chosen {
  column: Column;
  kind: MotionKind;
  /** Which of the measured pendulums it is of, from 0. */
  place: number;
  /** Without one, each row is the next frame. */
  time: Column | undefined;
}

const MOST_LISTED_COLUMNS = 20;
/** Where a table has several, the first is fitted. A y goes with its x. */
const MOTIONS = ['angle', 'x', 'velocity', 'acceleration'] as const;

/** What is wrong whatever the file holds. */
export function checkChoice({ unit, timeUnit, frameRate, countsPerTurn }: ColumnChoice): void {
  if (unit !== undefined && !MOTIONS.some((kind) => unitFor(kind, unit)))
    throw badInput(`--unit is ${describeValue(unit)}; it must be ${describeUnitsOf(...MOTIONS)}`);
  if (timeUnit !== undefined && !unitFor('time', timeUnit))
    throw badInput(`--time-unit is ${describeValue(timeUnit)}; it must be ${describeUnitsOf('time')}`);
  for (const [option, value] of Object.entries({ 'frame-rate': frameRate, 'counts-per-turn': countsPerTurn }))
    if (value !== undefined && !(value > 0 && value < Infinity))
      throw badInput(`--${option} is ${value}; it must be a number above 0`);
}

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

/** For each of the runs that stand side by side. */
export function motionColumns(table: Table, choice: ColumnChoice, pendulumCount: number): Chosen[][] {
  const named = (kind: MotionKind) => (choice[kind] ?? []).flatMap((text) => columnsNamed(table, kind, text));
  const given = MOTIONS.filter((kind) => named(kind).length > 0);
  if (given.length > 1) throw table.error(undefined, `give --${given[0]} or --${given[1]}, not both`);
  if (named('y').length > 0 && named('y').length !== named('x').length)
    throw table.error(undefined, 'give --y as often as --x');
  const isGiven = given.length > 0;
  const { kind, found, heights } = isGiven
    ? { kind: given[0], found: named(given[0]), heights: named('y') }
    : obviousColumns(table, choice);
  const timeOf = (column: Column) => timeColumn(table, choice, column, [...found, ...heights]);
  const partedBy = (keyOf: (column: Column) => unknown) => [...group(found, keyOf).values()];
  const [byName, byTime] = [partedBy(({ heading }) => partsOf(heading).run), partedBy(timeOf)];
  const areRuns = (parts: Column[][]) =>
    parts.length > 1 && parts.every(({ length }) => length === parts[0].length && [1, pendulumCount].includes(length));
  // Pendulums too may each have a time of their own.
  const couldBeOneRun = isGiven ? found.length <= pendulumCount : found.length === pendulumCount;
  const runs = [byName, byTime].find((parts) => areRuns(parts) && !(couldBeOneRun && (isGiven || parts === byTime)));
  if (!runs && !isGiven && found.length > 1 && !(couldBeOneRun && ofKind(table, 'time').length <= 1))
    throw table.error(undefined, `the columns ${listOf(found)} could each be the pendulum's; choose with --${kind}`);
  return (runs ?? [found]).map((columns) => {
    const chosen = (list: Column[], own: MotionKind) =>
      list.map((column, place) => ({ column, kind: own, place, time: timeOf(column) }));
    const ownHeights = heights.length > 0 ? columns.map((column) => heights[found.indexOf(column)]) : [];
    return [...chosen(columns, kind), ...chosen(ownHeights, 'y')];
  });
}

function obviousColumns(table: Table, choice: ColumnChoice): { kind: MotionKind; found: Column[]; heights: Column[] } {
  const { columns } = table;
  const unit = choice.unit ?? (choice.countsPerTurn === undefined ? undefined : COUNTS.name);
  const unitIn = (column: Column) => column.unit ?? partsOf(column.heading).unit;
  const withHeights = (kind: MotionKind, all: Column[]) => {
    // Tracker can export a position both in pixels and scaled.
    const preferred = (some: Column[]) => {
      const inUnit = some.filter(({ heading }) => /^pixel/i.test(heading) === (unitFor('x', unit ?? '') === PIXELS));
      return inUnit.length > 0 ? inUnit : some;
    };
    const [found, heights] = [preferred(all), kind === 'x' ? preferred(ofKind(table, 'y')) : []];
    return { kind, found, heights: heights.length === found.length ? heights : [] };
  };
  const headed = MOTIONS.filter((kind) => ofKind(table, kind).length > 0);
  const kind = headed.find((each) => unit === undefined || unitFor(each, unit));
  if (kind) return withHeights(kind, ofKind(table, kind));
  // It is then the unit that is refused.
  if (headed.length > 0) return withHeights(headed[0], ofKind(table, headed[0]));
  const counted = columns.filter((column) => unitIn(column) === COUNTS.name);
  if (unit === COUNTS.name && counted.length > 0) return withHeights('angle', counted);
  const onlyUnit = columns.length === 2 ? (unit ?? unitIn(columns[1])) : undefined;
  const onlyKind = onlyUnit === undefined ? undefined : MOTIONS.find((each) => unitFor(each, onlyUnit));
  if (onlyKind) return { kind: onlyKind, found: [columns[1]], heights: [] };
  if (columns.some(({ heading }) => isUndecoded(heading))) throw table.error(table.headingLine, NOT_UTF8);
  throw table.error(
    undefined,
    `no heading says which column is the motion; give --angle, --velocity, --x or --acceleration with one of the columns ${listOf(columns)}; or, for a table of periods, --length and --period`,
  );
}

/** Where runs stand side by side, each has its time on its left. Frame numbers are exact, if their rate is known. */
function timeColumn(table: Table, choice: ColumnChoice, motion: Column, motions: Column[]): Column | undefined {
  const { columns } = table;
  const [times, frames] = [ofKind(table, 'time'), columns.filter(({ heading }) => isOfFrames(heading))];
  const hasRate = choice.frameRate !== undefined;
  const isInFrames = frames.length > 0 && (times.length === 0 || (hasRate && choice.timeUnit === undefined));
  const found = choice.time === undefined ? (isInFrames ? frames : times) : columnsNamed(table, 'time', choice.time);
  const column = found.findLast(({ index }) => index < motion.index) ?? found.at(0) ?? columns[0];
  if (found.length === 0 && hasRate && columns.every((each) => motions.includes(each))) return undefined;
  const isObvious =
    found.length > 0 || !column.heading || columns.length === 2 || unitFor('time', partsOf(column.heading).unit ?? '');
  if (isObvious && !motions.includes(column)) return column;
  if (choice.time !== undefined)
    throw table.error(undefined, `${nameOf(column)} cannot be both the time and the motion`);
  throw table.error(
    undefined,
    `no heading says which column is the time; give --time with one of the columns ${listOf(columns)}`,
  );
}

/** Nothing, if neither the file nor the user says. */
export function statedUnit(table: Table, column: Column, kind: Kind, given: string | undefined): ShownUnit | undefined {
  const option = kind === 'time' ? '--time-unit' : '--unit';
  const allowed = describeUnitsOf(kind);
  const written = column.unit ?? partsOf(column.heading).unit;
  const [own, chosen] = [written, given].map((spelling) =>
    spelling === undefined ? undefined : unitFor(kind, spelling),
  );
  const isUnsized = ({ name }: ShownUnit) => /^(px|counts|frames)/.test(name);
  if (given !== undefined && !chosen)
    throw table.error(undefined, `${option} is ${describeValue(given)}; for --${kind} it must be ${allowed}`);
  if (own && chosen && (own.size !== chosen.size || isUnsized(own) !== isUnsized(chosen)))
    throw table.error(
      undefined,
      `${nameOf(column)} is in ${own.name}, but ${option} says ${chosen.name}; leave ${option} out, or correct the heading`,
    );
  if (!own && !chosen && isUndecoded(column.heading))
    throw table.error(table.headingLine, `${NOT_UTF8}, or give ${option} for column ${column.index + 1}`);
  if (written !== undefined && !own && !chosen)
    throw table.error(
      undefined,
      `${nameOf(column)} is in ${describeValue(written)}, where --${kind} needs ${allowed}; give ${option} if it is one of those`,
    );
  return own ?? chosen;
}
