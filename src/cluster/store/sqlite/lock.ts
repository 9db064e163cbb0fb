import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Connection } from './connection.js';
import { PRIVATE_FOLDER } from '../../common/file-modes.js';
import { explainFileError } from '../store-files.js';

/**
 * Keeps other processes off the store until the result is called, or this one ends, however it ends. The lock is on an
 * empty file of its own, so it needs no room, and holds while the store's files are missing or being replaced.
 */
export function lockStore(path: string): () => void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  } catch (error) {
    throw explainFileError(path, error);
  }
  const lock = new Connection(path, `${path}-lock`);
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    throw error;
  }
  return () => lock.close();
}

export function whileLocked<Result>(path: string, work: () => Result): Result {
  const unlock = lockStore(path);
  try {
    return work();
  } catch (error) {
    throw explainFileError(path, error);
  } finally {
    unlock();
  }
}
