/** "Pend", which tells a store from any other SQLite file. */
export const APPLICATION_ID = 0x50656e64;

/**
 * Each takes a store from the format version of its index to the next. Never edit one that has been released: add
 * another, which must also rewrite any stored JSON whose shape has changed.
 */
export const MIGRATIONS: readonly string[] = [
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
];

export const SIMULATION_TABLES = [
  'heads',
  'journal',
  'checkpoints',
  'collisions',
  'receipts',
  'stops',
  'saved',
  'tokens',
];
