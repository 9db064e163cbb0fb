import { availableParallelism } from 'node:os';
import { LocalEngine } from '../../library/local-engine.js';
import { badInput, PendulumError } from '../../model/errors.js';
import type { ScenarioInput } from '../../scenario/schema.js';
import { warningLines } from '../output/format-reports.js';
import { refuseEndless } from '../run/max-time.js';
import { hasCarts, textCell } from '../output/csv.js';
import { openOutput, printLines, STANDARD_OUTPUT } from '../output/destination.js';
import { progressBar } from '../output/progress.js';
import { countOf } from '../output/text.js';
import { type Axis, parseAxis } from './axis.js';
import { cornersOf, type GridPoint, gridOf, scenarioAt } from './grid.js';
import { outcomesOf } from './pool.js';
import { CART_COLUMNS, RESULT_COLUMNS } from './rows.js';

const MOST_WARNINGS = 10;

interface SweepOptions {
  ranges: string[];
  csv: string | undefined;
  json: boolean;
  jobs: number | undefined;
  /** By --max-time. */
  isEndGiven: boolean;
}

export async function sweep(
  scenario: ScenarioInput,
  { ranges, csv, json, jobs, isEndGiven }: SweepOptions,
): Promise<void> {
  const axes = ranges.map(parseAxis);
  if (isEndGiven && axes.some(({ field }) => field === 'maxTime'))
    throw badInput('give --max-time or --vary maxTime, not both');
  for (const line of warningLines(axes.flatMap(({ warnings }) => warnings))) console.error(line);
  const points = gridOf(scenario, axes);
  for (const corner of cornersOf(axes)) requireRunnable(scenario, axes, corner);
  const output = csv === undefined ? undefined : await openOutput(csv);
  const isPrinting = json || csv === STANDARD_OUTPUT;
  const progress = progressBar('runs', { isHidden: isPrinting && process.stdout.isTTY });
  const plan = { scenario, targets: axes.map(({ field, owner, partId }) => ({ field, owner, partId })) };
  const columns = [...RESULT_COLUMNS, ...(hasCarts(scenario) ? CART_COLUMNS : [])];
  const cellOf = (value?: string | number) => (typeof value === 'string' ? textCell(value) : value);
  const warned = new Set<string>();
  let doneCount = 0;
  let hasMoved = false;
  try {
    await output?.write(`${[...axes.map(({ name }) => textCell(name)), ...columns].join()}\n`);
    for await (const [point, outcome] of outcomesOf(plan, points, jobs ?? availableParallelism())) {
      if ('code' in outcome) throw errorAt(axes, point, outcome);
      hasMoved ||= outcome.rows.some(({ motion }) => motion !== 'at-rest');
      const varied = Object.fromEntries(axes.map(({ name }, axis) => [name, point[axis]]));
      const lines = outcome.rows.map(
        (row) => `${[...point, ...columns.map((column) => cellOf(row[column]))].join()}\n`,
      );
      await output?.write(lines.join(''));
      if (json) await printLines(outcome.rows.map((row) => JSON.stringify({ ...varied, ...row })));
      for (const warning of outcome.warnings) {
        if (warned.has(warning) || warned.size > MOST_WARNINGS) continue;
        progress.clear();
        const isListed = warned.add(warning).size <= MOST_WARNINGS;
        console.error(isListed ? `Warning: at ${describe(axes, point)}: ${warning}` : 'More warnings are left out.');
      }
      progress.update(++doneCount, points.length);
    }
  } finally {
    progress.clear();
    await output?.close();
  }
  if (!hasMoved) console.error('Warning: every pendulum ends at rest; give a start, such as --vary angle=10deg');
  if (!isPrinting) await printLines([`Wrote ${countOf(points.length, 'run')} to ${String(csv)}.`]);
}

/** A range that ends outside what is allowed is refused before the first run. */
function requireRunnable(scenario: ScenarioInput, axes: Axis[], point: GridPoint): void {
  try {
    const varied = scenarioAt(scenario, axes, point);
    refuseEndless(varied);
    new LocalEngine(varied);
  } catch (error) {
    throw error instanceof PendulumError ? errorAt(axes, point, error) : error;
  }
}

function errorAt(axes: Axis[], point: GridPoint, { code, message }: Pick<PendulumError, 'code' | 'message'>) {
  return new PendulumError(code, `at ${describe(axes, point)}: ${message}`);
}

function describe(axes: Axis[], point: GridPoint): string {
  return axes.map(({ name }, axis) => `${name}=${point[axis]}`).join(', ');
}
