// Tells a table of periods from a recording in time. Both may have a time and a length, so the values count too.
import { median, pairs } from 'd3-array';
import type { Column, Table } from '../recordings/find-table.js';
import { kindOf, unitFor } from '../recordings/headings.js';
import { LEAST_POINTS } from '../recordings/recording.js';
import { isLength, isWorkedOut, timingIn, writtenUnitOf } from './headings.js';

/** As the options of the same names have them. A column is a heading, or a number from 1. */
export interface PeriodChoice {
  length?: string;
  period?: string[];
  /** A number, or a column's heading. */
  swings?: string;
  /** A column, or an angle with its unit. */
  amplitude?: string;
  /** Of the length. */
  unit?: string;
  timeUnit?: string;
}

export const PERIOD_OPTIONS = ['length', 'period', 'swings', 'amplitude'] as const;
export const MOST_ROWS = 2000;
const MOTION_OPTIONS = ['angle', 'velocity', 'acceleration', 'x'];
const NEARLY_ALL = 0.8;
/** Of the times' spread, once they are divided by the roots of their lengths. */
const MOST_SPREAD_LEFT = 0.4;

export function isTableOfPeriods(table: Table, options: PeriodChoice): boolean {
  if (PERIOD_OPTIONS.some((name) => options[name] !== undefined)) return true;
  const { columns } = table;
  const length = columns.find(isLength);
  const timings = columns.filter((column) => timingIn(column, columns));
  const namesSwings = timings.some((column) => timingIn(column, columns)?.swings ?? /period/i.test(column.heading));
  const namesMotion = Object.entries(options).some(
    ([name, value]) => MOTION_OPTIONS.includes(name) && value !== undefined,
  );
  if (!length && !namesSwings) return !namesMotion && hasUnnamedLength(table, timings);
  if (timings.some((column) => isClock(table, column, length))) return false;
  if (length && timings.some((column) => growsWithLength(table, column, length))) return true;
  if (namesMotion) return false;
  return timings.length > 0 || columns.every((column) => isWorkedOut(column) || kindOf(column.heading) === undefined);
}

/** As in "x (cm), T (s)". */
function hasUnnamedLength(table: Table, timings: Column[]): boolean {
  if (table.rows.length > MOST_ROWS || timings.length === 0) return false;
  return table.columns.some(
    (column) => unitFor('x', writtenUnitOf(column) ?? '') !== undefined && growsWithLength(table, timings[0], column),
  );
}

/** It runs one way, whatever the length, while something else goes to and fro. */
export function isClock(table: Table, column: Column, length: Column | undefined): boolean {
  const stepsOf = (each: Column) =>
    pairs(valuesOf(table, each).filter(Number.isFinite), (before, after) => Math.sign(after - before)).filter(Boolean);
  const steps = stepsOf(column);
  const rises = steps.filter((step) => step > 0).length;
  if (steps.length < LEAST_POINTS - 1 || Math.max(rises, steps.length - rises) < NEARLY_ALL * steps.length)
    return false;
  if (length && growsWithLength(table, column, length)) return false;
  return valuesOf(table, column).includes(0) || table.columns.some((other) => new Set(stepsOf(other)).size > 1);
}

/** As its square root, roughly. */
function growsWithLength(table: Table, column: Column, length: Column): boolean {
  const lengths = valuesOf(table, length);
  if (new Set(lengths.filter(Number.isFinite)).size < 2) return false;
  const times = valuesOf(table, column);
  return spreadOf(times.map((time, row) => time / Math.sqrt(lengths[row]))) < MOST_SPREAD_LEFT * spreadOf(times);
}

/** As a share of the usual value. */
function spreadOf(values: number[]): number {
  const usual = median(values) ?? NaN;
  return median(values, (value) => Math.abs(value / usual - 1)) ?? NaN;
}

/** Only for a guess, so that a fault in a column that is never used is no error. */
const valuesOf = ({ rows }: Table, { index }: Column): number[] =>
  rows.map((row) => {
    const cell = row.cellAt(index);
    return cell.kind === 'number' ? Number(cell.digits.replace(',', '.') + cell.exponent) : NaN;
  });
