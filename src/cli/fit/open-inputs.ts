// Tells the scenario, which comes last if there is one, from the recordings before it.
import { badInput, PendulumError } from '../../core/basics/errors.js';
import { parseScenario, type ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import type { DataFile } from '../../lab/fit/read-data.js';
import { contentOf, tablesIn } from '../../lab/recordings/open-file.js';
import { LEAST_POINTS } from '../../lab/recordings/recording.js';
import { readWith } from '../../library/read-file.js';

const SCENARIO_NAME = /\.(ya?ml|json)$/i;
const DATA_NAME = /\.([ct]sv|xlsx)$/i;

export async function openInputs(paths: string[]): Promise<{ files: DataFile[]; scenarioFile?: ScenarioFile }> {
  const twice = paths.find((path, index) => paths.indexOf(path) < index);
  if (twice !== undefined) throw badInput(`${twice} is given twice`);
  const early = paths.slice(0, -1).find((path) => SCENARIO_NAME.test(path));
  if (early !== undefined) throw badInput(`${early}: a scenario comes last, after the recordings`);
  const files = [];
  for (const path of paths) files.push(await readWith((content, fileName) => ({ content, fileName }), path));
  const last = files[files.length - 1];
  if (files.length === 1 || DATA_NAME.test(last.fileName)) return { files };
  try {
    return { files: files.slice(0, -1), scenarioFile: parseScenario(last.content, last.fileName) };
  } catch (error) {
    if (SCENARIO_NAME.test(last.fileName) || !(await holdsRecording(last))) throw error;
    return { files };
  }
}

async function holdsRecording({ content, fileName }: DataFile): Promise<boolean> {
  const opened = await contentOf(content, fileName);
  try {
    return typeof opened !== 'string' || tablesIn(opened, fileName)[0].rows.length >= LEAST_POINTS;
  } catch (error) {
    if (error instanceof PendulumError) return false;
    throw error;
  }
}
