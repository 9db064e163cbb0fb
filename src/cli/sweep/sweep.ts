import { badInput } from '../../core/basics/errors.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { printLines, ReaderGone, requireWritable, STANDARD_OUTPUT, writeOutput } from '../output/file-or-stdout.js';
import { warningLines } from '../output/format-reports.js';
import { progressBar } from '../output/progress.js';
import { countOf } from '../../lab/text-tables.js';
import { type Axis, parseAxis } from '../../lab/sweeps/parse-axis.js';
import { formulasOf, type SweepOptions } from '../../lab/sweeps/options.js';
import type { Report } from '../../lab/sweeps/report-interface.js';
import { tableReport } from '../../lab/sweeps/text-table.js';
import { MORE_WARNINGS, Sweep } from '../../lab/sweeps/sweep.js';
import { answersOnThreads } from '../../library/sweep-threads/pool.js';
import { openFigure } from '../output/figure-file.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import type { JunitCase } from '../output/junit.js';
import { verdictLines } from '../../lab/sweeps/verdict/verdict-text.js';
import { junitCaseOf, worstFileText } from './verdict-files.js';
import { csvReport, jsonReport } from './text-reports.js';
import { isScattered, parseScatter } from '../../lab/sweeps/scatter/parse-scatter.js';
import type { Figure } from '../../lab/figures/figure.js';
import { type Quantity, quantityOf, type SectionAxes, sectionAxesOf } from '../../lab/questions/section-axes.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';

export interface SweepCommandOptions extends SweepOptions, SectionAxes, FigureStyle {
  vary?: string[];
  scatter?: string[];
  maxTime?: number;
  csv?: string;
  json?: boolean;
  figure?: string;
  jobs?: number;
  worst?: string;
}

export async function sweep(
  file: ScenarioFile,
  given: SweepCommandOptions,
  onCases?: (cases: JunitCase[]) => Promise<void>,
): Promise<void> {
  const { scenario } = file;
  const named = [
    ...(given.vary ?? []).map((text) => parseAxis(text, scenario)),
    ...(given.scatter ?? []).map((text) => parseScatter(text, scenario)),
  ];
  const ofEnd = named.find(({ field }) => field === 'maxTime');
  if (given.maxTime !== undefined && ofEnd)
    throw badInput(`give --max-time or ${isScattered(ofEnd) ? '--scatter' : '--vary'} maxTime, not both`);
  for (const line of warningLines(named.flatMap(({ warnings }) => warnings))) console.error(line);
  let runs = new Sweep(scenario, named, given, file);
  for (const line of warningLines(runs.firstWarnings)) console.error(line);
  const { world } = new LocalEngine(runs.firstScenario).simulation;
  const plotted =
    given.sectionAt !== undefined && given.figure !== undefined
      ? sectionAxesOf(given.sectionAt, given, world)
      : undefined;
  // What the picture has on its axes is measured at every point.
  const options = plotted
    ? { ...given, measure: [...(given.measure ?? []), ...plotted.map(({ text }) => text)] }
    : given;
  if (plotted) runs = new Sweep(scenario, named, options, file);
  const formulas = formulasOf(options).map((text) => quantityOf(text, world));
  const { plan, points, axes, tally } = runs;
  if (options.worst !== undefined) await requireWritable(options.worst);

  const { reports, units, isStreaming, isPrinting } = await openReports(file, runs, axes, options, formulas, plotted);
  const progress = progressBar('runs', { isHidden: isStreaming && process.stdout.isTTY });
  const answers = options.on
    ? (await import('./on-slurm.js')).followOnSlurm(plan, points, options, progress)
    : answersOnThreads(plan, points, options.jobs);
  let doneCount = 0;
  try {
    for await (const [point, answer] of answers) {
      const { rows, warnings } = runs.take(point, answer);
      for (const report of [...reports]) {
        try {
          await report.add(point, rows);
        } catch (error) {
          requireOtherReader(error, reports.length - 1, options);
          reports.splice(reports.indexOf(report), 1);
        }
      }
      if (warnings.length > 0) progress.clear();
      for (const warning of warnings) console.error(warning === MORE_WARNINGS ? warning : `Warning: ${warning}`);
      doneCount++;
      if (!options.on) progress.update(doneCount, points.length);
    }
  } finally {
    progress.clear();
    for (const report of reports) await report.finish(doneCount === points.length);
  }
  for (const line of [...runs.notes, ...warningLines(runs.advice)]) console.error(line);
  if (runs.failedCount > 0) process.exitCode = EXIT_FAILURE;
  if (tally) {
    const verdict = tally.verdict();
    console.error(verdictLines(verdict, axes, units).join('\n'));
    await onCases?.(tally.runs.map((run) => junitCaseOf(run, axes)));
    if (options.worst !== undefined) {
      if (verdict.worst)
        await writeOutput(options.worst, worstFileText(verdict.worst, file, options.worst, options.controller));
      else console.error(`Warning: no run could start, so ${options.worst} was not written`);
    }
  }
  if (!isPrinting)
    await printLines([
      `Wrote ${countOf(points.length, 'run')} to ${[options.csv ?? [], options.figure ?? []].flat().join(' and ')}.`,
    ]);
}

/** The other outputs, and a verdict, are still wanted, though the reader of one has gone. */
function requireOtherReader(error: unknown, otherCount: number, { check }: SweepOptions): void {
  if (!(error instanceof ReaderGone) || (otherCount === 0 && !check)) throw error;
}

/** With nothing else to print, a terminal gets a table and a pipe the CSV. A drawn section has too many rows to read. */
async function openReports(
  { writtenUnits }: ScenarioFile,
  runs: Sweep,
  axes: Axis[],
  options: SweepCommandOptions,
  formulas: Quantity[],
  plotted: Quantity[] | undefined,
) {
  const { columns } = runs;
  const { json = false, figure, worst, section, from, to } = options;
  const isTaken = [figure, worst].includes(STANDARD_OUTPUT);
  const isOutputFree = options.csv === undefined && !json && !isTaken;
  const csv = isOutputFree && !process.stdout.isTTY ? STANDARD_OUTPUT : options.csv;
  const hasTable = isOutputFree && csv === undefined && !((section ?? plotted) && figure !== undefined);
  const units = ShownUnits.of(writtenUnits, ...axes.map(({ typedUnit }) => typedUnit), from?.unit, to?.unit);
  const reports: Report[] = [];
  if (figure !== undefined) {
    const { chosenFigureReport } = await import('../../lab/sweeps/choose-figure.js');
    const write = await openFigure(figure, options);
    const draw = (drawn: Figure, warnings: string[]) => {
      for (const line of warningLines(warnings)) console.error(line);
      return write(drawn);
    };
    reports.push(chosenFigureReport(runs, options, { units, formulas, plotted }, draw));
  }
  if (json) reports.unshift(jsonReport(axes, columns));
  try {
    if (csv !== undefined) reports.unshift(await csvReport(csv, axes, columns));
  } catch (error) {
    requireOtherReader(error, reports.length, options);
  }
  if (hasTable) reports.unshift(tableReport(axes, units, options, formulas, printLines));
  const isStreaming = json || csv === STANDARD_OUTPUT;
  return { reports, units, isStreaming, isPrinting: isStreaming || hasTable || isTaken };
}
