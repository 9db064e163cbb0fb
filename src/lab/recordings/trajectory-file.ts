// A trajectory that `pendulum run` wrote. It has a row for each pendulum at each time, with what its sensor read, if any.
import { group } from 'd3-array';
import type { Chosen, ColumnChoice } from './choose-columns.js';
import type { Column, Table } from './find-table.js';
import type { Line } from './line.js';

const isTrajectory = ({ columns }: Table): boolean => columns[0].heading === 'time' && columns[1].heading === 'id';

/** Any other table is one group. */
export function rowsByPendulum(table: Table): Line[][] {
  if (!isTrajectory(table)) return [table.rows];
  const withId = table.rows.filter(({ shape }) => shape.kinds[1] === 'number');
  return [...group(withId, (row) => row.cellAt(1).text).values()];
}

/** Unless the user names a column, a pendulum with a sensor is read through that, and a warning says so. */
export function columnOfPendulum(
  table: Table,
  rows: Line[],
  { column }: Chosen,
  choice: ColumnChoice,
  warnings: Set<string>,
): Column {
  const measured = table.columns.find(({ heading }) => heading === 'measuredAngle');
  if (!measured || !isTrajectory(table) || column.heading !== 'angle' || choice.angle?.length) return column;
  const hasSensor = rows.some(({ shape }) => shape.kinds[measured.index] === 'number');
  const warning = hasSensor
    ? 'it is "measuredAngle", what the sensor read, that is fitted; for the true motion, give --angle angle'
    : 'a pendulum with no sensor has no "measuredAngle", so its true "angle" is fitted';
  warnings.add(table.located(undefined, warning));
  return hasSensor ? measured : column;
}
