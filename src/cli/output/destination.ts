// Where a command writes a long text: a file, or standard output.
import { constants, open, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { badInput, messageOf, PendulumError } from '../../model/errors.js';
import { EXIT_FAILURE } from '../exit-codes.js';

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
  close(): Promise<void>;
}

export async function openOutput(path: string): Promise<Output> {
  if (path === STANDARD_OUTPUT) return { write: print, close: () => Promise.resolve() };
  const failAs = (code: PendulumError['code']) => (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') throw new ReaderGone();
    throw new PendulumError(code, `${path}: cannot write the file (${messageOf(error)})`);
  };
  // Emptied only at the first write, so that a command which fails before it leaves an earlier file as it was.
  // Not for appending: Windows refuses to truncate such a file.
  const file = await open(path, constants.O_WRONLY | constants.O_CREAT).catch(failAs('INVALID_ARGUMENT'));
  let hasOldContent = (await file.stat()).isFile();
  const write = async (content: string | Uint8Array) => {
    if (hasOldContent) await file.truncate();
    hasOldContent = false;
    await file.writeFile(content);
  };
  return { write: (content) => write(content).catch(failAs('UNAVAILABLE')), close: () => file.close() };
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
