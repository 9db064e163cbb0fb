// Builds a new store from what is whole in a damaged one. Each simulation comes over as it once really was, or not at all.
import { History } from '../../coordinator/history/history.js';
import { messageOf, refusal, FromNewerRelease } from '../../model/errors.js';
import { NEVER } from '../../model/time.js';
import { isDataLoss, replaceStore, simulationsIn, type StoredSimulation } from './backups.js';
import { Connection } from '../sqlite/connection.js';
import { MemoryDatabase } from '../sqlite/database.js';
import {
  contentsOf,
  inspectStore,
  lossesOf,
  namesIn,
  NO_CONTENTS,
  PART_NAMES,
  rightfulOwnerOf,
  standsAlone,
  type Contents,
} from './inspection.js';
import { whileLocked } from '../sqlite/lock.js';
import { readingOnly } from './read-only.js';
import { putRow, scanRows, sumOf, valuesOf } from '../sqlite/rows.js';
import { FIRST_VERSION_WITH_SUMS, migrate, SIMULATION_TABLES, type SimulationTable } from '../sqlite/schema.js';
import { SqliteStore } from '../sqlite-store.js';
import { sizeOf, walOf, witnessOf } from '../store-files.js';
import { readWitness } from '../sqlite/witness.js';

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
  return whileLocked(path, () => {
    const found = unlessDamaged(() => inspectStore(path));
    const { contents, usesWal } = newestReading(path);
    const losses = lossesOf(standsAlone(path) ? undefined : readWitness(path), contents);
    if (sizeOf(path) && contents === NO_CONTENTS && !found) losses.push('no simulation can be read from the file');
    const isWhole = found?.damage.size === 0;
    if (isWhole && found.version === 0) return { losses, simulations: [] };
    if (
      isWhole &&
      readingOnly(path, (source) => [...found.seconds.keys()].every((name) => isSound(source, found, name)))
    )
      return { losses, simulations: simulationsIn(found) };

    const setAsideIn = replaceStore(path, (draft) => {
      const target = new Connection(path, draft);
      try {
        target.exec('PRAGMA auto_vacuum = INCREMENTAL');
        target.transaction(() => {
          migrate(target, 0);
          if (contents === NO_CONTENTS) return;
          readingOnly(path, (source) => losses.push(...copySimulations(source, contents, target)), usesWal);
        });
      } finally {
        target.close();
      }
    });
    return { losses, simulations: simulationsIn(inspectStore(path)), setAsideIn };
  });
}

function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isDataLoss(error)) return undefined;
    throw error;
  }
}

/** What is left of a WAL that had already been folded in is older than the file, and would only spoil it. */
function newestReading(path: string): { contents: Contents; usesWal: boolean } {
  const read = (usesWal: boolean): Contents | undefined =>
    sizeOf(path) ? unlessDamaged(() => readingOnly(path, contentsOf, usesWal)) : undefined;
  const [alone, withWal] = [read(false), standsAlone(path) ? undefined : read(true)];
  if (withWal && withWal.commitCount >= (alone?.commitCount ?? 0)) return { contents: withWal, usesWal: true };
  return { contents: alone ?? NO_CONTENTS, usesWal: false };
}

function isSound(source: Connection, contents: Contents, name: string): boolean {
  return withCopyOf(source, contents, name, (copy) => failureToRecover(copy, name) === undefined);
}

/** Returns what has been lost. */
function copySimulations(source: Connection, contents: Contents, target: Connection): string[] {
  const misfiled = misfiledRowsIn(source, contents);
  return [...new Set([...contents.seconds.keys(), ...misfiled.keys()])].flatMap((name) =>
    withCopyOf(source, contents, name, (copy, gaps) => {
      const { losses, isKept } = mend(copy, name, { ...gaps, ...misfiled.get(name) });
      for (const table of isKept ? SIMULATION_TABLES : [])
        scanRows(copy, { table }, (row) => putRow(target, table, ...valuesOf(table, row)));
      return losses.map((loss) => `simulation "${name}": ${loss}`);
    }),
  );
}

/** A row whose name is damaged is not found under its simulation, which must not go on as if it had never been there. */
function misfiledRowsIn(source: Connection, { version, seconds }: Contents): Map<string, Gaps> {
  const misfiled = new Map<string, Gaps>();
  const names = unlessDamaged(() => namesIn(source)) ?? [...seconds.keys()];
  for (const table of version < FIRST_VERSION_WITH_SUMS ? [] : SIMULATION_TABLES) {
    unlessDamaged(() =>
      scanRows(source, { table }, (row, sum) => {
        const owner = sumOf(row) === sum ? undefined : rightfulOwnerOf(row, sum, names);
        if (owner !== undefined) misfiled.set(owner, { ...misfiled.get(owner), [table]: Infinity });
      }),
    );
  }
  return misfiled;
}

/** The copy has the simulation's whole rows. */
function withCopyOf<Result>(
  source: Connection,
  { version }: Contents,
  name: string,
  use: (copy: MemoryDatabase, gaps: Gaps) => Result,
): Result {
  const copy = new MemoryDatabase();
  const gaps: Gaps = {};
  const hasSums = version >= FIRST_VERSION_WITH_SUMS;
  for (const table of SIMULATION_TABLES) {
    const clause = `WHERE simulation = ? ${table === 'saved' ? 'ORDER BY rowid' : ''}`;
    const isRead = unlessDamaged(() => {
      scanRows(source, { table, clause, keys: [name], hasSums }, (row, sum) => {
        if (sumOf(row) === sum) putRow(copy, table, ...valuesOf(table, row));
        else gaps[table] = Math.max(gaps[table] ?? 0, typeof row[1] === 'number' ? row[1] : Infinity);
      });
      return true;
    });
    if (!isRead) gaps[table] = Infinity;
  }
  try {
    return use(copy, gaps);
  } finally {
    // Closing alone would keep the memory until a collection.
    copy.exec(`${SIMULATION_TABLES.map((table) => `DELETE FROM ${table};`).join('')} VACUUM`);
    copy.close();
  }
}

function mend(copy: MemoryDatabase, name: string, gaps: Gaps): { losses: string[]; isKept: boolean } {
  const losses = SIMULATION_TABLES.flatMap((table) => (table in gaps ? `${PART_NAMES[table]} was damaged` : []));
  const serial = copy.numberOf('SELECT coalesce(max(serial), -1) FROM checkpoints');
  if ('heads' in gaps || serial < 0) return { losses: [...losses, 'all of it is lost'], isKept: false };
  // With a journal that is whole, any checkpoint leads to the present.
  if (gaps.journal !== undefined) {
    for (const table of ['journal', 'checkpoints']) copy.run(`DELETE FROM ${table} WHERE serial < ?`, serial);
    losses.push('its past before the latest checkpoint is lost');
  }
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
