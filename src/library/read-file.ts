import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { messageOf } from '../core/basics/errors.js';
import { LIMITS } from '../core/basics/limits.js';
import { badFile } from '../core/scenario/file/locate-messages.js';
import { parseScenario, type ScenarioFile, type ScenarioWithExpect } from '../core/scenario/file/scenario-file.js';
import { TOO_LARGE } from '../core/scenario/file/parse-yaml.js';

const STANDARD_INPUT = '-';

/** Reads and checks a JSON or YAML scenario. */
export function openScenarioFile(path: string): Promise<ScenarioFile> {
  return readWith(parseScenario, path);
}

/** Without its warnings. Only a sweep takes it `withExpect`. */
export async function readScenarioFile(path: string, { withExpect = false } = {}): Promise<ScenarioWithExpect> {
  const { scenario, expect } = await openScenarioFile(path);
  return withExpect && expect ? { ...scenario, expect } : scenario;
}

/** Hands `parse` the bytes of a file, or for "-" those of standard input. */
export async function readWith<Result>(
  parse: (bytes: Uint8Array, fileName: string) => Result,
  path: string,
): Promise<Result> {
  const fileName = fileNameOf(path);
  const bytes = await bytesWithinLimit(path).catch((error: unknown) => {
    throw badFile([`${fileName}: cannot read the file (${messageOf(error)})`]);
  });
  if (!bytes) throw badFile([`${fileName}: ${TOO_LARGE}`]);
  return parse(bytes, fileName);
}

export function fileNameOf(path: string): string {
  return path === STANDARD_INPUT ? '<stdin>' : path;
}

async function bytesWithinLimit(path: string): Promise<Buffer | undefined> {
  if (path !== STANDARD_INPUT && (await stat(path)).size > LIMITS.fileBytes) return undefined;
  // A pipe has no size until it ends, if it ever does.
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  try {
    return await getStreamAsBuffer(stream, { maxBuffer: LIMITS.fileBytes });
  } catch (error) {
    if (error instanceof MaxBufferError) return undefined;
    throw error;
  }
}
