// The files that make up a store, and what is said when they fail.
import { closeSync, fsyncSync, openSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, messageOf, PendulumError, refusal } from '../../core/basics/errors.js';

export const IN_MEMORY = ':memory:';
/** SQLite's default. */
export const PAGE_BYTES = 4096;
/** Two bytes of SQLite's header: 2 while the file needs its WAL, and 1 once it stands alone. */
export const JOURNAL_MODE_OFFSET = 18;

export const storePathOf = ({ home, name }: { home: string; name: string }): string =>
  join(home, 'store', `${name}.db`);
export const walOf = (path: string): string => `${path}-wal`;
export const witnessOf = (path: string): string => `${path}-witness`;
export const sizeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.size;

function withFile<Result>(file: string, flags: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(file, flags);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Padded with zeros. Never use it on an open store: closing any descriptor of a file drops SQLite's locks on it. */
export function firstBytesOf(file: string, count: number): Buffer {
  const bytes = Buffer.alloc(count);
  if (sizeOf(file)) withFile(file, 'r', (descriptor) => readSync(descriptor, bytes));
  return bytes;
}

export function syncFile(file: string): void {
  withFile(file, 'r+', fsyncSync);
}

/** Makes renames in it durable. Windows cannot open a folder. */
export function syncFolder(folder: string): void {
  if (process.platform !== 'win32') withFile(folder, 'r', fsyncSync);
}

export function storeInUse(path: string): PendulumError {
  return refusal(
    `another master is using the store ${path}; stop it with \`pendulum down\`, or give this one its own PENDULUM_HOME or PENDULUM_NAME`,
  );
}

export function damagedStore(path: string, cause: string): PendulumError {
  return new PendulumError(
    'DATA_LOSS',
    `the store ${path} is damaged (${cause}), and has been left as it is; \`pendulum salvage\` goes on with what is whole, and \`pendulum restore-backup FILE\` with a backup`,
  );
}

export function noRoom(path: string): PendulumError {
  return new PendulumError('RESOURCE_EXHAUSTED', `the disk that holds the store ${path} is full`);
}

export function isShortage(error: unknown): error is PendulumError {
  return hasCode(error, 'RESOURCE_EXHAUSTED');
}

/** Returns false if the work failed for want of room. */
export function unlessShort(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (isShortage(error)) return false;
    throw error;
  }
}

/** For an error of Node's file functions. */
export function explainFileError(path: string, error: unknown): PendulumError {
  if (error instanceof PendulumError) return error;
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOSPC' || code === 'EDQUOT') return noRoom(path);
  if (code === 'EFBIG')
    return new PendulumError('RESOURCE_EXHAUSTED', `the store ${path} has reached the limit on a file's size`);
  return new PendulumError('INTERNAL', `cannot use the store ${path}: ${messageOf(error)}`);
}

/** SQLite calls a quota or a limit on a file's size an I/O error. A write like the one that failed tells which it is. */
export function shortageAt(path: string): PendulumError | undefined {
  const probe = `${path}-probe`;
  try {
    const offset = Math.max(sizeOf(path) ?? 0, sizeOf(walOf(path)) ?? 0) + PAGE_BYTES;
    withFile(probe, 'w', (descriptor) => writeSync(descriptor, '.', offset));
    return undefined;
  } catch (error) {
    return [explainFileError(path, error)].find(isShortage);
  } finally {
    if (sizeOf(probe) !== undefined) rmSync(probe);
  }
}

/** Where the store that is to replace this one is built. */
export const draftOf = (path: string): string => `${path}-draft`;

export function removeDraftOf(path: string): void {
  for (const file of [draftOf(path), `${draftOf(path)}-journal`]) rmSync(file, { force: true });
}
