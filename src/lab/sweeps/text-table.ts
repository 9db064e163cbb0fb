// For people: a few digits, in the units that they typed, and without the columns that say nothing.
import type { Unit } from '../../core/basics/field-table.js';
import { labelOf, type ShownUnits } from '../../core/scenario/display-units.js';
import { table } from '../text-tables.js';
import type { Axis } from './parse-axis.js';
import type { GridPoint } from './grid.js';
import { MEASURES, type SweepOptions } from './options.js';
import type { Column, Row } from './result-rows.js';
import { type Report, unitOfAxis } from './report-interface.js';

const DIGITS = 6;
const MOST_ROWS = 10_000;

const HEADINGS: Partial<Record<Column, { label: string; unit?: Unit }>> = {
  ...MEASURES,
  time: { label: 'time', unit: 's' },
  startTime: { label: 'from', unit: 's' },
  firstPeriod: { label: 'first period', unit: 's' },
};
// prettier-ignore
const COLUMNS: Column[] = [
  'time', 'id', 'cart', 'swing', 'startTime', 'angle', 'angularVelocity', 'firstPeriod', 'period', 'amplitude',
  'steadyAmplitude', 'steadyPhase',
  'repeatCycles', 'finalAngle', 'finalAngularVelocity', 'finalPosition', 'finalVelocity', 'finalCurrent', 'finalLength',
  'finalStretch', 'finalTension', 'collisionCount', 'motion',
];

export function tableReport(
  axes: Axis[],
  units: ShownUnits,
  { swing }: SweepOptions,
  print: (lines: string[]) => unknown,
): Report {
  const kept: [GridPoint, Row][] = [];
  let leftOutCount = 0;
  const lines = (): string[] => {
    const rows = kept.map(([, row]) => row);
    const columns = COLUMNS.filter((column) => isTelling(column, rows));
    const labelFor = (column: Column): string => {
      const which = swing === 'first' ? 'first ' : columns.includes('firstPeriod') ? 'last ' : '';
      return (column === 'period' || column === 'amplitude' ? which : '') + (HEADINGS[column]?.label ?? column);
    };
    const axisUnits = axes.map((axis) => unitOfAxis(axis, units));
    const columnUnits = columns.map((column) => units.of(HEADINGS[column]?.unit));
    const cellOf = (column: Column, row: Row, index: number): string => {
      const value = row[column] ?? '-';
      if (column === 'repeatCycles' && value === 0) return 'none';
      if (typeof value === 'string' || !HEADINGS[column]?.unit) return String(value);
      return (value / columnUnits[index].size).toPrecision(DIGITS);
    };
    return table([
      [
        ...axes.map(({ name }, index) => labelOf(name, axisUnits[index])),
        ...columns.map((column, index) => labelOf(labelFor(column), columnUnits[index])),
      ],
      ...kept.map(([point, row]) => [
        ...point.map((value, index) => String(Number((value / axisUnits[index].size).toPrecision(10)))),
        ...columns.map((column, index) => cellOf(column, row, index)),
      ]),
    ]);
  };
  return {
    add(point, rows) {
      for (const row of rows) {
        if (kept.length < MOST_ROWS) kept.push([point, row]);
        else leftOutCount++;
      }
    },
    finish() {
      const note = leftOutCount > 0 ? [`${leftOutCount} more rows are left out; --csv gives them all.`] : [];
      return kept.length > 0 && print([...lines(), ...note]);
    },
  };
}

function isTelling(column: Column, rows: Row[]): boolean {
  const values = new Set(rows.map((row) => row[column]));
  if (column === 'id') return values.size > 1;
  // A pendulum is told by its swing, an arm by its angle, and any other cart by its position.
  const carts = rows.filter(({ cart }) => cart !== undefined);
  if (column === 'finalAngle' || column === 'finalAngularVelocity')
    return carts.some(({ finalAngle }) => finalAngle !== undefined);
  if (column === 'finalPosition' || column === 'finalVelocity')
    return carts.some(({ finalAngle }) => finalAngle === undefined);
  if (column === 'firstPeriod')
    return rows.some(
      ({ firstPeriod, period, repeatCycles }) =>
        firstPeriod !== undefined && repeatCycles === undefined && !(Math.abs(Number(period) / firstPeriod - 1) < 1e-6),
    );
  const usual = { motion: 'swinging', collisionCount: 0 }[column as string];
  return [...values].some((value) => value !== undefined && value !== usual);
}
