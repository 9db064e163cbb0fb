import { closeSync, existsSync, openSync } from 'node:fs';
import { PRIVATE_FILE } from '../common/file-modes.js';

/** Leaves alone a file that exists: closing any descriptor of a store would drop SQLite's locks on it. */
export function createPrivately(file: string): void {
  if (!existsSync(file)) closeSync(openSync(file, 'a', PRIVATE_FILE));
}
