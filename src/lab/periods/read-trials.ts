// From a table of periods to its trials, in cm, s and rad.
import { type ShownUnit, unitSpelt } from '../../core/scenario/display-units.js';
import { describeValue } from '../../core/scenario/input-checks.js';
import { describeUnits, readQuantity } from '../../core/scenario/units.js';
import { nameOf } from '../recordings/choose-columns.js';
import type { Column, Table } from '../recordings/find-table.js';
import { unitFor } from '../recordings/headings.js';
import type { Line } from '../recordings/line.js';
import { columnNamed, lengthColumn, type TimingColumn, timingColumns } from './choose-columns.js';
import { periodRatioAt } from './exact-period.js';
import { isAmplitude, isLength, isSummaryLabel, timingIn, writtenUnitOf } from './headings.js';
import { MOST_ROWS, type PeriodChoice } from './recognise.js';

const RADIANS_PER_DEGREE = Math.PI / 180;

/** One reading of the stopwatch. */
export interface Trial {
  line: number;
  column: Column;
  lengthCm: number;
  seconds: number;
  swings: number;
  /** 0 if swings are taken to be small. */
  amplitudeRad: number;
}

export interface Trials {
  trials: Trial[];
  timings: TimingColumn[];
  lengthUnit: ShownUnit;
  hasAmplitude: boolean;
  warnings: string[];
}

/** How many periods of a small swing it lasts. */
export const smallSwingsIn = ({ swings, amplitudeRad }: Trial): number => swings * periodRatioAt(amplitudeRad);
export const smallPeriodOf = (trial: Trial): number => trial.seconds / smallSwingsIn(trial);

export function readTrials(table: Table, choice: PeriodChoice): Trials {
  const length = lengthColumn(table, choice);
  const timings = timingColumns(table, choice, length);
  if (table.rows.length > MOST_ROWS)
    throw table.error(undefined, `it has ${table.rows.length} rows; a table of periods may have ${MOST_ROWS}`);
  requireOneTable(table, length, timings);
  const lengthUnit = unitOf(table, length, 'cm', choice.unit);
  if (!lengthUnit)
    throw table.error(
      undefined,
      `nothing says what unit the length, ${nameOf(length)}, is in; give --unit m, cm or mm`,
    );
  const timeSizes = timings.map(({ column }) => unitOf(table, column, 's', choice.timeUnit)?.size ?? 1);
  const warnings = [...table.warnings];
  const amplitudeIn = amplitudeReader(table, choice, [length, ...timings.map(({ column }) => column)], warnings);
  const isSummary = ({ texts }: Line) => texts.slice(0, length.index).some(isSummaryLabel);
  const hasOnlySummaries = table.rows.filter((row) => isNumberIn(row, length)).every(isSummary);
  const trials = table.rows.flatMap((row) => {
    if (!isNumberIn(row, length)) {
      if (timings.some(({ column }) => isNumberIn(row, column)))
        warnings.push(table.located(row, 'it has no length, so it is left out'));
      return [];
    }
    if (isSummary(row) && !hasOnlySummaries) {
      warnings.push(table.located(row, 'it is worked out from the trials, so it is left out'));
      return [];
    }
    return timings.flatMap(({ column, swings = 1 }, index): Trial[] => {
      if (Number.isNaN(table.readerOf(column)(row))) return [];
      return [
        {
          line: row.number,
          column,
          lengthCm: positiveIn(table, row, length) * lengthUnit.size,
          seconds: positiveIn(table, row, column) * timeSizes[index],
          swings: typeof swings === 'number' ? swings : positiveIn(table, row, swings),
          amplitudeRad: amplitudeIn?.(row) ?? 0,
        },
      ];
    });
  });
  if (trials.length === 0) throw table.error(undefined, 'no line has both a length and a time');
  return { trials, timings, lengthUnit, hasAmplitude: amplitudeIn !== undefined, warnings };
}

/** Under other headings, a mass would pass for a length, or 20 swings for 10. */
function requireOneTable(table: Table, length: Column, timings: TimingColumn[]): void {
  const used = [length, ...timings.map(({ column }) => column)];
  const lastTrial = table.rows.findLastIndex((row) => isNumberIn(row, length));
  for (const row of table.rows.filter((_, at) => at < lastTrial)) {
    const asHeading = ({ index }: Column): Column => ({ index, heading: row.cellAt(index).text });
    const worded = used.filter(({ index }) => row.cellAt(index).kind === 'text');
    if (!worded.includes(length) || worded.length < 2) continue;
    const isRemark = !worded.map(asHeading).some((column) => isLength(column) || timingIn(column, table.columns));
    const renamed = worded.find(({ index }) => row.texts[index] !== table.headingLine?.texts[index]);
    if (renamed && !isRemark)
      throw table.error(
        row,
        `${nameOf(renamed)} becomes ${textIn(row, renamed)} here; give what follows a file of its own`,
      );
  }
}

