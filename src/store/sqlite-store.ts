import { gunzipSync, gzipSync } from 'node:zlib';
import type {
  Batch,
  Checkpoint,
  Deletion,
  Head,
  NumberedEntry,
  Receipt,
  Saved,
  SavedInfo,
  Store,
} from '../coordinator/history/store-port.js';
import { unpackCollisions, type CollisionSpan, type PackedCollisions } from '../model/collision-log.js';
import { messageOf } from '../model/errors.js';
import { KEPT } from '../model/limits.js';
import type { Collision, StopRecord } from '../model/reports.js';
import { DEFAULT_SIMULATION } from '../model/scenario.js';
import { compareInstants, secondsOf, type Instant } from '../model/time.js';
import type { Value } from './sqlite/connection.js';
import { MemoryDatabase, type Database } from './sqlite/database.js';
import { Deletions } from './sqlite/deletions.js';
import { FileDatabase } from './sqlite/file-database.js';
import { addRow, COLUMNS, putRow, wholeRows, type Table } from './sqlite/rows.js';
import { damagedStore, IN_MEMORY } from './store-files.js';
import { SqliteTokenTable } from './sqlite/token-table.js';
import { OF_MASTER } from './sqlite/witness.js';

/** Of each simulation's checkpoints and journal. The latest two checkpoints stay, whatever their size. */
export interface Retention {
  checkpoints: number;
  bytes: number;
}

const RETENTION: Retention = { checkpoints: 1_000, bytes: 64 * 2 ** 20 };

export function openStore(path: string, retention = RETENTION): SqliteStore {
  return new SqliteStore(path === IN_MEMORY ? new MemoryDatabase() : FileDatabase.open(path), retention);
}

const packed = (value: object): Buffer => gzipSync(JSON.stringify(value), { level: 1 });
/** SQLite is given no Infinity. */
const finite = (tick: number): number => Math.min(tick, Number.MAX_SAFE_INTEGER);

export class SqliteStore implements Store {
  readonly tokens: SqliteTokenTable;
  private readonly deletions: Deletions;

  constructor(
    readonly database: Database,
    private readonly retention = RETENTION,
  ) {
    this.tokens = new SqliteTokenTable(database);
    this.deletions = new Deletions(database);
  }

  close(): void {
    this.database.close();
  }

  epoch(): number {
    return wholeRows<[number, number]>(this.database, 'master').at(0)?.[1] ?? 0;
  }

  saveEpoch(epoch: number): void {
    this.database.commit({ name: OF_MASTER }, () => putRow(this.database, 'master', 0, epoch));
  }

  simulationNames(): string[] {
    return this.database.rows<[string]>('SELECT simulation FROM heads ORDER BY simulation').flat();
  }

  damageOf(simulation: string): string | undefined {
    return this.database.damage.get(simulation);
  }

  problem(): string | undefined {
    return this.database.problem();
  }

  checkRoom(): void {
    this.database.checkRoom();
  }

  backup(): Iterable<Uint8Array> {
    return this.database.backup();
  }

  commit(simulation: string, batch: Batch): void {
    const { database } = this;
    this.deletions.finish(simulation);
    const last = batch.entries?.at(-1);
    const commit = (): void =>
      database.commit({ name: simulation, seconds: last && secondsOf(last.at) }, () => this.write(simulation, batch));
    if (batch.deleteSaved === undefined || batch.checkpoint) commit();
    else database.makingRoom(commit);
  }

  delete(simulation: string, { receipt, keepsTokens = false }: Deletion = {}): void {
    this.deletions.delete(simulation, keepsTokens, () => receipt && this.putReceipt(DEFAULT_SIMULATION, receipt));
  }

  head(simulation: string): Head {
    return this.values<Head>('heads', 'json', '', simulation)[0];
  }

  checkpointBy(simulation: string, { tick, thirds }: Instant): Checkpoint | undefined {
    const clause = 'AND (tick, thirds) <= (?, ?) ORDER BY serial DESC LIMIT 1';
    return this.values<Checkpoint>('checkpoints', 'gzip', clause, simulation, finite(tick), thirds).at(0);
  }

  oldestCheckpoint(simulation: string): Checkpoint {
    return this.values<Checkpoint>('checkpoints', 'gzip', 'ORDER BY serial LIMIT 1', simulation)[0];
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
    const clause = 'AND serial > ? AND tick <= ? ORDER BY serial';
    return this.values<NumberedEntry>('journal', 'json', clause, simulation, serial, finite(upTo.tick)).filter(
      ({ at }) => compareInstants(at, upTo) <= 0,
    );
  }

  journalBytes(simulation: string, from: Instant, to: Instant): number {
    const sql = `SELECT total(length(json)) FROM journal WHERE simulation = ?1 AND tick <= ?4 AND serial >
      (SELECT max(serial) FROM checkpoints WHERE simulation = ?1 AND (tick, thirds) <= (?2, ?3))`;
    return this.database.rows<[number]>(sql, simulation, from.tick, from.thirds, finite(to.tick))[0][0];
  }

