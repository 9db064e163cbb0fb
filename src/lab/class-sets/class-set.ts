// A file of measurements for each student, and the key to them. A copy depends only on the seed and its number.
import { group, range } from 'd3-array';
import { badInput, PendulumError } from '../../core/basics/errors.js';
import { textCell } from '../../core/basics/escape-user-text.js';
import { labelOf, type ShownUnit, ShownUnits } from '../../core/scenario/display-units.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { gridOf } from '../sweeps/grid.js';
import { MOST_SEED } from '../sweeps/options.js';
import { Draws } from '../sweeps/scatter/draws.js';
import { parseScatter, type ScatteredAxis } from '../sweeps/scatter/parse-scatter.js';
import type { Apparatus } from './apparatus.js';
import { KEY_FILE_NAME, studentFileName } from './file-names.js';
import { type ClassSetOptions, DEFAULTS, requireOneKind } from './options.js';
import { SensorRecording } from './sensor-recording.js';
import { TimedSwings } from './timed-swings.js';

const MOST_WARNINGS = 10;
const NUMBER = /\d[\d.]*/g;

export interface CsvFile {
  name: string;
  content: string;
}

export interface ClassSet {
  /** Each has the values that were drawn for it, by field and in the field's own unit. */
  files: (CsvFile & { drawn: Record<string, number> })[];
  key: CsvFile;
  /** What each file holds. */
  description: string;
  warnings: string[];
}

export interface ClassSetRequest extends ClassSetOptions {
  units?: ShownUnits;
  signal?: AbortSignal;
  onProgress?: (doneCount: number, copyCount: number) => void;
}

export async function makeClassSet(
  written: ScenarioInput,
  scattered: ScatteredAxis[],
  request: ClassSetRequest,
): Promise<ClassSet> {
  const { copies = DEFAULTS.copies, seed = written.seed ?? 0, lengths, units = new ShownUnits(), signal } = request;
  requireOneKind(request);
  requireScatterable(written, scattered);
  const apparatus: Apparatus =
    lengths === undefined
      ? new SensorRecording(written, scattered, request, units)
      : new TimedSwings(written, scattered, lengths, request);
  const axes = [...scattered, parseScatter(`seed=0..${MOST_SEED}`, {})];
  const draws = new Draws(apparatus.scenario, axes, seed);
  const scenarioAt = (point: number[]) => withValues(apparatus.scenario, axes, point);
  const [middle] = draws.trialsAt([]).map(scenarioAt);
  apparatus.requireMeasurable(middle, copies);
  if (copies > 1 && !apparatus.hasRandomErrors(middle) && !scattered.some(isSpread))
    throw badInput('nothing is random, so every student would get the same file; give --scatter, or an error above 0');

  const points = range(1, copies + 1).map((number) => draws.pointOf([], number));
  const names = points.map((_, index) => studentFileName(index + 1, copies));
  for (const [index, point] of points.entries())
    await blaming(names[index], () => apparatus.requireMeasurable(scenarioAt(point), copies));

  const files: ClassSet['files'] = [];
  const ofRuns: { fileName: string; text: string }[] = [];
  for (const [index, point] of points.entries()) {
    const name = names[index];
    request.onProgress?.(index, copies);
    const { rows, warnings } = await blaming(name, () => apparatus.measure({ scenario: scenarioAt(point), signal }));
    for (const text of new Set(warnings)) ofRuns.push({ fileName: name, text });
    const drawn = Object.fromEntries(scattered.map((axis, place) => [axis.name, point[place]]));
    files.push({ name, content: csvOf(rows), drawn });
  }
  return {
    files,
    key: keyOf(files, scattered),
    description: apparatus.describe(middle),
    warnings: [
      ...scattered.flatMap(({ warnings }) => warnings),
      ...apparatus.warnings,
      ...draws.warnings,
      ...gathered(ofRuns, copies),
    ],
  };
}

/** One of each kind, which names the files unless it is of all. No two copies have the same numbers, so those make no kind. */
function gathered(warnings: { fileName: string; text: string }[], copyCount: number): string[] {
  const kinds = [...group(warnings, ({ text }) => text.replace(NUMBER, '')).values()].map((alike) => {
    const [{ fileName, text }] = alike;
    const fileCount = new Set(alike.map((each) => each.fileName)).size;
    return fileCount === copyCount
      ? text
      : `for ${fileName}${fileCount > 1 ? ` and ${fileCount - 1} more` : ''}: ${text}`;
  });
  return kinds.length > MOST_WARNINGS ? [...kinds.slice(0, MOST_WARNINGS), 'more warnings are left out'] : kinds;
}

const isSpread = ({ spread }: ScatteredAxis): boolean =>
  'from' in spread ? spread.from < spread.to : spread.deviation > 0;

function requireScatterable(scenario: ScenarioInput, scattered: ScatteredAxis[]): void {
  if (!scenario.pendulums?.length && !scenario.carts?.length) throw badInput('the scenario has no pendulum to measure');
  for (const { field, name } of scattered) {
    if (field === 'seed') throw badInput('--scatter seed is not needed: each copy has noise of its own, from --seed');
    if (field.startsWith('actuator.')) throw badInput(`--scatter ${name} would have no effect with no controller`);
  }
  // A sweep's own checks: for a field that is named twice, or whose body is missing.
  if (scattered.length > 0) gridOf(scenario, scattered);
}

async function blaming<Result>(fileName: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof PendulumError) || error.code === 'CANCELLED') throw error;
    throw new PendulumError(error.code, `for ${fileName}: ${error.message}`);
  }
}

/** Excel on Windows does not take a CSV for UTF-8. */
const inAscii = ({ name, size }: ShownUnit): ShownUnit => ({
  name: name.replace('²', '^2').replace('·', '*').replace('°', 'deg'),
  size,
});

/** A field is in the unit in which it was typed. */
function keyOf(files: ClassSet['files'], scattered: ScatteredAxis[]): CsvFile {
  const units = scattered.map(({ typedUnit, unit }) => new ShownUnits(typedUnit).of(unit));
  const rows = files.map(({ name, drawn }) => [
    name,
    ...scattered.map((axis, place) => String(drawn[axis.name] / units[place].size)),
  ]);
  const headings = ['file', ...scattered.map(({ name }, place) => labelOf(name, inAscii(units[place])))];
  return { name: KEY_FILE_NAME, content: csvOf([headings, ...rows]) };
}

/** Only the headings can hold a user's text. */
const csvOf = (rows: string[][]): string =>
  rows.map((row, index) => `${(index === 0 ? row.map(textCell) : row).join()}\n`).join('');
