// The SQL for simulations' rows. All that goes in or out is plain data, so it may be called from another thread.
import type { Batch, Deletion } from '../coordinator/history/store-interface.js';
import { bufferOf } from '../common/buffer-views.js';
import { KEPT } from '../../core/basics/limits.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import type { Instant } from '../../core/basics/time.js';
import type { Value } from './sqlite/connection.js';
import type { Database } from './sqlite/database.js';
import { Deletions } from './sqlite/batched-deletes.js';
import { addRow, COLUMNS, putRow, wholeRows, type Table } from './sqlite/row-checksums.js';

/** Of each simulation's checkpoints and journal. The latest two checkpoints stay, whatever their size. */
export interface Retention {
  checkpoints: number;
  bytes: number;
}

const RETENTION: Retention = { checkpoints: 1_000, bytes: 64 * 2 ** 20 };

interface CollisionsRow {
  first: number;
  last: number;
  obstacles: string;
  gzip: Uint8Array;
}

/** A batch, encoded. */
export interface RowBatch extends Pick<Batch, 'cut' | 'deleteSaved'> {
  /** How far the simulation has got. */
  seconds?: number;
  entries: { serial: number; tick: number; json: string }[];
  checkpoint?: { serial: number; lineage: number; at: Instant; gzip: Uint8Array };
  collisions: CollisionsRow[];
  head?: string;
  receipts: { requestId: string; json: string }[];
  stops: { place: number; json: string }[];
  save?: { name: string; json: string; gzip: Uint8Array };
}

/** As JSON, since SQLite's text would end at a NUL. */
const keyOf = (requestId: string): string => JSON.stringify(requestId);

export class SimulationRows {
  private readonly deletions: Deletions;

  constructor(
    private readonly database: Database,
    private readonly retention = RETENTION,
  ) {
    this.deletions = new Deletions(database);
  }

  has(simulation: string): boolean {
    return this.database.rows('SELECT 1 FROM heads WHERE simulation = ?', simulation).length > 0;
  }

  commit(simulation: string, batch: RowBatch): void {
    const { database } = this;
    this.deletions.finish(simulation);
    const commit = (): void =>
      database.commit({ name: simulation, seconds: batch.seconds }, () => this.write(simulation, batch));
    if (batch.deleteSaved === undefined || batch.checkpoint) commit();
    else database.makingRoom(commit);
  }

  delete(simulation: string, { receipt, keepsTokens = false }: Deletion = {}): void {
    this.deletions.delete(simulation, keepsTokens, () => {
      if (receipt) this.putReceipt(DEFAULT_SIMULATION, receipt.requestId, JSON.stringify(receipt));
    });
  }

  texts(table: 'heads' | 'receipts' | 'stops', simulation: string): string[] {
    return this.column(table, 'json', table === 'heads' ? '' : 'ORDER BY place', simulation).map(String);
  }

  /** One or none, here and below. */
  receipt(simulation: string, requestId: string): string[] {
    return this.column('receipts', 'json', 'AND request_id = ?', simulation, keyOf(requestId)).map(String);
  }

  checkpointBy(simulation: string, { tick, thirds }: Instant): Uint8Array[] {
    const clause = 'AND (tick, thirds) <= (?, ?) ORDER BY serial DESC LIMIT 1';
    return this.column('checkpoints', 'gzip', clause, simulation, tick, thirds);
  }

  checkpointsAfter(
    simulation: string,
    afterSerial: number,
    upTo: Instant,
  ): { serial: number; at: Instant; gzip: Uint8Array }[] {
    const clause = `WHERE simulation = ?1 AND serial > ?2 AND serial <= coalesce(
      (SELECT min(serial) FROM checkpoints WHERE simulation = ?1 AND (tick, thirds) > (?3, ?4)), serial) ORDER BY serial`;
    return wholeRows<[Buffer, number, number, number, number, number, Buffer]>(
      this.database,
      'checkpoints',
      clause,
      simulation,
      afterSerial,
      upTo.tick,
      upTo.thirds,
    ).map(([, serial, , tick, thirds, , gzip]) => ({ serial, at: { tick, thirds }, gzip }));
  }

