// Finds out whether a store has all that was committed to it, before anything is written there.
import type { NumberedEntry } from '../../coordinator/history/store-interface.js';
import { type PendulumError, refusal } from '../../../core/basics/errors.js';
import { secondsOf } from '../../../core/basics/time.js';
import { Connection } from '../sqlite/connection.js';
import { isJournalWhole } from './journal-check.js';
import { readingOnly } from './open-read-only.js';
import { scanTable, sumOf, wholeRows, type StoredRow } from '../sqlite/row-checksums.js';
import {
  APPLICATION_ID,
  FIRST_VERSION_WITH_SUMS,
  migrate,
  MIGRATIONS,
  SIMULATION_TABLES,
  type SimulationTable,
} from '../sqlite/schema.js';
import { damagedStore, firstBytesOf, IN_MEMORY, JOURNAL_MODE_OFFSET, sizeOf, walOf } from '../store-files.js';
import { OF_MASTER, OF_TOKENS, readWitness, type Testimony } from '../sqlite/commit-witness.js';

const MOST_LOSSES_LISTED = 20;

export const PART_NAMES: Record<SimulationTable, string> = {
  heads: 'its timeline and interlock',
  journal: 'its journal',
  checkpoints: 'a checkpoint',
  collisions: 'its list of collisions',
  receipts: 'the receipt of a request',
  stops: 'the record of a stop',
  saved: 'a named checkpoint',
  tokens: 'a token',
};

export interface Contents {
  version: number;
  commitCount: number;
  /** How far each simulation has got, where that can be read. */
  seconds: Map<string, number | undefined>;
}

export interface Inspection extends Contents {
  /** What is wrong, by simulation. */
  damage: Map<string, string>;
  /** Absent if there is none, or it speaks of a file that has been replaced. */
  witness?: Map<number, Testimony>;
}

const NO_CONTENTS: Contents = { version: 0, commitCount: 0, seconds: new Map() };

/** A backup, or what a clean stop leaves. No fault makes one, so an older one has been put there on purpose. */
export function standsAlone(path: string): boolean {
  return firstBytesOf(path, JOURNAL_MODE_OFFSET + 1)[JOURNAL_MODE_OFFSET] === 1;
}

/** Throws unless the store is whole, or its damage lies within simulations that can be named. */
export function inspectStore(path: string, newestVersion = MIGRATIONS.length): Inspection {
  const isAlone = standsAlone(path);
  const witness = isAlone ? undefined : readWitness(path);
  const [fileBytes, walBytes] = [sizeOf(path), sizeOf(walOf(path))];
  const requireNoLoss = (contents: Contents, cause: string, isSuspect: boolean): void => {
    const losses = lossesOf(witness, contents);
    if (losses.length === 0 && !isSuspect) return;
    const listed = losses.slice(0, MOST_LOSSES_LISTED);
    if (losses.length > listed.length) listed.push(`and ${losses.length - listed.length} more`);
    throw damagedStore(path, `${cause}; ${listed.join('; ') || 'what it held cannot be told'}`);
  };
  if (!fileBytes) {
    // A first start makes the witness before the file.
    const isSuspect = Boolean(walBytes) || (fileBytes === 0 && !witness);
    requireNoLoss(NO_CONTENTS, `the file is ${fileBytes === 0 ? 'empty' : 'missing'}`, isSuspect);
    return { ...NO_CONTENTS, damage: new Map(), witness };
  }
  if (isAlone && walBytes) throw damagedStore(path, `${walOf(path)} belongs to another copy of it`);
  return readingOnly(path, (connection) => {
    const contents = contentsOf(connection, newestVersion);
    const cause = `${walOf(path)}, which holds its latest commits, is ${walBytes === undefined ? 'missing' : 'damaged or cut short'}`;
    requireNoLoss(contents, cause, walBytes === undefined && !isAlone && !witness);
    const [[verdict]] = connection.rows<[Buffer]>(
      "SELECT CAST(integrity_check AS BLOB) FROM pragma_integrity_check(1, 'stored')",
    );
    if (verdict.toString() !== 'ok') throw damagedStore(path, verdict.toString().replaceAll('\n', ' '));
    requireKnownSchema(connection, contents.version);
    return { ...contents, witness, damage: damageIn(connection, contents) };
  });
}

/** What the witness saw committed, and the store does not have. */
export function lossesOf(witness: Map<number, Testimony> | undefined, { commitCount, seconds }: Contents): string[] {
  const lost = [...(witness?.values() ?? [])].filter(({ commit }) => commit > commitCount);
  const losses = lost.flatMap(({ name, isDeleted, seconds: reachedSeconds }) => {
    if (name === OF_MASTER) return [];
    if (name === OF_TOKENS) return 'the latest tokens made or revoked are lost';
    if (isDeleted) return seconds.has(name) ? `the deletion of simulation "${name}" is lost` : [];
    const left = seconds.has(name)
      ? `its changes after ${seconds.get(name) ?? 'an unknown number of'} s are lost`
      : 'all of it is lost';
    return `simulation "${name}" had reached ${reachedSeconds} s, and ${left}`;
  });
  return losses.length === 0 && lost.length > 0 ? ['no simulation that still exists has lost anything'] : losses;
}