  collisionsUpTo(simulation: string, count: number): Collision[] {
    const rows = wholeRows<[Buffer, number, number, Buffer, Buffer]>(
      this.database,
      'collisions',
      'WHERE simulation = ? AND last <= ? AND last > ? ORDER BY last',
      simulation,
      count,
      count - KEPT.collisions,
    );
    const collisions = this.decoded(() =>
      rows.flatMap(([, , first, json, gzip]) => {
        const doubles = new Float64Array(new Uint8Array(gunzipSync(gzip)).buffer);
        return unpackCollisions(
          { doubles, obstacles: JSON.parse(json.toString()) as PackedCollisions['obstacles'] },
          first,
        );
      }),
    );
    const gapIndex = collisions.findLastIndex(
      ({ number }, index) => number !== count - (collisions.length - 1 - index),
    );
    return collisions.slice(gapIndex + 1);
  }

  receipts(simulation: string): Receipt[] {
    return this.values('receipts', 'json', 'ORDER BY place', simulation);
  }

  stops(simulation: string): StopRecord[] {
    return this.values('stops', 'json', 'ORDER BY place', simulation);
  }

  savedInfos(simulation: string): SavedInfo[] {
    // Checking the sums would read every snapshot. That is done on opening, and when one is used.
    const sql = 'SELECT CAST(json AS BLOB) FROM saved WHERE simulation = ? ORDER BY rowid';
    const rows = this.database.rows<[Buffer]>(sql, simulation);
    return this.decoded(() => rows.map(([json]) => JSON.parse(json.toString()) as SavedInfo));
  }

  saved(simulation: string, name: string): Saved | undefined {
    return this.values<Saved>('saved', 'gzip', 'AND name = ?', simulation, name).at(0);
  }

  /** One column of a simulation's rows: JSON as text, or gzipped. The first key is the simulation. */
  private values<Stored>(table: Table, column: 'json' | 'gzip', clause: string, ...keys: Value[]): Stored[] {
    const index = COLUMNS[table].indexOf(column);
    return wholeRows(this.database, table, `WHERE simulation = ? ${clause}`, ...keys).map((row) => {
      const bytes = row[index] as Buffer;
      return this.decoded(() => JSON.parse((column === 'gzip' ? gunzipSync(bytes) : bytes).toString()) as Stored);
    });
  }

  private decoded<Stored>(decode: () => Stored): Stored {
    try {
      return decode();
    } catch (error) {
      throw damagedStore(this.database.path, messageOf(error));
    }
  }

  private write(simulation: string, batch: Batch): void {
    const { cut, entries = [], checkpoint, collisions, head, receipts = [], stops = [], save, deleteSaved } = batch;
    const { database } = this;
    if (cut) {
      database.run('DELETE FROM journal WHERE simulation = ? AND serial > ?', simulation, cut.serial);
      database.run('DELETE FROM checkpoints WHERE simulation = ? AND serial > ?', simulation, cut.serial);
      database.run('DELETE FROM collisions WHERE simulation = ? AND last > ?', simulation, cut.collisionCount);
    }
    for (const entry of entries)
      addRow(database, 'journal', simulation, entry.serial, entry.at.tick, JSON.stringify(entry));
    if (checkpoint) this.addCheckpoint(simulation, checkpoint);
    if (collisions) this.addCollisions(simulation, collisions);
    if (head) putRow(database, 'heads', simulation, JSON.stringify(head));
    for (const receipt of receipts) this.putReceipt(simulation, receipt);
    for (const [place, record] of stops) {
      putRow(database, 'stops', simulation, place, JSON.stringify(record));
      database.run('DELETE FROM stops WHERE simulation = ? AND place <= ?', simulation, place - KEPT.stops);
    }
    if (save) addRow(database, 'saved', simulation, save.info.name, JSON.stringify(save.info), packed(save));
    if (deleteSaved !== undefined)
      database.run('DELETE FROM saved WHERE simulation = ? AND name = ?', simulation, deleteSaved);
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
    addRow(database, 'checkpoints', simulation, serial, lineage, tick, thirds, totalBytes, gzip);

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
    addRow(this.database, 'collisions', simulation, last, first, JSON.stringify(obstacles), gzip);
    this.database.run('DELETE FROM collisions WHERE simulation = ? AND last <= ?', simulation, last - KEPT.collisions);
  }

  private putReceipt(simulation: string, receipt: Receipt): void {
    const { database } = this;
    const [[latestPlace]] = database.rows<[number]>(
      'SELECT coalesce(max(place), 0) FROM receipts WHERE simulation = ?',
      simulation,
    );
    // As JSON, since SQLite's text would end at a NUL.
    const requestId = JSON.stringify(receipt.requestId);
    const sql = 'SELECT place FROM receipts WHERE simulation = ? AND request_id = ?';
    const place = database.rows<[number]>(sql, simulation, requestId).at(0)?.[0] ?? latestPlace + 1;
    putRow(database, 'receipts', simulation, requestId, place, JSON.stringify(receipt));
    database.run(
      'DELETE FROM receipts WHERE simulation = ? AND place < ?',
      simulation,
      latestPlace + 1 - KEPT.requestIds,
    );
  }
}