  oldestCheckpoint(simulation: string): Uint8Array[] {
    return this.column('checkpoints', 'gzip', 'ORDER BY serial LIMIT 1', simulation);
  }

  saved(simulation: string, name: string): Uint8Array[] {
    return this.column('saved', 'gzip', 'AND name = ?', simulation, name);
  }

  savedBytes(simulation: string, name: string): number {
    return this.database.numberOf(
      'SELECT total(length(gzip)) FROM saved WHERE simulation = ? AND name = ?',
      simulation,
      name,
    );
  }

  savedInfos(simulation: string): string[] {
    // Checking the sums would read every snapshot. That is done on opening, and when one is used.
    const sql = 'SELECT CAST(json AS BLOB) FROM saved WHERE simulation = ? ORDER BY rowid';
    return this.database.rows<[Buffer]>(sql, simulation).flat().map(String);
  }

  hasCheckpoint(simulation: string, serial: number, lineage: number): boolean {
    const sql = 'SELECT 1 FROM checkpoints WHERE simulation = ? AND serial = ? AND lineage = ?';
    return this.database.rows(sql, simulation, serial, lineage).length > 0;
  }

  retainedFrom(simulation: string): Instant {
    const sql = 'SELECT tick, thirds FROM checkpoints WHERE simulation = ? ORDER BY serial LIMIT 1';
    const [[tick, thirds]] = this.database.rows<[number, number]>(sql, simulation);
    return { tick, thirds };
  }

  journal(simulation: string, afterSerial: number, lastTick: number, mostCount: number): string[] {
    const clause = 'AND serial > ? AND tick <= ? ORDER BY serial LIMIT ?';
    return this.column('journal', 'json', clause, simulation, afterSerial, lastTick, mostCount).map(String);
  }

  journalBytes(simulation: string, from: Instant, lastTick: number): number {
    const sql = `SELECT total(length(json)) FROM journal WHERE simulation = ?1 AND tick <= ?4 AND serial >
      (SELECT max(serial) FROM checkpoints WHERE simulation = ?1 AND (tick, thirds) <= (?2, ?3))`;
    return this.database.numberOf(sql, simulation, from.tick, from.thirds, lastTick);
  }

  /** Of the latest checkpoint, and the journal since. */
  latestBytes(simulation: string): number {
    const sql = `SELECT total(length(gzip) + (SELECT total(length(json)) FROM journal WHERE simulation = ?1 AND serial > latest.serial))
      FROM (SELECT serial, gzip FROM checkpoints WHERE simulation = ?1 ORDER BY serial DESC LIMIT 1) AS latest`;
    return this.database.numberOf(sql, simulation);
  }

  firstCollisionPlace(simulation: string, count: number): number {
    const sql = 'SELECT first, last FROM collisions WHERE simulation = ? AND last <= ? ORDER BY last DESC';
    return this.database
      .rows<[number, number]>(sql, simulation, count)
      .reduce((place, [first, last]) => (last < place ? place : Math.min(place, first - 1)), count);
  }

  /** One or none. */
  collisionsAround(simulation: string, place: number): CollisionsRow[] {
    return wholeRows<[Buffer, number, number, Buffer, Buffer]>(
      this.database,
      'collisions',
      'WHERE simulation = ? AND last > ? AND first <= ? ORDER BY last LIMIT 1',
      simulation,
      place,
      place + 1,
    ).map(([, last, first, obstacles, gzip]) => ({ first, last, obstacles: obstacles.toString(), gzip }));
  }

  /** Of a simulation's rows. The first key is the simulation. */
  private column(table: Table, column: 'json' | 'gzip', clause: string, ...keys: Value[]): Buffer[] {
    const index = COLUMNS[table].indexOf(column);
    return wholeRows(this.database, table, `WHERE simulation = ? ${clause}`, ...keys).map(
      (row) => row[index] as Buffer,
    );
  }

