// From a file's content to measured motion. It does no I/O, so the dashboard uses it too.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { extent, median } from 'd3-array';
import { describeValue } from '../../core/scenario/input-checks.js';
import type { ShownUnit } from '../../core/scenario/display-units.js';
import {
  type Chosen,
  type ColumnChoice,
  motionColumns,
  type MotionKind,
  nameOf,
  statedUnit,
  timeColumn,
} from './choose-columns.js';
import { KINDS } from './headings.js';
import type { Line } from './split-lines.js';
import { type Column, Table } from './find-table.js';

export const LEAST_POINTS = 10;
/** s. No swing can be followed in longer steps. */
const LONGEST_USUAL_STEP = 0.9;
const MOST_REPEATED_SHARE = 0.2;

/** One column's values, in rad, rad/s, m/s² or cm, at times in s that never fall. */
export interface Channel {
  name: string;
  kind: MotionKind;
  /** Which of the measured pendulums it is of, from 0. */
  place: number;
  unit: ShownUnit;
  isUnitStated: boolean;
  /** It is an x or a y in pixels, and its values are as written. */
  isScaleUnknown?: boolean;
  times: number[];
  /** An angle's are in the turns that they were written in. */
  values: number[];
  lines: number[];
}

export interface Recording {
  fileName: string;
  channels: Channel[];
  timeUnit: ShownUnit;
  warnings: string[];
}

/** One recording for each run that the file holds. */
export function parseRuns(
  content: string | Uint8Array,
  fileName: string,
  choice: ColumnChoice,
  pendulumCount = 1,
): Recording[] {
  return runsIn(tableOf(content, fileName), choice, pendulumCount);
}

export const tableOf = (content: string | Uint8Array, fileName: string): Table =>
  new Table(typeof content === 'string' ? content : legacyHookDecode(content), fileName);

export function runsIn(table: Table, choice: ColumnChoice, pendulumCount: number): Recording[] {
  const chosen = motionColumns(table, choice, pendulumCount);
  const warnings = new Set(table.warnings);
  const timeUnits: ShownUnit[] = [];
  const groups = rowsByPendulum(table);
  const readings = chosen.map((each) => {
    const time = timeColumn(table, choice, each.column);
    const statedTimeUnit = statedUnit(table, time, 'time', choice.timeUnit);
    return { each, time, statedTimeUnit, unit: statedUnit(table, each.column, each.kind, choice.unit) };
  });
  const channels = groups.flatMap((rows, group) =>
    readings.map(({ each, time, statedTimeUnit, unit }) => {
      const points = pointsOf(table, rows, time, each.column, warnings);
      const timeUnit = statedTimeUnit ?? secondsIfLikely(table, points);
      timeUnits.push(timeUnit);
      const channel = channelOf(table, points, timeUnit, each, unit);
      return groups.length > 1 ? { ...channel, name: `${channel.name} of id ${group}`, place: group } : channel;
    }),
  );
  return [{ fileName: table.fileName, channels, timeUnit: timeUnits[0], warnings: [...warnings] }];
}

/** A trajectory that `pendulum run` wrote has a row for each pendulum at each time. */
function rowsByPendulum({ columns, rows }: Table): Line[][] {
  if (columns[0].heading !== 'time' || columns[1].heading !== 'id') return [rows];
  const groups = new Map<string, Line[]>();
  for (const row of rows) {
    const id = row.cells.at(1);
    if (id?.kind === 'number') (groups.get(id.text) ?? groups.set(id.text, []).get(id.text))?.push(row);
  }
  return [...groups.values()];
}

interface Point {
  row: Line;
  time: number;
  value: number;
}

function pointsOf(table: Table, rows: Line[], timeColumn: Column, column: Column, warnings: Set<string>): Point[] {
  const [timeIn, valueIn] = [table.readerOf(timeColumn), table.readerOf(column)];
  const points: Point[] = [];
  const skipped: Line[] = [];
  for (const row of rows) {
    const time = timeIn(row);
    const value = time === undefined ? undefined : valueIn(row);
    if (time === undefined || (Number.isNaN(time) && !Number.isNaN(value))) skipped.push(row);
    else if (value === undefined)
      throw table.error(
        row,
        `${nameOf(column)} is ${describeValue(row.cells[column.index].text)}; it must be a number, or blank`,
      );
    else if (!Number.isNaN(value)) points.push({ row, time, value });
  }
  if (skipped.length > 0) {
    const others = skipped.length > 1 ? `, as are ${skipped.length - 1} more` : '';
    warnings.add(table.located(skipped[0], `it has no time, so it is left out${others}`));
  }
  if (points.length < LEAST_POINTS)
    throw table.error(
      undefined,
      `${nameOf(column)} has ${points.length} values with a time; at least ${LEAST_POINTS} are needed`,
    );
  return inOrder(table, points);
}

function inOrder(table: Table, points: Point[]): Point[] {
  if (points.every(({ time }, index) => index === 0 || time <= points[index - 1].time)) points.reverse();
  const back = points.findIndex(({ time }, index) => index > 0 && time < points[index - 1].time);
  if (back >= 0) {
    const [before, { row, time }] = [points[back - 1].time, points[back]];
    throw table.error(
      row,
      `the time goes back, from ${before} to ${time}; if another run begins here, give it a file or columns of its own`,
    );
  }
  const repeats = points.filter(
    ({ time, value }, index) => index > 0 && time === points[index - 1].time && value !== points[index - 1].value,
  );
  if (repeats.length > MOST_REPEATED_SHARE * points.length)
    throw table.error(
      repeats[0].row,
      `the time is ${repeats[0].time} again, and ${repeats.length} lines repeat one so; it needs more decimals, or --time another column`,
    );
  return points;
}

function secondsIfLikely(table: Table, points: Point[]): ShownUnit {
  const step = median(points.slice(1), ({ time }, index) => time - points[index].time) ?? 0;
  if (step <= LONGEST_USUAL_STEP) return { name: 's', size: 1 };
  throw table.error(
    points[1].row,
    `the time goes up by ${Number(step.toPrecision(3))} a line, which looks like ms or frames and not s; give --time-unit`,
  );
}

function channelOf(
  table: Table,
  points: Point[],
  timeUnit: ShownUnit,
  { column, kind, place }: Chosen,
  stated: ShownUnit | undefined,
): Channel {
  if (!stated && (kind === 'x' || kind === 'y'))
    throw table.error(undefined, `nothing says what unit ${nameOf(column)} is in; give --unit m, cm or mm`);
  // A sensor's zero may be anywhere, so only the width of a swing tells.
  const [least = 0, most = 0] = extent(points, ({ value }) => value);
  const isWide = !stated && kind === 'angle' && most - least > 2.05 * Math.PI;
  const large = isWide ? points.find(({ value }) => Math.abs(value) > 2.05 * Math.PI) : undefined;
  if (large)
    throw table.error(
      large.row,
      `${nameOf(column)} is ${large.value}, which looks like degrees, but nothing gives its unit; give --unit deg, or --unit rad`,
    );
  const unit = stated ?? { name: KINDS[kind].unit, size: 1 };
  const values = points.map(({ value }) => value * unit.size);
  return {
    name: column.heading || `column ${column.index + 1}`,
    kind,
    place,
    unit,
    isUnitStated: stated !== undefined,
    times: points.map(({ time }) => time * timeUnit.size),
    values,
    lines: points.map(({ row }) => row.number),
  };
}
