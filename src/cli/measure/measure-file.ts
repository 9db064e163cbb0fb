import { join } from 'node:path';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { mergeWarnings } from '../../core/scenario/file/merge-warnings.js';
import { type ClassSet, makeClassSet } from '../../lab/class-sets/class-set.js';
import type { ClassSetOptions } from '../../lab/class-sets/options.js';
import { parseScatter } from '../../lab/sweeps/scatter/parse-scatter.js';
import { openScenarioFile } from '../args/scenario-arguments.js';
import { interruptionOf } from '../ending-signals.js';
import { printLines } from '../output/file-or-stdout.js';
import { warningLines } from '../output/format-reports.js';
import { progressBar } from '../output/progress.js';
import { endingAt } from '../run/max-time.js';
import { requireNoEarlierSet, writeAllOrNone } from './set-folder.js';

interface MeasureRequest extends ClassSetOptions {
  file: string;
  scatter?: string[];
  json?: boolean;
}

export async function measureFile(
  folder: string,
  { file, scatter = [], json, ...options }: MeasureRequest,
): Promise<void> {
  const { scenario, writtenUnits, warnings: ofFile } = endingAt(await openScenarioFile(file), options.maxTime);
  const scattered = scatter.map((text) => parseScatter(text, scenario));
  requireNoEarlierSet(folder);
  const progress = progressBar('copies');
  const set = await makeClassSet(scenario, scattered, {
    ...options,
    units: ShownUnits.of(writtenUnits),
    signal: interruptionOf('measuring'),
    onProgress: progress.update,
  }).finally(progress.clear);
  writeAllOrNone(folder, [...set.files, set.key]);
  const warnings = mergeWarnings(ofFile, set.warnings);
  if (json) {
    const files = set.files.map(({ name, drawn }) => ({ path: join(folder, name), drawn }));
    return printLines([JSON.stringify({ files, key: join(folder, set.key.name), warnings }, null, 2)]);
  }
  await printLines([...summaryOf(folder, set), ...warningLines(warnings)]);
}

function summaryOf(folder: string, { files, key, description }: ClassSet): string[] {
  const [first, last] = [files[0], files[files.length - 1]];
  const drawn = Object.keys(first.drawn).join(', ');
  return [
    files.length > 1
      ? `Wrote ${files.length} files, ${join(folder, first.name)} to ${last.name}. Each has ${description}.`
      : `Wrote ${join(folder, first.name)}. It has ${description}.`,
    drawn
      ? `${join(folder, key.name)} has each file's ${drawn}; keep it from the students.`
      : `${join(folder, key.name)} has no values, since there is no --scatter: the answers are the scenario's own.`,
  ];
}