  private write(simulation: string, batch: RowBatch): void {
    const { cut, entries, checkpoint, collisions, head, receipts, stops, save, deleteSaved } = batch;
    const { database } = this;
    if (cut) {
      database.run('DELETE FROM journal WHERE simulation = ? AND serial > ?', simulation, cut.serial);
      database.run('DELETE FROM checkpoints WHERE simulation = ? AND serial > ?', simulation, cut.serial);
      database.run('DELETE FROM collisions WHERE simulation = ? AND last > ?', simulation, cut.collisionCount);
    }
    for (const { serial, tick, json } of entries) addRow(database, 'journal', simulation, serial, tick, json);
    if (checkpoint) this.addCheckpoint(simulation, checkpoint);
    for (const row of collisions) this.addCollisions(simulation, row);
    if (head) putRow(database, 'heads', simulation, head);
    for (const { requestId, json } of receipts) this.putReceipt(simulation, requestId, json);
    for (const { place, json } of stops) {
      putRow(database, 'stops', simulation, place, json);
      database.run('DELETE FROM stops WHERE simulation = ? AND place <= ?', simulation, place - KEPT.stops);
    }
    if (save) addRow(database, 'saved', simulation, save.name, save.json, bufferOf(save.gzip));
    if (deleteSaved !== undefined)
      database.run('DELETE FROM saved WHERE simulation = ? AND name = ?', simulation, deleteSaved);
  }

  private addCheckpoint(simulation: string, checkpoint: NonNullable<RowBatch['checkpoint']>): void {
    const { database, retention } = this;
    const { serial, lineage, at } = checkpoint;
    const earlier = database.rows<[number, number]>(
      'SELECT serial, bytes FROM checkpoints WHERE simulation = ? ORDER BY serial DESC',
      simulation,
    );
    const journalSql = 'SELECT total(length(json)) FROM journal WHERE simulation = ? AND serial > ?';
    const [[journalBytes]] = database.rows<[number]>(journalSql, simulation, earlier.at(0)?.[0] ?? -1);
    const gzip = bufferOf(checkpoint.gzip);
    let totalBytes = gzip.length + journalBytes;
    addRow(database, 'checkpoints', simulation, serial, lineage, at.tick, at.thirds, totalBytes, gzip);

    const kept = earlier.filter(
      ([, bytes], index) =>
        ((totalBytes += bytes) <= retention.bytes && index + 2 <= retention.checkpoints) || index === 0,
    );
    const oldestSerial = kept.at(-1)?.[0] ?? serial;
    database.run('DELETE FROM checkpoints WHERE simulation = ? AND serial < ?', simulation, oldestSerial);
    database.run('DELETE FROM journal WHERE simulation = ? AND serial < ?', simulation, oldestSerial);
  }

  private addCollisions(simulation: string, { first, last, obstacles, gzip }: CollisionsRow): void {
    putRow(this.database, 'collisions', simulation, last, first, obstacles, bufferOf(gzip));
    this.database.run('DELETE FROM collisions WHERE simulation = ? AND last <= ?', simulation, last - KEPT.collisions);
  }

  private putReceipt(simulation: string, requestId: string, json: string): void {
    const { database } = this;
    const [[latestPlace]] = database.rows<[number]>(
      'SELECT coalesce(max(place), 0) FROM receipts WHERE simulation = ?',
      simulation,
    );
    const key = keyOf(requestId);
    const sql = 'SELECT place FROM receipts WHERE simulation = ? AND request_id = ?';
    const place = database.rows<[number]>(sql, simulation, key).at(0)?.[0] ?? latestPlace + 1;
    putRow(database, 'receipts', simulation, key, place, json);
    database.run(
      'DELETE FROM receipts WHERE simulation = ? AND place < ?',
      simulation,
      latestPlace + 1 - KEPT.requestIds,
    );
  }
}
