import { badInput } from '../../core/basics/errors.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { printLines, ReaderGone, STANDARD_OUTPUT } from '../output/file-or-stdout.js';
import { warningLines } from '../output/format-reports.js';
import { progressBar } from '../output/progress.js';
import { countOf } from '../../lab/text-tables.js';
import { type Axis, parseAxis } from '../../lab/sweeps/parse-axis.js';
import type { SweepOptions } from '../../lab/sweeps/options.js';
import type { Report } from '../../lab/sweeps/report-interface.js';
import { tableReport } from '../../lab/sweeps/text-table.js';
import { MORE_WARNINGS, Sweep } from '../../lab/sweeps/sweep.js';
import { answersOnThreads } from '../../library/sweep-threads/pool.js';
import { openFigure } from '../output/figure-file.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import { csvReport, jsonReport } from './text-reports.js';
import { columnsOf, requireMeasurable } from '../../lab/sweeps/result-rows.js';

export interface SweepCommandOptions extends SweepOptions, FigureStyle {
  vary?: string[];
  maxTime?: number;
  csv?: string;
  json?: boolean;
  figure?: string;
  jobs?: number;
}

export async function sweep(file: ScenarioFile, options: SweepCommandOptions): Promise<void> {
  const { scenario } = file;
  const axes = (options.vary ?? []).map((text) => parseAxis(text, scenario));
  if (options.maxTime !== undefined && axes.some(({ field }) => field === 'maxTime'))
    throw badInput('give --max-time or --vary maxTime, not both');
  for (const line of warningLines(axes.flatMap(({ warnings }) => warnings))) console.error(line);
  const runs = new Sweep(scenario, axes, options, file.warnings);
  const { plan, points } = runs;

  const { reports, isStreaming, isPrinting } = await openReports(file, axes, options);
  const progress = progressBar('runs', { isHidden: isStreaming && process.stdout.isTTY });
  let doneCount = 0;
  try {
    for await (const [point, answer] of answersOnThreads(plan, points, options.jobs)) {
      const { rows, warnings } = runs.take(point, answer);
      for (const report of [...reports]) {
        try {
          await report.add(point, rows);
        } catch (error) {
          // The figure is still wanted, though the reader of the rows has gone.
          if (!(error instanceof ReaderGone) || options.figure === undefined) throw error;
          reports.splice(reports.indexOf(report), 1);
        }
      }
      if (warnings.length > 0) progress.clear();
      for (const warning of warnings) console.error(warning === MORE_WARNINGS ? warning : `Warning: ${warning}`);
      progress.update(++doneCount, points.length);
    }
  } finally {
    progress.clear();
    for (const report of reports) await report.finish(doneCount === points.length);
  }
  for (const line of warningLines(runs.advice)) console.error(line);
  if (!isPrinting)
    await printLines([
      `Wrote ${countOf(points.length, 'run')} to ${[options.csv ?? [], options.figure ?? []].flat().join(' and ')}.`,
    ]);
}

/** With nothing else to print, a terminal gets a table and a pipe the CSV. A drawn section has too many rows to read. */
async function openReports({ scenario, writtenUnits }: ScenarioFile, axes: Axis[], options: SweepCommandOptions) {
  const { json = false, figure, section, from, to } = options;
  const isOutputFree = options.csv === undefined && !json && figure !== STANDARD_OUTPUT;
  const csv = isOutputFree && !process.stdout.isTTY ? STANDARD_OUTPUT : options.csv;
  const hasTable = isOutputFree && csv === undefined && !(section && figure !== undefined);
  const units = ShownUnits.of(writtenUnits, ...axes.map(({ typedUnit }) => typedUnit), from?.unit, to?.unit);
  const columns = columnsOf(scenario, axes, options);
  requireMeasurable(options.measure, columns);
  const reports: Report[] = [];
  if (figure !== undefined) {
    const { figureReport } = await import('../../lab/sweeps/figure.js');
    const write = await openFigure(figure, options);
    reports.push(
      figureReport(axes, units, options, (drawn, warnings) => {
        for (const line of warningLines(warnings)) console.error(line);
        return write(drawn);
      }),
    );
  }
  if (csv !== undefined) reports.unshift(await csvReport(csv, axes, columns));
  if (json) reports.unshift(jsonReport(axes, columns));
  if (hasTable) reports.unshift(tableReport(axes, units, options, printLines));
  const isStreaming = json || csv === STANDARD_OUTPUT;
  return { reports, isStreaming, isPrinting: isStreaming || hasTable || figure === STANDARD_OUTPUT };
}
