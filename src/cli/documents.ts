// JSON or YAML from the user. The parsers are imported on use, since most commands need none.
import { readFile } from 'node:fs/promises';
import { messageOf, PendulumError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { EventInput, ScenarioInput } from '../scenario/schema.js';

export async function readScenarioFile(path: string): Promise<ScenarioInput> {
  return (await import('../scenario/read-file.js')).readScenarioFile(path);
}

/** Parsed, but not checked. */
export async function readDocument(path: string): Promise<unknown> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new PendulumError('INVALID_ARGUMENT', `${path}: cannot read the file (${messageOf(error)})`);
  });
  return parseDocument(new TextDecoder().decode(bytes), path);
}

async function parseDocument(text: string, source: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    const { parse } = await import('yaml');
    try {
      return parse(text);
    } catch (error) {
      throw new PendulumError('INVALID_ARGUMENT', `${source}: not valid JSON or YAML: ${messageOf(error).trimEnd()}`);
    }
  }
}

/** The file and each text hold an event or a list. They are checked here, since the wire would drop a misspelt field. */
export async function readEvents(texts: string[], path: string | undefined): Promise<EventInput[]> {
  const documents = await Promise.all([
    ...(path === undefined ? [] : [readDocument(path)]),
    ...texts.map((text, index) => parseDocument(text, `argument ${index + 1}`)),
  ]);
  if (documents.length === 0) throw new PendulumError('INVALID_ARGUMENT', 'give at least one event, or --file');
  const { listOf, objectOf, parse } = await import('../scenario/fields.js');
  const { eventSchema } = await import('../scenario/schema.js');
  const schema = objectOf({ events: listOf(eventSchema, LIMITS.pendingEvents) });
  return parse(schema, { events: documents.flat() }, 'the events').events;
}
