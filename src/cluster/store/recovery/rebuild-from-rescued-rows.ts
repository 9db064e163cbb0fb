// From the rows that could be rescued to simulations that go on from a state which they really had.
import { History } from '../../coordinator/history/history.js';
import { FromNewerRelease, messageOf } from '../../../core/basics/errors.js';
import { NEVER } from '../../../core/basics/time.js';
import { SqliteStore } from '../sqlite-store.js';
import type { Connection } from '../sqlite/connection.js';
import { MemoryDatabase } from '../sqlite/database.js';
import { putRow, scanRows, valuesOf, wholeRows } from '../sqlite/row-checksums.js';
import { SIMULATION_TABLES, type SimulationTable } from '../sqlite/schema.js';
import { OF_MASTER, OF_TOKENS, type Testimony } from '../sqlite/commit-witness.js';
import { unlessDamaged } from './backups.js';
import { lossesOf, namesIn, PART_NAMES, rightfulOwnerOf, secondsIn } from './integrity-check.js';
import { type Gap, rescueRows, type Source } from './rescue/rescue.js';

/** The highest serial or place among a table's rows that could not be taken; Infinity if that is not known. */
type Gaps = Partial<Record<SimulationTable, number>>;

/** Returns what has been lost. */
export function rebuild(source: Source, witness: Map<number, Testimony> | undefined, target: Connection): string[] {
  const gaps = rescueRows(source, target);
  const deleted = new Set(wholeRows(target, 'deleted').flat().map(String));
  const names = namesIn(target);
  // A count that cannot be read says nothing of what is lost.
  const isCounted = source.commitCount > 0 || names.length === 0;
  const losses = isCounted ? lossesOf(witness, { ...source, seconds: secondsIn(target) }) : [];
  for (const { name, commit, isDeleted, seconds } of witness?.values() ?? []) {
    const isGone = !isDeleted && !names.includes(name) && name !== OF_MASTER && name !== OF_TOKENS;
    if (isGone && (commit <= source.commitCount || !isCounted))
      losses.push(`simulation "${name}" had reached ${seconds} s, and all of it is lost`);
  }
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

export function withCopyOf<Result>(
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

export function failureToRecover(copy: MemoryDatabase, name: string): string | undefined {
  try {
    History.recover(name, new SqliteStore(copy));
    return undefined;
  } catch (error) {
    // What a newer release wrote is not lost.
    if (error instanceof FromNewerRelease) throw error;
    return messageOf(error);
  }
}
