// The store, its backups, the kept stops and the logs hold every user's data, so they are their owner's alone.
import { closeSync, existsSync, openSync } from 'node:fs';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** Leaves alone a file that exists: closing any descriptor of a store would drop SQLite's locks on it. */
export function createPrivately(file: string): void {
  if (!existsSync(file)) closeSync(openSync(file, 'a', PRIVATE_FILE));
}
