import { gunzipSync, gzipSync } from 'node:zlib';
import type {
  Batch,
  Checkpoint,
  Head,
  NumberedEntry,
  Receipt,
  Saved,
  SavedInfo,
  Store,
} from '../coordinator/store-port.js';
import { unpackCollisions, type CollisionSpan, type PackedCollisions } from '../model/collision-log.js';
import { messageOf } from '../model/errors.js';
import { KEPT } from '../model/limits.js';
import type { Collision, StopRecord } from '../model/reports.js';
import { compareInstants, type Instant } from '../model/time.js';
import { Database } from './database.js';
import { SIMULATION_TABLES } from './schema.js';
import { SqliteTokenTable } from './token-table.js';

/** Of each simulation's checkpoints and journal. The latest two checkpoints stay, whatever their size. */
export interface Retention {
  checkpoints: number;
  bytes: number;
}

const RETENTION: Retention = { checkpoints: 1_000, bytes: 64 * 2 ** 20 };

export function openStore(path: string, retention = RETENTION): SqliteStore {
  return new SqliteStore(new Database(path), retention);
}

const packed = (value: object): Buffer => gzipSync(JSON.stringify(value), { level: 1 });
/** SQLite is given no Infinity. */
const finite = (tick: number): number => Math.min(tick, Number.MAX_SAFE_INTEGER);

export class SqliteStore implements Store {
  readonly tokens: SqliteTokenTable;

  constructor(
    readonly database: Database,
    private readonly retention: Retention,
  ) {
    this.tokens = new SqliteTokenTable(database);
  }

  close(): void {
    this.database.close();
  }

  epoch(): number {
    return this.database.rows<[number]>('SELECT epoch FROM master').at(0)?.[0] ?? 0;
  }

  saveEpoch(epoch: number): void {
    this.database.run('REPLACE INTO master VALUES (0, ?)', epoch);
  }

  simulationNames(): string[] {
    return this.database.rows<[string]>('SELECT simulation FROM heads ORDER BY simulation').flat();
  }

  commit(simulation: string, batch: Batch): void {
    const {
      cut,
      entries = [],
      checkpoint,
      collisions,
      head,
      receipts = [],
      stops = [],
      save,
      deleteSaved,
      deleteSimulation,
    } = batch;
    const { database } = this;
    database.transaction(() => {
      if (cut) {
        database.run('DELETE FROM journal WHERE simulation = ? AND serial > ?', simulation, cut.serial);
        database.run('DELETE FROM checkpoints WHERE simulation = ? AND serial > ?', simulation, cut.serial);
        database.run('DELETE FROM collisions WHERE simulation = ? AND last > ?', simulation, cut.collisionCount);
      }
      for (const entry of entries) {
        database.run(
          'INSERT INTO journal VALUES (?, ?, ?, ?)',
          simulation,
          entry.serial,
          entry.at.tick,
          JSON.stringify(entry),
        );
      }
      if (checkpoint) this.addCheckpoint(simulation, checkpoint);
      if (collisions) this.addCollisions(simulation, collisions);
      if (head) database.run('REPLACE INTO heads VALUES (?, ?)', simulation, JSON.stringify(head));
      for (const receipt of receipts) this.putReceipt(simulation, receipt);
      for (const [place, record] of stops) {
        database.run('REPLACE INTO stops VALUES (?, ?, ?)', simulation, place, JSON.stringify(record));
        database.run('DELETE FROM stops WHERE simulation = ? AND place <= ?', simulation, place - KEPT.stops);
      }
      if (save)
        database.run(
          'INSERT INTO saved VALUES (?, ?, ?, ?)',
          simulation,
          save.info.name,
          JSON.stringify(save.info),
          packed(save),
        );
      if (deleteSaved !== undefined)
        database.run('DELETE FROM saved WHERE simulation = ? AND name = ?', simulation, deleteSaved);
      if (deleteSimulation === undefined) return;
      for (const table of SIMULATION_TABLES)
        database.run(`DELETE FROM ${table} WHERE simulation = ?`, deleteSimulation);
    });
  }

  head(simulation: string): Head {
    return this.values<Head>('SELECT json FROM heads WHERE simulation = ?', simulation)[0];
  }

  checkpointBy(simulation: string, { tick, thirds }: Instant): Checkpoint | undefined {
    const sql =
      'SELECT gzip FROM checkpoints WHERE simulation = ? AND (tick, thirds) <= (?, ?) ORDER BY serial DESC LIMIT 1';
    return this.values<Checkpoint>(sql, simulation, finite(tick), thirds).at(0);
  }

  oldestCheckpoint(simulation: string): Checkpoint {
    return this.values<Checkpoint>(
      'SELECT gzip FROM checkpoints WHERE simulation = ? ORDER BY serial LIMIT 1',
      simulation,
    )[0];
  }

  hasCheckpoint(simulation: string, { serial, lineage }: Checkpoint): boolean {
    const sql = 'SELECT 1 FROM checkpoints WHERE simulation = ? AND serial = ? AND lineage = ?';
    return this.database.rows(sql, simulation, serial, lineage).length > 0;
  }

  retainedFrom(simulation: string): Instant {
    const sql = 'SELECT tick, thirds FROM checkpoints WHERE simulation = ? ORDER BY serial LIMIT 1';
    const [[tick, thirds]] = this.database.rows<[number, number]>(sql, simulation);
    return { tick, thirds };
  }

