// Scenario and event files from the user. Their reader is imported on use, since most commands need none.
import { badInput } from '../../core/basics/errors.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { mergeWarnings } from '../../core/scenario/file/merge-warnings.js';
import type { EventInput, ScenarioInput } from '../../core/scenario/schema.js';

export const SCENARIO_FILE_HELP = 'a scenario, in JSON or YAML; "-" is standard input';

export async function openScenarioFile(path: string): Promise<ScenarioFile> {
  return (await import('../../library/read-file.js')).openScenarioFile(path);
}

/** For a command whose result has no place for the file's warnings. They go to standard error. */
export async function readScenarioFile(path: string): Promise<ScenarioInput> {
  const { scenario, warnings } = await openScenarioFile(path);
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  return scenario;
}

export function withWarningsOf<Result extends { warnings: string[] }>(
  file: { warnings: string[] } | undefined,
  result: Result,
): Result {
  return { ...result, warnings: mergeWarnings(file?.warnings ?? [], result.warnings) };
}

/** The file and each text hold an event or a list. */
export async function readEvents(
  texts: string[],
  path: string | undefined,
): Promise<{ events: EventInput[]; warnings: string[] }> {
  if (path === undefined && texts.length === 0) {
    throw badInput('give at least one event, or --file');
  }
  const { parseEventFile } = await import('../../core/scenario/file/event-file.js');
  const { readWith } = await import('../../library/read-file.js');
  const files = [
    ...(path === undefined ? [] : [await readWith(parseEventFile, path)]),
    ...texts.map((text, index) => parseEventFile(text, `argument ${index + 1}`)),
  ];
  return { events: files.flatMap(({ events }) => events), warnings: files.flatMap(({ warnings }) => warnings) };
}