function positiveIn(table: Table, row: Line, column: Column): number {
  const value = table.readerOf(column)(row) ?? NaN;
  if (value > 0) return value;
  throw table.error(row, `${nameOf(column)} is ${textIn(row, column)}; it must be a number above 0`);
}

const isNumberIn = (row: Line, { index }: Column): boolean => row.cellAt(index).kind === 'number';

const textIn = ({ cells }: Line, { index }: Column): string =>
  cells.at(index)?.text ? describeValue(cells[index].text) : 'blank';

/** Nothing, if neither the file nor the user says. */
function unitOf(table: Table, column: Column, unit: 'cm' | 's', given: string | undefined): ShownUnit | undefined {
  const [option, quantity] = unit === 's' ? ['--time-unit', 'a time'] : ['--unit', 'a length'];
  const written = writtenUnitOf(column);
  const [own, chosen] = [written, given].map((text) => (text === undefined ? undefined : unitSpelt(text, unit)));
  const refuse = (message: string) => table.error(undefined, message);
  if (given !== undefined && !chosen)
    throw refuse(`${option} is ${describeValue(given)}; for ${quantity} it must be ${describeUnits(unit)}`);
  if (own && chosen && own.size !== chosen.size)
    throw refuse(
      `${nameOf(column)} is in ${own.name}, but ${option} says ${chosen.name}; leave ${option} out, or correct the heading`,
    );
  if (written !== undefined && !own && !chosen)
    throw refuse(
      `${nameOf(column)} is in ${describeValue(written)}, where ${quantity} needs ${describeUnits(unit)}; give ${option} if it is one of those`,
    );
  return own ?? chosen;
}

/** In rad. Nothing, if neither the file nor the user says. */
function amplitudeReader(
  table: Table,
  { amplitude = '' }: PeriodChoice,
  taken: Column[],
  warnings: string[],
): ((row: Line) => number) | undefined {
  const refuse = (message: string) => table.error(undefined, message);
  const angle = readQuantity(amplitude, 'rad');
  if (angle.problem === undefined && !angle.isBare) {
    if (Math.abs(angle.value) >= Math.PI) throw refuse(`--amplitude is ${amplitude}; it must be less than 180deg`);
    return () => Math.abs(angle.value);
  }
  const isColumnNumber = (value: number) => table.columns.some((each) => each.index + 1 === value);
  if (angle.problem === undefined && !isColumnNumber(angle.value))
    throw refuse(`--amplitude is ${amplitude}, which is no column's number; an angle needs its unit, as in 20deg`);
  const found =
    amplitude === ''
      ? table.columns.filter((column) => isAmplitude(column) && !taken.includes(column))
      : [columnNamed(table, 'amplitude', amplitude)];
  if (found.length === 0) return undefined;
  const [column] = found;
  if (found.length > 1)
    throw refuse(`${found.map(nameOf).join(' and ')} could each be the amplitude; choose with --amplitude`);
  if (taken.includes(column))
    throw refuse(`--amplitude names ${nameOf(column)}, which is in use; an angle needs its unit, as in 20deg`);
  const read = table.readerOf(column);
  const written = writtenUnitOf(column);
  const isDegrees = written === undefined && table.rows.some((row) => Math.abs(read(row) ?? 0) > Math.PI);
  const size = isDegrees ? RADIANS_PER_DEGREE : unitFor('angle', written ?? '')?.size;
  if (size === undefined)
    throw refuse(
      `the amplitude, ${nameOf(column)}, needs (deg) or (rad) in its heading; or give --amplitude one angle, such as 20deg`,
    );
  if (isDegrees) warnings.push(table.located(undefined, `${nameOf(column)} has no unit, and is read as degrees`));
  return (row) => {
    const amplitudeRad = Math.abs(read(row) ?? NaN) * size;
    if (amplitudeRad < Math.PI) return amplitudeRad;
    throw table.error(row, `${nameOf(column)} is ${textIn(row, column)}; it must be an angle of less than 180°`);
  };
}
