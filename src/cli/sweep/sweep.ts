import { badInput } from '../../core/basics/errors.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { printLines, ReaderGone, STANDARD_OUTPUT } from '../output/file-or-stdout.js';
import { warningLines } from '../output/format-reports.js';
import { progressBar } from '../output/progress.js';
import { countOf } from '../../lab/text-tables.js';
import { type Axis, parseAxis } from '../../lab/sweeps/parse-axis.js';
import { formulasOf, isSteadyMeasure, type SweepOptions } from '../../lab/sweeps/options.js';
import type { Report } from '../../lab/sweeps/report-interface.js';
import { tableReport } from '../../lab/sweeps/text-table.js';
import { MORE_WARNINGS, Sweep } from '../../lab/sweeps/sweep.js';
import { answersOnThreads } from '../../library/sweep-threads/pool.js';
import { openFigure } from '../output/figure-file.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import { csvReport, jsonReport } from './text-reports.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import type { Figure } from '../../lab/figures/figure.js';
import { type Quantity, quantityOf, type SectionAxes, sectionAxesOf } from '../../lab/questions/section-axes.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';

export interface SweepCommandOptions extends SweepOptions, SectionAxes, FigureStyle {
  vary?: string[];
  maxTime?: number;
  csv?: string;
  json?: boolean;
  figure?: string;
  jobs?: number;
}

export async function sweep(file: ScenarioFile, given: SweepCommandOptions): Promise<void> {
  const { scenario } = file;
  const axes = (given.vary ?? []).map((text) => parseAxis(text, scenario));
  if (given.maxTime !== undefined && axes.some(({ field }) => field === 'maxTime'))
    throw badInput('give --max-time or --vary maxTime, not both');
  for (const line of warningLines(axes.flatMap(({ warnings }) => warnings))) console.error(line);
  let runs = new Sweep(scenario, axes, given, file.warnings);
  const { world } = new LocalEngine(
    withValues(
      scenario,
      axes,
      axes.map(({ values }) => values[0]),
    ),
  ).simulation;
  const plotted =
    given.sectionAt !== undefined && given.figure !== undefined
      ? sectionAxesOf(given.sectionAt, given, world)
      : undefined;
  // What the picture has on its axes is measured at every point.
  const options = plotted
    ? { ...given, measure: [...(given.measure ?? []), ...plotted.map(({ text }) => text)] }
    : given;
  if (plotted) runs = new Sweep(scenario, axes, options, file.warnings);
  const formulas = formulasOf(options).map((text) => quantityOf(text, world));
  const { plan, points } = runs;

  const { reports, isStreaming, isPrinting } = await openReports(file, runs, axes, options, formulas, plotted);
  const progress = progressBar('runs', { isHidden: isStreaming && process.stdout.isTTY });
  let doneCount = 0;
  try {
    for await (const [point, answer] of answersOnThreads(plan, points, options.jobs)) {
      const { rows, warnings } = runs.take(point, answer);
      for (const report of [...reports]) {
        try {
          await report.add(point, rows);
        } catch (error) {
          requireOtherReader(error, reports.length - 1);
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
  for (const line of [...runs.notes, ...warningLines(runs.advice)]) console.error(line);
  if (!isPrinting)
    await printLines([
      `Wrote ${countOf(points.length, 'run')} to ${[options.csv ?? [], options.figure ?? []].flat().join(' and ')}.`,
    ]);
}

/** The other outputs are still wanted, though the reader of one has gone. */
function requireOtherReader(error: unknown, otherCount: number): void {
  if (!(error instanceof ReaderGone) || otherCount === 0) throw error;
}

/** With nothing else to print, a terminal gets a table and a pipe the CSV. A drawn section has too many rows to read. */
async function openReports(
  { writtenUnits }: ScenarioFile,
  { columns, unsteadyRuns }: Sweep,
  axes: Axis[],
  options: SweepCommandOptions,
  formulas: Quantity[],
  plotted: Quantity[] | undefined,
) {
  const { json = false, figure, section, from, to } = options;
  const isOutputFree = options.csv === undefined && !json && figure !== STANDARD_OUTPUT;
  const csv = isOutputFree && !process.stdout.isTTY ? STANDARD_OUTPUT : options.csv;
  const hasTable = isOutputFree && csv === undefined && !((section ?? plotted) && figure !== undefined);
  const units = ShownUnits.of(writtenUnits, ...axes.map(({ typedUnit }) => typedUnit), from?.unit, to?.unit);
  const reports: Report[] = [];
  if (figure !== undefined) {
    const { columnOf, figureReport } = await import('../../lab/sweeps/figure.js');
    const write = await openFigure(figure, options);
    const column = columnOf(options, formulas);
    const draw = (drawn: Figure, warnings: string[]) => {
      for (const line of warningLines(warnings)) console.error(line);
      return write(isSteadyMeasure(column.name) ? { ...drawn, caption: unsteadyRuns.advice } : drawn);
    };
    const { orbitsReport } = await import('../../lab/sweeps/orbits-report.js');
    reports.push(
      plotted ? orbitsReport(axes, units, options, plotted, draw) : figureReport(axes, units, options, draw, column),
    );
  }
  if (json) reports.unshift(jsonReport(axes, columns));
  try {
    if (csv !== undefined) reports.unshift(await csvReport(csv, axes, columns));
  } catch (error) {
    requireOtherReader(error, reports.length);
  }
  if (hasTable) reports.unshift(tableReport(axes, units, options, formulas, printLines));
  const isStreaming = json || csv === STANDARD_OUTPUT;
  return { reports, isStreaming, isPrinting: isStreaming || hasTable || figure === STANDARD_OUTPUT };
}
