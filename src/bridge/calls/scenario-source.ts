// Python reads a file itself, and writes a dict as JSON, so that both are read as the command reads a file.
import { PendulumError } from '../../core/basics/errors.js';
import { parseScenario, type ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { mergeWarnings } from '../../core/scenario/file/merge-warnings.js';

export interface Source {
  base64: string;
  /** A dict has none. */
  fileName?: string;
}

const NO_FILE = '<dict>';
const withoutPlace = (text: string) => text.replace(/^<dict>(:\d+)?: /gm, '');

export const bytesOf = ({ base64 }: Source): Uint8Array => Buffer.from(base64, 'base64');

export function readSource<Read extends { warnings: string[] }>(
  parse: (content: Uint8Array, fileName: string) => Read,
  source: Source,
): Read {
  try {
    const read = parse(bytesOf(source), source.fileName ?? NO_FILE);
    return { ...read, warnings: read.warnings.map(withoutPlace) };
  } catch (error) {
    throw error instanceof PendulumError ? new PendulumError(error.code, withoutPlace(error.message)) : error;
  }
}

export const scenarioIn = (source: Source): ScenarioFile => readSource(parseScenario, source);

/** A file's warnings name their lines, and know which units were written, so they stand in for the library's. */
export const warningsOf = (file: { warnings: string[] }, result: { warnings: string[] }): string[] =>
  mergeWarnings(file.warnings, result.warnings);

export function load({ source }: { source: Source }) {
  const { scenario, expect, warnings } = scenarioIn(source);
  return { scenario: { ...scenario, expect }, warnings };
}
