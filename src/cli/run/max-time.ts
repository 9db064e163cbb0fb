// Where `run` and `sweep` end.
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { option } from '../args/typed-parameters.js';
import { positiveSeconds } from '../args/value-parsers.js';

export const MAX_TIME = option(
  'time',
  "end there, in place of the scenario's maxTime; in s, or with a unit",
  positiveSeconds,
);

export function endingAt(file: ScenarioFile, maxTime: number | undefined): ScenarioFile {
  if (maxTime === undefined) return file;
  // These are about the file's own end. The run itself warns of the events that lie past the new one.
  const warnings = file.warnings.filter((warning) => !warning.includes(', after maxTime '));
  return { ...file, scenario: { ...file.scenario, maxTime }, warnings };
}
