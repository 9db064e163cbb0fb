// For programs: CSV and JSON, with every digit and in the fields' own units.
import { textCell } from '../../core/basics/escape-user-text.js';
import { openOutput, printLines } from '../output/file-or-stdout.js';
import type { Axis } from '../../lab/sweeps/parse-axis.js';
import { cellOf, isColumn } from '../../lab/sweeps/result-rows.js';
import type { Report } from '../../lab/sweeps/report-interface.js';

export async function csvReport(path: string, axes: Axis[], columns: string[]): Promise<Report> {
  const output = await openOutput(path);
  const textOf = (value?: string | number | boolean) => (typeof value === 'string' ? textCell(value) : value);
  await output.write(
    `${[...axes.map((axis) => textCell(headingOf(axis, columns))), ...columns.map(textCell)].join()}\n`,
  );
  return {
    add: (point, rows) =>
      output.write(
        rows
          .map(
            (row) =>
              `${[...point.slice(0, axes.length), ...columns.map((column) => textOf(cellOf(row, column)))].join()}\n`,
          )
          .join(''),
      ),
    finish: (isWhole) => (isWhole ? output.finish().finally(() => output.close()) : output.close()),
  };
}

export function jsonReport(axes: Axis[], columns: string[]): Report {
  return {
    add(point, rows) {
      const varied = Object.fromEntries(axes.map((axis, index) => [headingOf(axis, columns), point[index]]));
      return printLines(rows.map((row) => JSON.stringify({ ...varied, ...row })));
    },
    finish: () => undefined,
  };
}

/** A section has an angle of its own, beside the one that the run starts from. A parameter may be called anything. */
function headingOf({ name, owner, field }: Axis, columns: readonly string[]): string {
  if (owner === 'parameters') return isColumn(name) || columns.includes(name) ? field : name;
  return columns.includes(name) ? `start.${name}` : name;
}
