import { availableParallelism } from 'node:os';
import { badInput, PendulumError } from '../../core/basics/errors.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { ShownUnits } from '../../core/scenario/shown-units.js';
import { printLines, ReaderGone, STANDARD_OUTPUT } from '../output/destination.js';
import { warningLines } from '../output/format-reports.js';
import { progressBar } from '../output/progress.js';
import { countOf } from '../../lab/text.js';
import { type Axis, parseAxis } from '../../lab/sweeps/axis.js';
import { cornersOf, type GridPoint, gridOf, shardOf } from '../../lab/sweeps/grid.js';
import type { SweepOptions } from '../../lab/sweeps/options.js';
import { type Outcome, requireRunnable, type SweepPlan } from '../../lab/sweeps/outcome.js';
import { outcomesOf } from '../../library/sweep-threads/pool.js';
import type { Report } from '../../lab/sweeps/report.js';
import { tableReport } from '../../lab/sweeps/table.js';
import { csvReport, jsonReport } from './text-reports.js';
import { columnsOf } from '../../lab/sweeps/rows.js';
import { mayRunSideBySide } from '../../lab/sweeps/side-by-side.js';

const MOST_WARNINGS = 10;

export async function sweep(file: ScenarioFile, options: SweepOptions): Promise<void> {
  const { scenario } = file;
  const axes = (options.vary ?? []).map(parseAxis);
  if (options.maxTime !== undefined && axes.some(({ field }) => field === 'maxTime'))
    throw badInput('give --max-time or --vary maxTime, not both');
  for (const line of warningLines(axes.flatMap(({ warnings }) => warnings))) console.error(line);
  const grid = gridOf(scenario, axes);
  const points = options.shard ? shardOf(grid, options.shard) : grid;
  const plan: SweepPlan = { scenario, targets: axes, options };
  for (const corner of cornersOf(axes)) {
    try {
      requireRunnable(plan, corner);
    } catch (error) {
      throw error instanceof PendulumError ? errorAt(axes, corner, error) : error;
    }
  }
  plan.isSideBySide = cornersOf(axes).every((corner) => mayRunSideBySide(plan, corner));

  const { reports, isStreaming, isPrinting } = await openReports(file, axes, options);
  const progress = progressBar('runs', { isHidden: isStreaming && process.stdout.isTTY });
  const [warned, advice] = [new Set<string>(), new Set<string>()];
  let doneCount = 0;
  let hasMoved = points.length === 0;
  try {
    for await (const [point, outcome] of outcomesOf(plan, points, options.jobs ?? availableParallelism())) {
      if ('code' in outcome) throw errorAt(axes, point, outcome);
      hasMoved ||= outcome.rows.some(({ motion }) => motion !== 'at-rest');
      for (const report of [...reports]) {
        try {
          await report.add(point, outcome.rows);
        } catch (error) {
          // The figure is still wanted, though the reader of the rows has gone.
          if (!(error instanceof ReaderGone) || options.figure === undefined) throw error;
          reports.splice(reports.indexOf(report), 1);
        }
      }
      for (const line of adviceOn(outcome, options)) advice.add(line);
      for (const warning of outcome.warnings) {
        // The file's own have been given.
        if (warned.has(warning) || warned.size > MOST_WARNINGS || file.warnings.some((line) => line.endsWith(warning)))
          continue;
        progress.clear();
        const isListed = warned.add(warning).size <= MOST_WARNINGS;
        console.error(isListed ? `Warning: at ${describe(axes, point)}: ${warning}` : 'More warnings are left out.');
      }
      progress.update(++doneCount, points.length);
    }
  } finally {
    progress.clear();
    for (const report of reports) await report.finish(doneCount === points.length);
  }
  if (!hasMoved && !options.section)
    advice.add('every pendulum ends at rest; give a start, such as --vary angle=10deg');
  for (const line of warningLines([...advice])) console.error(line);
  if (!isPrinting)
    await printLines([
      `Wrote ${countOf(points.length, 'run')} to ${[options.csv ?? [], options.figure ?? []].flat().join(' and ')}.`,
    ]);
}

/** With nothing else to print, a terminal gets a table and a pipe the CSV. A drawn section has too many rows to read. */
async function openReports({ scenario, writtenUnits }: ScenarioFile, axes: Axis[], options: SweepOptions) {
  const { json = false, figure, section, from, to } = options;
  const isOutputFree = options.csv === undefined && !json && figure !== STANDARD_OUTPUT;
  const csv = isOutputFree && !process.stdout.isTTY ? STANDARD_OUTPUT : options.csv;
  const hasTable = isOutputFree && csv === undefined && !(section && figure !== undefined);
  const units = ShownUnits.of(writtenUnits, ...axes.map(({ typedUnit }) => typedUnit), from?.unit, to?.unit);
  const columns = columnsOf(scenario, options);
  const reports: Report[] = [];
  if (figure !== undefined)
    reports.push(await (await import('../../lab/sweeps/figure.js')).figureReport(figure, axes, units, options));
  if (csv !== undefined) reports.unshift(await csvReport(csv, axes, columns));
  if (json) reports.unshift(jsonReport(axes, columns));
  if (hasTable) reports.unshift(tableReport(axes, units, options));
  const isStreaming = json || csv === STANDARD_OUTPUT;
  return { reports, isStreaming, isPrinting: isStreaming || hasTable || figure === STANDARD_OUTPUT };
}

/** On a period that is not the one which its reader probably has in mind. */
function adviceOn({ rows, hasSwingChanged }: Outcome, { swing }: SweepOptions): string[] {
  if (swing) return [];
  const irregular = rows.filter(({ motion }) => motion === 'irregular');
  return [
    hasSwingChanged &&
      'the swing changes during a run, and period and amplitude are those of the last; choose with --swing first, last or all',
    irregular.some(({ repeatCycles }) => repeatCycles === 0) &&
      'some driven runs do not repeat, so they have no period or amplitude; give a longer --max-time to let them settle, or see --section',
    irregular.some(({ repeatCycles }) => repeatCycles === undefined) &&
      'some runs are irregular, as in beats or chaos, so they have no period or amplitude; --swing all lists their swings',
  ].filter((line): line is string => Boolean(line));
}

function errorAt(axes: Axis[], point: GridPoint, { code, message }: Pick<PendulumError, 'code' | 'message'>) {
  return new PendulumError(code, `at ${describe(axes, point)}: ${message}`);
}

function describe(axes: Axis[], point: GridPoint): string {
  return axes.map(({ name }, axis) => `${name}=${point[axis]}`).join(', ');
}