function contentsOf(connection: Connection, newestVersion = MIGRATIONS.length): Contents {
  const { path } = connection;
  const version = connection.numberOf('PRAGMA stored.user_version');
  const isOurs = connection.numberOf('PRAGMA stored.application_id') === APPLICATION_ID;
  if (connection.numberOf('SELECT count(*) FROM stored.sqlite_schema') === 0) return NO_CONTENTS;
  if (!isOurs) throw damagedStore(path, "it is another program's database");
  if (version > newestVersion) throw newerStore(path, version, newestVersion);
  const hasSums = version >= FIRST_VERSION_WITH_SUMS;
  return { version, seconds: secondsIn(connection), commitCount: hasSums ? commitCountOf(connection) : 0 };
}

export function newerStore(path: string, version: number, newestVersion = MIGRATIONS.length): PendulumError {
  const message = `the store ${path} has format version ${version}, from a newer release; this one reads up to ${newestVersion}`;
  return refusal(`${message}, and has left it as it is`);
}

export function secondsIn(connection: Connection): Contents['seconds'] {
  const names = connection.rows<[Buffer]>('SELECT CAST(simulation AS BLOB) FROM heads').flat().map(String);
  return new Map(names.map((name) => [name, latestSecondsOf(connection, name)]));
}

export function commitCountOf(connection: Connection): number {
  return wholeRows<[number, number]>(connection, 'commits').at(0)?.[1] ?? 0;
}

function latestSecondsOf(connection: Connection, simulation: string): number | undefined {
  const sql = 'SELECT CAST(json AS BLOB) FROM journal WHERE simulation = ? ORDER BY serial DESC LIMIT 1';
  try {
    return secondsOf((JSON.parse(connection.rows<[Buffer]>(sql, simulation)[0][0].toString()) as NumberedEntry).at);
  } catch {
    // The check of every row reports why.
    return undefined;
  }
}

/** From two tables, so that one damaged name hides no simulation. */
export function namesIn(connection: Connection): string[] {
  const sql = 'SELECT CAST(simulation AS BLOB) FROM heads UNION SELECT CAST(simulation AS BLOB) FROM checkpoints';
  return connection.rows<[Buffer]>(sql).flat().map(String);
}

/** The simulation that a row belongs to, if it fails its sum only because the name in it is damaged. */
export function rightfulOwnerOf(row: StoredRow, storedSum: number, names: string[]): string | undefined {
  return names.find((name) => sumOf([name, ...row.slice(1)]) === storedSum);
}

/** No sum covers the tables' definitions, and a damaged one may still parse. A user's own additions do no harm. */
function requireKnownSchema(connection: Connection, version: number): void {
  const definitionsIn = (where: Connection, schema: string): string[] =>
    where.rows(`SELECT CAST(sql AS BLOB) FROM ${schema}.sqlite_schema WHERE sql NOT NULL`).flat().map(String);
  const model = new Connection(IN_MEMORY);
  migrate(model, 0, MIGRATIONS.slice(0, version));
  const [wanted, found] = [definitionsIn(model, 'main'), definitionsIn(connection, 'stored')];
  model.close();
  if (wanted.some((sql) => !found.includes(sql)) || (version === 0 && found.length > 0))
    throw damagedStore(connection.path, `its tables are not those of format version ${version}`);
}

function damageIn(connection: Connection, { version, seconds }: Contents): Map<string, string> {
  const damage = new Map<string, string>();
  if (version < FIRST_VERSION_WITH_SUMS) return damage;
  wholeRows(connection, 'master');
  const deleted = new Set(wholeRows(connection, 'deleted').flat().map(String));
  const names = namesIn(connection);
  let misfiled: string | undefined;
  for (const table of SIMULATION_TABLES) {
    if (table === 'journal' && isJournalWhole(connection, names)) continue;
    scanTable(connection, table, (row, storedSum) => {
      if (sumOf(row) === storedSum) return;
      const name = row[0].toString();
      if (deleted.has(name) || damage.has(name)) return;
      // Deleting a simulation would not remove such a row.
      const owner = rightfulOwnerOf(row, storedSum, names);
      if (owner !== undefined || !seconds.has(name))
        misfiled = `${PART_NAMES[table]} of ${owner === undefined ? 'a simulation' : `simulation "${owner}"`} is misfiled`;
      const reachedSeconds = seconds.get(name);
      const reached = reachedSeconds === undefined ? '' : `; it had reached ${reachedSeconds} s`;
      damage.set(name, `${PART_NAMES[table]} fails its checksum${reached}`);
    });
  }
  if (misfiled) throw damagedStore(connection.path, misfiled);
  return damage;
}
