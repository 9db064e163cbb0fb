// For people: a few digits, in the units that they typed, and without the columns that say nothing.
import type { Unit } from '../../core/basics/field-table.js';
import { labelOf, type ShownUnits } from '../../core/scenario/display-units.js';
import { table } from '../text-tables.js';
import type { Axis } from './parse-axis.js';
import { isScattered } from './scatter/parse-scatter.js';
import type { GridPoint } from './grid.js';
import { formulasOf, MEASURES, type SweepOptions } from './options.js';
import type { Quantity } from '../questions/section-axes.js';
import { cellOf, type Column, type Row } from './result-rows.js';
import { type Report, unitOfAxis } from './report-interface.js';

const DIGITS = 6;
const MOST_ROWS = 10_000;

const HEADINGS: Partial<Record<string, { label: string; unit?: Unit }>> = {
  ...MEASURES,
  time: { label: 'time', unit: 's' },
  startTime: { label: 'from', unit: 's' },
  position: { label: 'position', unit: 'cm' },
  velocity: { label: 'velocity', unit: 'cm/s' },
  lyapunovUncertainty: { label: 'uncertainty', unit: '1/s' },
  firstPeriod: { label: 'first period', unit: 's' },
};
// prettier-ignore
const COLUMNS: Column[] = [
  'run', 'direction', 'time', 'id', 'cart', 'swing', 'startTime', 'angle', 'angularVelocity', 'position', 'velocity', 'firstPeriod', 'period', 'amplitude',
  'steadyAmplitude', 'steadyPhase', 'repeatCycles', 'finalAngle', 'finalAngularVelocity', 'finalPosition', 'finalVelocity', 'finalCurrent', 'finalLength',
  'finalStretch', 'finalTension', 'collisionCount', 'motion', 'lyapunov', 'lyapunovUncertainty', 'passed', 'margin',
];
const BRIEF_COLUMNS: Column[] = ['run', 'passed', 'margin'];

export function tableReport(
  axes: Axis[],
  units: ShownUnits,
  options: SweepOptions,
  formulas: Quantity[],
  print: (lines: string[]) => unknown,
): Report {
  const { swing, measure = [] } = options;
  const headings = { ...HEADINGS, ...Object.fromEntries(formulas.map((each) => [each.text, each])) };
  // What is said of a checked run is said once, unless its bodies were asked about.
  const isBrief = options.check === true && swing === undefined && measure.length === formulasOf(options).length;
  const kept: [GridPoint, Row][] = [];
  let leftOutCount = 0;
  const lines = (): string[] => {
    const rows = kept.map(([, row]) => row);
    const columns = [
      ...new Set([
        ...(isBrief ? BRIEF_COLUMNS : COLUMNS).filter((column) => isTelling(column, rows)),
        ...measure,
        ...formulasOf(options),
      ]),
    ];
    const labelFor = (column: string): string => {
      const which = swing === 'first' ? 'first ' : columns.includes('firstPeriod') ? 'last ' : '';
      return (column === 'period' || column === 'amplitude' ? which : '') + (headings[column]?.label ?? column);
    };
    const axisUnits = axes.map((axis) => unitOfAxis(axis, units));
    const columnUnits = columns.map((column) => units.of(headings[column]?.unit));
    const textOf = (column: string, row: Row, index: number): string => {
      const value = cellOf(row, column) ?? '-';
      if (column === 'repeatCycles' && value === 0) return 'none';
      if (typeof value !== 'number' || (!headings[column]?.unit && Number.isInteger(value))) return String(value);
      return (value / columnUnits[index].size).toPrecision(DIGITS);
    };
    return table([
      [
        ...axes.map(({ name }, index) => labelOf(name, axisUnits[index])),
        ...columns.map((column, index) => labelOf(labelFor(column), columnUnits[index])),
      ],
      ...kept.map(([point, row]) => [
        ...axes.map((axis, index) => {
          const value = point[index] / axisUnits[index].size;
          return isScattered(axis) && !axis.isWhole ? value.toPrecision(DIGITS) : String(Number(value.toPrecision(10)));
        }),
        ...columns.map((column, index) => textOf(column, row, index)),
      ]),
    ]);
  };
  return {
    add(point, rows) {
      for (const row of isBrief ? rows.slice(0, 1) : rows) {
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
