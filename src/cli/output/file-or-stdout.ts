// Where a command writes a long text: a file, or standard output.
import { open, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { badInput, messageOf, PendulumError } from '../../core/basics/errors.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { copySpool, openSpool, type Place, placeOf, replaceFile } from './atomic-file.js';

export const STANDARD_OUTPUT = '-';

/** A reader such as `head` has seen enough, which ends a command quietly. */
export class ReaderGone extends Error {}

export function quietenClosedPipes(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    console.error(`cannot write to standard output (${error.message})`);
    process.exitCode = EXIT_FAILURE;
  });
  // There is nowhere left to report it.
  process.stderr.on('error', () => undefined);
}

export interface Output {
  /** Waits for a slow reader. */
  write(content: string | Uint8Array): Promise<void>;
  /** Only now does a file appear, or take an earlier one's place. */
  finish(): Promise<void>;
  /** Unless it was finished, a file is as it was before. */
  close(): Promise<void>;
}

export const failingToWrite =
  (path: string, code: PendulumError['code']) =>
  (error: unknown): never => {
    if (error instanceof PendulumError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') throw new ReaderGone();
    // The draft's name would mean nothing to the reader.
    throw new PendulumError(code, `${path}: cannot write the file (${messageOf(error).split(/, \w+ '/)[0]})`);
  };

const nothing = () => Promise.resolve();

function destinationOf(path: string): Promise<Place> {
  if (path === STANDARD_OUTPUT) return Promise.resolve({ kind: 'standard output', path });
  return placeOf(path).catch(failingToWrite(path, 'INVALID_ARGUMENT'));
}

export async function openOutput(path: string): Promise<Output> {
  const place = await destinationOf(path);
  if (place.kind === 'standard output') return { write: print, finish: nothing, close: nothing };
  const isFile = place.kind === 'file';
  const opening = isFile ? openSpool(place) : open(place.path, 'a');
  const handle = await opening.catch(failingToWrite(path, 'INVALID_ARGUMENT'));
  const fail = failingToWrite(path, 'UNAVAILABLE');
  return {
    write: (content) => handle.writeFile(content).catch(fail),
    finish: isFile ? () => replaceFile(place, (file) => copySpool(handle, file)).catch(fail) : nothing,
    close: () => handle.close(),
  };
}

export async function writeOutput(path: string, content: string | Uint8Array): Promise<void> {
  const output = await openOutput(path);
  try {
    await output.write(content);
    await output.finish();
  } finally {
    await output.close();
  }
}

/** So that a wrong path does not cost a long run. A pipe is not tried, since closing it would send its reader away. */
export async function requireWritable(path: string): Promise<void> {
  if ((await destinationOf(path)).kind === 'file') await (await openOutput(path)).close();
}

export function print(content: string | Uint8Array): Promise<void> {
  return new Promise((done, fail) =>
    process.stdout.write(content, (error) => (error ? fail(new ReaderGone()) : done())),
  );
}

export function printLines(lines: string[]): Promise<void> {
  return print(lines.map((line) => `${line}\n`).join(''));
}

/** Refuses outputs that would overwrite the input, or each other. The keys name them in the message. */
export async function requireSeparateFiles(
  input: string | undefined,
  outputs: Record<string, string | undefined>,
  inputName = 'the scenario',
) {
  const users = new Map<string, string>();
  const paths = { [inputName]: input === STANDARD_OUTPUT ? undefined : input, ...outputs };
  for (const [user, path] of Object.entries(paths)) {
    if (path === undefined) continue;
    const identity = path === STANDARD_OUTPUT ? path : await identityOf(path);
    const other = users.get(identity);
    const place = path === STANDARD_OUTPUT ? 'standard output' : path;
    if (other) throw badInput(`${other} and ${user} cannot both use ${place}`);
    users.set(identity, user);
  }
}

async function identityOf(path: string): Promise<string> {
  // A file's number on Windows has more bits than a double.
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : resolve(path);
}