  entriesAfter(simulation: string, serial: number, upTo: Instant): NumberedEntry[] {
    const sql = 'SELECT json FROM journal WHERE simulation = ? AND serial > ? AND tick <= ? ORDER BY serial';
    return this.values<NumberedEntry>(sql, simulation, serial, finite(upTo.tick)).filter(
      ({ at }) => compareInstants(at, upTo) <= 0,
    );
  }

  journalBytes(simulation: string, from: Instant, to: Instant): number {
    const sql = `SELECT total(length(json)) FROM journal WHERE simulation = ?1 AND tick <= ?4 AND serial >
      (SELECT max(serial) FROM checkpoints WHERE simulation = ?1 AND (tick, thirds) <= (?2, ?3))`;
    return this.database.rows<[number]>(sql, simulation, from.tick, from.thirds, finite(to.tick))[0][0];
  }

  collisionsUpTo(simulation: string, count: number): Collision[] {
    const sql =
      'SELECT first, obstacles, gzip FROM collisions WHERE simulation = ? AND last <= ? AND last > ? ORDER BY last';
    const rows = this.database.rows<[number, string, Buffer]>(sql, simulation, count, count - KEPT.collisions);
    const collisions = this.decoded(() =>
      rows.flatMap(([first, json, gzip]) => {
        const doubles = new Float64Array(new Uint8Array(gunzipSync(gzip)).buffer);
        return unpackCollisions({ doubles, obstacles: JSON.parse(json) as PackedCollisions['obstacles'] }, first);
      }),
    );
    const gapIndex = collisions.findLastIndex(
      ({ number }, index) => number !== count - (collisions.length - 1 - index),
    );
    return collisions.slice(gapIndex + 1);
  }

  receipts(simulation: string): Receipt[] {
    return this.values('SELECT json FROM receipts WHERE simulation = ? ORDER BY place', simulation);
  }

  stops(simulation: string): StopRecord[] {
    return this.values('SELECT json FROM stops WHERE simulation = ? ORDER BY place', simulation);
  }

  savedInfos(simulation: string): SavedInfo[] {
    return this.values('SELECT json FROM saved WHERE simulation = ? ORDER BY rowid', simulation);
  }

  saved(simulation: string, name: string): Saved | undefined {
    return this.values<Saved>('SELECT gzip FROM saved WHERE simulation = ? AND name = ?', simulation, name).at(0);
  }

  /** The one column of each row: JSON as text, or gzipped, which also checks its sum. */
  private values<Value>(sql: string, ...parameters: (string | number)[]): Value[] {
    return this.database
      .rows<[string | Buffer]>(sql, ...parameters)
      .map(([stored]) =>
        this.decoded(() => JSON.parse(typeof stored === 'string' ? stored : gunzipSync(stored).toString()) as Value),
      );
  }

  private decoded<Value>(decode: () => Value): Value {
    try {
      return decode();
    } catch (error) {
      throw this.database.damaged(messageOf(error));
    }
  }

  private addCheckpoint(simulation: string, checkpoint: Checkpoint): void {
    const { database, retention } = this;
    const { serial, lineage, snapshot } = checkpoint;
    const earlier = database.rows<[number, number]>(
      'SELECT serial, bytes FROM checkpoints WHERE simulation = ? ORDER BY serial DESC',
      simulation,
    );
    const journalSql = 'SELECT total(length(json)) FROM journal WHERE simulation = ? AND serial > ?';
    const [[journalBytes]] = database.rows<[number]>(journalSql, simulation, earlier.at(0)?.[0] ?? -1);
    const gzip = packed(checkpoint);
    const { tick, thirds } = snapshot.world.now;
    let totalBytes = gzip.length + journalBytes;
    database.run(
      'INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)',
      simulation,
      serial,
      lineage,
      tick,
      thirds,
      totalBytes,
      gzip,
    );

    const kept = earlier.filter(
      ([, bytes], index) =>
        ((totalBytes += bytes) <= retention.bytes && index + 2 <= retention.checkpoints) || index === 0,
    );
    const oldestSerial = kept.at(-1)?.[0] ?? serial;
    database.run('DELETE FROM checkpoints WHERE simulation = ? AND serial < ?', simulation, oldestSerial);
    database.run('DELETE FROM journal WHERE simulation = ? AND serial < ?', simulation, oldestSerial);
  }

  private addCollisions(
    simulation: string,
    { firstNumber: first, lastNumber: last, doubles, obstacles }: CollisionSpan,
  ): void {
    // Doubles hardly compress, so gzip serves only for its checksum.
    const gzip = gzipSync(doubles, { level: 0 });
    this.database.run(
      'INSERT INTO collisions VALUES (?, ?, ?, ?, ?)',
      simulation,
      last,
      first,
      JSON.stringify(obstacles),
      gzip,
    );
    this.database.run('DELETE FROM collisions WHERE simulation = ? AND last <= ?', simulation, last - KEPT.collisions);
  }

  private putReceipt(simulation: string, receipt: Receipt): void {
    const { database } = this;
    const [[latestPlace]] = database.rows<[number]>(
      'SELECT coalesce(max(place), 0) FROM receipts WHERE simulation = ?',
      simulation,
    );
    const sql = 'INSERT INTO receipts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json';
    // As JSON, since SQLite's text would end at a NUL.
    database.run(sql, simulation, JSON.stringify(receipt.requestId), latestPlace + 1, JSON.stringify(receipt));
    database.run(
      'DELETE FROM receipts WHERE simulation = ? AND place < ?',
      simulation,
      latestPlace + 1 - KEPT.requestIds,
    );
  }
}
