import type { Connection } from './connection.js';
import { COLUMNS, putRow, scanRows, valuesOf, type Table } from './row-checksums.js';

/** "Pend", which tells a store from any other SQLite file. */
export const APPLICATION_ID = 0x50656e64;

export type Migration = string | ((connection: Connection) => void);

/**
 * Each takes a store from the format version of its index to the next. Never edit one that has been released: add
 * another, which must also rewrite any stored JSON whose shape has changed.
 */
export const MIGRATIONS: readonly Migration[] = [
  `
  CREATE TABLE master (id INTEGER PRIMARY KEY CHECK (id = 0), epoch INTEGER NOT NULL);
  CREATE TABLE heads (simulation TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE journal (
    simulation TEXT, serial INTEGER, tick INTEGER NOT NULL, json TEXT NOT NULL, PRIMARY KEY (simulation, serial)
  ) WITHOUT ROWID;
  -- bytes counts the checkpoint and the journal since the one before.
  CREATE TABLE checkpoints (
    simulation TEXT, serial INTEGER, lineage INTEGER NOT NULL, tick INTEGER NOT NULL, thirds REAL NOT NULL,
    bytes INTEGER NOT NULL, gzip BLOB NOT NULL, PRIMARY KEY (simulation, serial)
  );
  -- gzip holds PackedCollisions' doubles, little-endian, and obstacles is its JSON.
  CREATE TABLE collisions (
    simulation TEXT, last INTEGER, first INTEGER NOT NULL, obstacles TEXT NOT NULL, gzip BLOB NOT NULL,
    PRIMARY KEY (simulation, last)
  );
  CREATE TABLE receipts (
    simulation TEXT, request_id TEXT, place INTEGER NOT NULL, json TEXT NOT NULL, PRIMARY KEY (simulation, request_id)
  ) WITHOUT ROWID;
  CREATE INDEX receipts_in_order ON receipts (simulation, place);
  CREATE TABLE stops (simulation TEXT, place INTEGER, json TEXT NOT NULL, PRIMARY KEY (simulation, place)) WITHOUT ROWID;
  CREATE TABLE saved (simulation TEXT, name TEXT, json TEXT NOT NULL, gzip BLOB NOT NULL, PRIMARY KEY (simulation, name));
  CREATE TABLE tokens (
    simulation TEXT, name TEXT, sha256 TEXT NOT NULL UNIQUE, json TEXT NOT NULL, PRIMARY KEY (simulation, name)
  ) WITHOUT ROWID;
  `,
  addSumsAndCommitCount,
];

export const FIRST_VERSION_WITH_SUMS = 2;

/** The columns that tell one simulation's rows apart. */
export const ROW_KEYS = {
  heads: 'simulation',
  journal: 'serial',
  checkpoints: 'serial',
  collisions: 'last',
  receipts: 'request_id',
  stops: 'place',
  saved: 'name',
  tokens: 'name',
} satisfies Partial<Record<Table, string>>;

export type SimulationTable = keyof typeof ROW_KEYS;
export const SIMULATION_TABLES = Object.keys(ROW_KEYS) as SimulationTable[];

/** Call it in a transaction. */
export function migrate(connection: Connection, version: number, migrations = MIGRATIONS): void {
  if (version === migrations.length) return;
  for (const migration of migrations.slice(version)) {
    if (typeof migration === 'string') connection.exec(migration);
    else migration(connection);
  }
  connection.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
}

function addSumsAndCommitCount(connection: Connection): void {
  connection.exec(`
    CREATE TABLE commits (id INTEGER PRIMARY KEY CHECK (id = 0), count INTEGER NOT NULL, sum INTEGER);
    -- Simulations that are gone, but whose rows have yet to be removed.
    CREATE TABLE deleted (simulation TEXT PRIMARY KEY, sum INTEGER) WITHOUT ROWID;
  `);
  putRow(connection, 'commits', 0, 0);
  for (const [table, key] of Object.entries({ master: 'id', ...ROW_KEYS }) as [Table, string][]) {
    connection.exec(`ALTER TABLE ${table} ADD COLUMN sum INTEGER`);
    const [owner] = COLUMNS[table];
    const keyIndex = COLUMNS[table].indexOf(key);
    const sql = `UPDATE ${table} SET sum = ? WHERE ${owner} = ? AND ${key} = ?`;
    // SQLite allows a scan's own row to be updated, and at worst shows it again.
    scanRows(connection, { table, hasSums: false }, (row, sum) => {
      const values = valuesOf(table, row);
      connection.run(sql, sum, values[0], values[keyIndex]);
    });
  }
}
