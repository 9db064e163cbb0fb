// Builds a new store from what is whole in a damaged one. Each simulation comes over as it once really was, or not at all.
import { History } from '../../coordinator/history/history.js';
import { messageOf, PendulumError, refusal, FromNewerRelease } from '../../model/errors.js';
import { NEVER } from '../../model/time.js';
import { isDataLoss, replaceStore, simulationsIn, type StoredSimulation } from './backups.js';
import { Connection } from '../sqlite/connection.js';
import { MemoryDatabase } from '../sqlite/database.js';
import {
  inspectStore,
  lossesOf,
  namesIn,
  newerStore,
  PART_NAMES,
  rightfulOwnerOf,
  secondsIn,
  standsAlone,
  type Inspection,
} from './inspection.js';
import { whileLocked } from '../sqlite/lock.js';
import { readingOnly } from './read-only.js';
import { type Readings, withReadings } from './rescue/pages.js';
import { type Gap, newestSource, rescueRows, type Source } from './rescue/rescue.js';
import { putRow, scanRows, valuesOf, wholeRows } from '../sqlite/rows.js';
import { FIRST_VERSION_WITH_SUMS, MIGRATIONS, SIMULATION_TABLES, type SimulationTable } from '../sqlite/schema.js';
import { SqliteStore } from '../sqlite-store.js';
import { JOURNAL_MODE_OFFSET, sizeOf, walOf, witnessOf } from '../store-files.js';
import { readWitness, type Testimony } from '../sqlite/witness.js';

export interface Salvage {
  losses: string[];
  simulations: StoredSimulation[];
  /** Absent if the store was whole, and has been left alone. */
  setAsideIn?: string;
}

/** The highest serial or place among a table's rows that could not be taken; Infinity if that is not known. */
type Gaps = Partial<Record<SimulationTable, number>>;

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

/** Returns what has been lost. */
function rebuild(source: Source, witness: Map<number, Testimony> | undefined, target: Connection): string[] {
  const gaps = rescueRows(source, target);
  const deleted = new Set(wholeRows(target, 'deleted').flat().map(String));
  const names = namesIn(target);
  // A count that cannot be read says nothing of what is lost.
  const isCounted = source.commitCount > 0 || names.length === 0;
  const losses = isCounted ? lossesOf(witness, { ...source, seconds: secondsIn(target) }) : [];
  const gapsByName = new Map(names.map((name): [string, Gaps] => [name, {}]));
  for (const gap of gaps) {
    const table = SIMULATION_TABLES.find((each) => each === gap.table);
    const owners = table ? ownersOf(gap, names) : [];
    if (owners.length === 0 && names.length > 0) losses.push(`rows of the table "${gap.table}" were damaged`);
    for (const [name, highest] of owners) {
      const own = gapsByName.get(name);
      if (own && table) own[table] = Math.max(own[table] ?? 0, highest);
    }
  }
  for (const [name, own] of gapsByName) {
    if (deleted.has(name)) continue;
    withCopyOf(target, name, true, (copy) => {
      const mended = mend(copy, name, own);
      losses.push(...mended.losses.map((loss) => `simulation "${name}": ${loss}`));
      for (const table of mended.losses.length > 0 ? SIMULATION_TABLES : []) {
        target.run(`DELETE FROM ${table} WHERE simulation = ?`, name);
        if (mended.isKept) scanRows(copy, { table }, (row) => putRow(target, table, ...valuesOf(table, row)));
      }
    });
  }
  return [...new Set(losses)];
}

/**
 * The simulations that may have had rows there, each with the highest serial or place among them. Only in a journal does
 * a doubt count, since no simulation may go on as if an entry had never been there.
 */
function ownersOf({ table, damaged, between }: Gap, names: string[]): [string, number][] {
  if (damaged) {
    const owner = rightfulOwnerOf(damaged.slice(0, -1), damaged.at(-1) as number, names) ?? damaged[0].toString();
    if (names.includes(owner)) return [[owner, typeof damaged[1] === 'number' ? damaged[1] : Infinity]];
  }
  if (table !== 'journal') return [];
  const [first, last] = [between?.[0], between?.[1]].map((row) => row?.[0].toString());
  return names
    .filter((name) => name >= (first ?? name) && name <= (last ?? name))
    .map((name) => [name, name === last ? (between?.[1]?.[1] as number) - 1 : Infinity]);
}

function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isDataLoss(error)) return undefined;
    throw error;
  }
}

function withCopyOf<Result>(
  source: Connection,
  name: string,
  hasSums: boolean,
  use: (copy: MemoryDatabase) => Result,
): Result {
  const copy = new MemoryDatabase();
  try {
    for (const table of SIMULATION_TABLES) {
      const clause = `WHERE simulation = ? ${table === 'saved' ? 'ORDER BY rowid' : ''}`;
      scanRows(source, { table, clause, keys: [name], hasSums }, (row) => putRow(copy, table, ...valuesOf(table, row)));
    }
    return use(copy);
  } finally {
    // Closing alone would keep the memory until a collection.
    copy.exec(`${SIMULATION_TABLES.map((table) => `DELETE FROM ${table};`).join('')} VACUUM`);
    copy.close();
  }
}

function mend(copy: MemoryDatabase, name: string, gaps: Gaps): { losses: string[]; isKept: boolean } {
  const losses = SIMULATION_TABLES.flatMap((table) => (table in gaps ? `${PART_NAMES[table]} was damaged` : []));
  const serial = copy.numberOf('SELECT coalesce(max(serial), -1) FROM checkpoints');
  if (copy.numberOf('SELECT count(*) FROM heads') === 0 || serial < 0)
    return { losses: [...losses, 'all of it is lost'], isKept: false };
  // With a journal that is whole, any checkpoint leads to the present.
  if (gaps.journal !== undefined) {
    for (const table of ['journal', 'checkpoints']) copy.run(`DELETE FROM ${table} WHERE serial < ?`, serial);
    losses.push('its past before the latest checkpoint is lost');
  }
  if (losses.length === 0 && failureToRecover(copy, name) === undefined) return { losses, isKept: true };
  // Those after the latest whole checkpoint are met again on the way from it.
  const latest = unlessDamaged(() => new SqliteStore(copy).checkpointBy(name, NEVER));
  copy.run('DELETE FROM collisions WHERE last > ?', latest?.snapshot.control.collisionCount ?? 0);
  copy.exec('DELETE FROM journal WHERE serial < (SELECT min(serial) FROM checkpoints)');
  if ((gaps.journal ?? -1) > serial || failureToRecover(copy, name) !== undefined) {
    copy.run('DELETE FROM journal WHERE serial > ?', serial);
    // They would answer a retry as if its change were there.
    copy.exec('DELETE FROM receipts');
    losses.push('its changes after the latest checkpoint are lost');
  }
  const failure = failureToRecover(copy, name);
  return failure === undefined
    ? { losses, isKept: true }
    : { losses: [...losses, `all of it is lost (${failure})`], isKept: false };
}

function failureToRecover(copy: MemoryDatabase, name: string): string | undefined {
  try {
    History.recover(name, new SqliteStore(copy));
    return undefined;
  } catch (error) {
    // What a newer release wrote is not lost.
    if (error instanceof FromNewerRelease) throw error;
    return messageOf(error);
  }
}
