// Builds a new store from what is whole in a damaged one. Each simulation comes over as it once really was, or not at all.
import { PendulumError, refusal } from '../../../core/basics/errors.js';
import { Connection } from '../sqlite/connection.js';
import { whileLocked } from '../sqlite/lock.js';
import { FIRST_VERSION_WITH_SUMS, MIGRATIONS } from '../sqlite/schema.js';
import { readWitness } from '../sqlite/commit-witness.js';
import { JOURNAL_MODE_OFFSET, sizeOf, walOf, witnessOf } from '../store-files.js';
import { replaceStore, simulationsIn, type StoredSimulation, unlessDamaged } from './backups.js';
import { type Inspection, inspectStore, newerStore, standsAlone } from './integrity-check.js';
import { readingOnly } from './open-read-only.js';
import { failureToRecover, rebuild, withCopyOf } from './rebuild-from-rescued-rows.js';
import { type Readings, withReadings } from './rescue/raw-pages.js';
import { newestSource, type Source } from './rescue/rescue.js';

export interface Salvage {
  losses: string[];
  simulations: StoredSimulation[];
  /** Absent if the store was whole, and has been left alone. */
  setAsideIn?: string;
}

export function salvageStore(path: string): Salvage {
  if ([path, walOf(path), witnessOf(path)].every((file) => sizeOf(file) === undefined))
    throw refusal(`there is no store at ${path}; run this on the master's host, with its settings`);
  return whileLocked(path, () => withReadings(path, (readings) => salvage(path, readings)));
}

function salvage(path: string, readings: Readings): Salvage {
  const isAlone = standsAlone(path);
  const witness = isAlone ? undefined : readWitness(path);
  const witnessedCommit = Math.max(0, ...[...(witness?.values() ?? [])].map(({ commit }) => commit));
  const { fileAlone } = readings;
  const ownReadings = isAlone ? { fileAlone, upToDamage: fileAlone, pastDamage: fileAlone } : readings;
  const source = newestSource(ownReadings, witnessedCommit);
  if (isOfNewerRelease(source)) throw newerStore(path, source.statedVersion);
  const found = hasWholeHeader(source) ? unlessDamaged(() => inspectStore(path)) : undefined;
  if (found && found.commitCount >= source.commitCount && isWhole(path, found))
    return { losses: [], simulations: simulationsIn(found) };

  const losses: string[] = [];
  const setAsideIn = replaceStore(path, (draft) => {
    const target = new Connection(path, draft);
    try {
      target.exec('PRAGMA auto_vacuum = INCREMENTAL');
      target.transaction(() => losses.push(...rebuild(source, witness, target)));
      if (target.numberOf('SELECT count(*) FROM heads') === 0) throw nothingWhole(path, losses);
    } finally {
      target.close();
    }
  });
  return { losses, simulations: simulationsIn(inspectStore(path)), setAsideIn };
}

function nothingWhole(path: string, losses: string[]): PendulumError {
  const advice = 'go back to a backup with `pendulum restore-backup FILE`, or move its folder away to start afresh';
  const verdict = `no simulation in the store ${path} is whole, so it has been left as it is; ${advice}`;
  return new PendulumError('DATA_LOSS', [...losses, verdict].join('\n'));
}

/** A version well ahead, which is one bit from that of the tables, is damage. The next one may have the same tables. */
function isOfNewerRelease({ version, statedVersion, isExact }: Source): boolean {
  const difference = version ^ statedVersion;
  const isFlipped = isExact && (difference & (difference - 1)) === 0 && statedVersion > MIGRATIONS.length + 1;
  return statedVersion > MIGRATIONS.length && !isFlipped;
}

/** With another mode, SQLite would read the file but never write to it. */
function hasWholeHeader({ version, statedVersion, pages }: Source): boolean {
  const [writeMode, readMode] = pages.read(1).subarray(JOURNAL_MODE_OFFSET);
  return version === statedVersion && writeMode === readMode;
}

function isWhole(path: string, { damage, seconds, version }: Inspection): boolean {
  const areSound = (source: Connection): boolean =>
    [...seconds.keys()].every((name) =>
      withCopyOf(source, name, version >= FIRST_VERSION_WITH_SUMS, (copy) => !failureToRecover(copy, name)),
    );
  return damage.size === 0 && seconds.size > 0 && unlessDamaged(() => readingOnly(path, areSound)) === true;
}
