// What is done to a store's files while no master has them, and to backups. A backup is a store that stands alone.
import { chmodSync, mkdtempSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { badInput, hasCode, PendulumError } from '../../../core/basics/errors.js';
import { inspectStore, standsAlone, type Inspection } from './integrity-check.js';
import { whileLocked } from '../sqlite/lock.js';
import { PRIVATE_FILE } from '../../common/file-modes.js';
import { createPrivately } from '../private-files.js';
import { readingOnly } from './open-read-only.js';
import { APPLICATION_ID } from '../sqlite/schema.js';
import {
  draftOf,
  firstBytesOf,
  removeDraftOf,
  sizeOf,
  syncFile,
  syncFolder,
  walOf,
  witnessOf,
} from '../store-files.js';

const APPLICATION_ID_OFFSET = 68;

export interface StoredSimulation {
  name: string;
  /** In seconds. Absent if it cannot be read. */
  time?: number;
  damage?: string;
}

export function simulationsIn({ seconds, damage }: Pick<Inspection, 'seconds' | 'damage'>): StoredSimulation[] {
  return [...seconds].map(([name, time]) => ({ name, time, damage: damage.get(name) }));
}

function isDataLoss(error: unknown): error is PendulumError {
  return hasCode(error, 'DATA_LOSS');
}

export function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isDataLoss(error)) return undefined;
    throw error;
  }
}

/** A slip must cost neither a scenario nor a store. */
export function requireReplaceable(file: string): void {
  if (sizeOf(`${file}-lock`) !== undefined) throw badInput(`${file} is a master's store; name another file`);
  if (!sizeOf(file)) return;
  const applicationId = firstBytesOf(file, APPLICATION_ID_OFFSET + 4).readUInt32BE(APPLICATION_ID_OFFSET);
  if (applicationId !== APPLICATION_ID || !standsAlone(file))
    throw badInput(`${file} exists and is not a backup; name another file`);
}

/** Checks the draft and gives it its name. One with any damage never takes an earlier backup's place. */
export function finishBackup(draft: string, file: string): StoredSimulation[] {
  const found = inspectStore(draft);
  if (found.damage.size > 0 && sizeOf(file)) {
    const message = `${describeDamage(found)}, so the earlier backup ${file} has been kept; name a new file`;
    throw new PendulumError('DATA_LOSS', message);
  }
  chmodSync(draft, PRIVATE_FILE);
  syncFile(draft);
  renameSync(draft, file);
  syncFolder(dirname(file));
  return simulationsIn(found);
}

/** With the commits that a kill has left in the WAL. */
export function copyIdleStore(path: string, draft: string): void {
  whileLocked(path, () => {
    inspectStore(path);
    copyWhole(path, draft);
  });
}

export function restoreBackup(file: string, path: string): { simulations: StoredSimulation[]; setAsideIn?: string } {
  if (sizeOf(file) === undefined) throw badInput(`${file}: there is no such file`);
  return whileLocked(path, () => {
    requireNoOlderMaster(path);
    const refuse = (why: string): PendulumError =>
      new PendulumError(
        'DATA_LOSS',
        `${file} is not a whole backup (${why}), so nothing was changed; to use what is whole of it, copy it to an empty store folder as ${basename(path)}, and run \`pendulum salvage\``,
      );
    let found: Inspection;
    try {
      found = inspectStore(file);
    } catch (error) {
      throw isDataLoss(error) ? refuse(/\((.*)\), and/s.exec(error.message)?.[1] ?? error.message) : error;
    }
    if (found.damage.size > 0) throw refuse(describeDamage(found));
    if (found.version === 0) throw refuse('it holds nothing');
    return { simulations: simulationsIn(found), setAsideIn: replaceStore(path, (draft) => copyWhole(file, draft)) };
  });
}

/** A master of the first release locks only the store itself, and reading that is then refused. */
function requireNoOlderMaster(path: string): void {
  if (sizeOf(path)) unlessDamaged(() => readingOnly(path, () => undefined));
}

/** Returns the folder that now holds the files which were there. Hold the lock. */
export function replaceStore(path: string, write: (draft: string) => void): string | undefined {
  const draft = draftOf(path);
  try {
    removeDraftOf(path);
    createPrivately(draft);
    write(draft);
    syncFile(draft);
    let folder: string | undefined;
    const setAside = (file: string): void => {
      if (sizeOf(file) === undefined) return;
      folder ??= mkdtempSync(`${path}.before-${new Date().toISOString().slice(0, 10)}-`);
      renameSync(file, join(folder, basename(file)));
    };
    [path, walOf(path), `${path}-shm`, `${path}-journal`].forEach(setAside);
    renameSync(draft, path);
    // Last, so that a kill before the new file is there does not leave what looks like a first start.
    setAside(witnessOf(path));
    if (folder) syncFolder(folder);
    syncFolder(dirname(path));
    return folder;
  } finally {
    removeDraftOf(path);
  }
}

function copyWhole(path: string, draft: string): void {
  readingOnly(path, (connection) => connection.run('VACUUM stored INTO ?', draft));
}

function describeDamage({ damage }: Inspection): string {
  return [...damage].map(([name, what]) => `simulation "${name}" is damaged: ${what}`).join('; ');
}
