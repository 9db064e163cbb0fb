// Which columns of a table of periods are which: as the user says, or else as the headings do.
import { least } from 'd3-array';
import { columnsNamed, listOf, nameOf } from '../recordings/choose-columns.js';
import type { Column, Table } from '../recordings/find-table.js';
import { kindOf } from '../recordings/headings.js';
import { isLength, isSwingCount, isWorkedOut, type TimingHeading, timingIn, writtenUnitOf } from './headings.js';
import { isClock, type PeriodChoice } from './recognise.js';

export interface TimingColumn {
  column: Column;
  /** How many each time is of, or the column that says so. Nothing, if no number is given. */
  swings?: number | Column;
  isPeriod: boolean;
}

export function columnNamed(table: Table, option: string, text: string): Column {
  const found = columnsNamed(table, option, text);
  if (found.length > 1) throw table.error(undefined, `--${option} takes one column`);
  return found[0];
}

export function lengthColumn(table: Table, { length }: PeriodChoice): Column {
  const { columns } = table;
  const found = columns.filter(isLength);
  // On a recording, "--length 62" is more likely meant as a guess in cm.
  if (length === undefined ? found.length === 0 : Number(length) > columns.length)
    refuseClocks(
      table,
      columns.filter((column) => kindOf(column.heading) === 'time'),
    );
  if (length !== undefined) return columnNamed(table, 'length', length);
  if (found.length === 1) return found[0];
  throw table.error(
    undefined,
    found.length > 1
      ? `the columns ${listOf(found)} could each be the length; choose with --length`
      : `no heading says which column is the length; give --length with one of the columns ${listOf(table.columns)}`,
  );
}

export function timingColumns(table: Table, choice: PeriodChoice, length: Column): TimingColumn[] {
  const columns = choice.period?.length ? namedTimings(table, choice.period, length) : obviousTimings(table, length);
  refuseClocks(table, columns, length);
  const given = givenSwings(table, choice);
  const headings = columns.map((column) => timingIn(column, table.columns));
  const stated = new Set(headings.flatMap((heading) => heading?.swings ?? []));
  const shared = stated.size === 1 ? [...stated][0] : undefined;
  const counts = table.columns.find((column) => isSwingCount(column) && !numbersTheRows(table, column));
  return columns.map((column, index) => {
    const { swings, isPeriod = false } = headings[index] ?? {};
    if (swings !== undefined && typeof given === 'number' && swings !== given)
      throw table.error(
        undefined,
        `${nameOf(column)} is of ${swings} swings, but --swings says ${given}; leave --swings out, or correct the heading`,
      );
    return { column, isPeriod, swings: given ?? swings ?? (isPeriod ? undefined : (counts ?? shared)) };
  });
}

function refuseClocks(table: Table, columns: Column[], length?: Column): void {
  const clock = columns.find((column) => isClock(table, column, length));
  if (clock)
    throw table.error(
      undefined,
      `${nameOf(clock)} runs on like a clock, so this is a recording in time; --length, --period, --swings and --amplitude are for a table of periods`,
    );
}

function namedTimings(table: Table, names: string[], length: Column): Column[] {
  const columns = names.flatMap((name) => columnsNamed(table, 'period', name));
  for (const [index, column] of columns.entries()) {
    const refuse = (problem: string) => table.error(undefined, `--period names ${nameOf(column)}${problem}`);
    if (column === length) throw refuse(', which is the length');
    if (columns.indexOf(column) < index) throw refuse(' twice');
    if (isWorkedOut(column)) throw refuse(', which is worked out from the times; give the times themselves');
    const isMean = (each: Column) => timingIn(each, table.columns)?.isMean ?? /mean|average/i.test(each.heading);
    if (isMean(column) && !columns.every(isMean))
      throw refuse(' beside the trials, which would count them twice; leave it out');
  }
  return columns;
}

/** Only those nearest to the stopwatch, since the others are worked out from them. */
function obviousTimings(table: Table, length: Column): Column[] {
  const remoteness = ({ isMean, isNumbered, isPeriod }: TimingHeading) =>
    (isMean ? 4 : 0) + (isNumbered ? 0 : 2) + (isPeriod ? 1 : 0);
  const found = table.columns.flatMap((column) => {
    const heading = column === length ? undefined : timingIn(column, table.columns);
    return heading ? { column, rank: remoteness(heading) } : [];
  });
  const best = least(found, ({ rank }) => rank);
  if (!best)
    throw table.error(
      undefined,
      `no heading says which columns are the timed swings; give --period, once for each trial, with the columns ${listOf(table.columns)}`,
    );
  const columns = found.filter(({ rank }) => rank === best.rank).map(({ column }) => column);
  // A heading that was merged over several trials stands above the first alone.
  const isUnderMerged = (column: Column): boolean =>
    column.heading === '' &&
    writtenUnitOf(column) === undefined &&
    column.index > 0 &&
    (columns.includes(table.columns[column.index - 1]) || isUnderMerged(table.columns[column.index - 1]));
  const unheaded = table.columns.filter(isUnderMerged);
  if (unheaded.length > 0)
    throw table.error(
      undefined,
      `${nameOf(unheaded[0])} has no heading, and may be another trial; give --period, once for each trial, with the columns ${listOf(table.columns)}`,
    );
  return columns;
}

function givenSwings(table: Table, { swings }: PeriodChoice): number | Column | undefined {
  if (swings === undefined) return undefined;
  const count = Number(swings);
  if (Number.isNaN(count)) return columnNamed(table, 'swings', swings);
  if (count > 0 && count < Infinity) return count;
  throw table.error(undefined, `--swings is ${swings}; it must be above 0`);
}

const numbersTheRows = ({ rows }: Table, { index }: Column): boolean =>
  rows.every(({ cells }, row) => cells.at(index)?.text === String(row + 1));
