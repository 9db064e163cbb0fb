// Turns what a simulation keeps into the texts and bytes of rows, and back. That is most of the work of storing, so it is
// done on the simulation's own thread, and only the SQL is left to the one that all share.
import { gunzipSync, gzipSync } from 'node:zlib';
import type {
  Batch,
  Checkpoint,
  Deletion,
  Head,
  NumberedEntry,
  PackedCheckpoint,
  PendingCommit,
  Receipt,
  Saved,
  SavedInfo,
  Store,
} from '../coordinator/history/store-interface.js';
import { COMMAND_VERSION, upgradedEntry } from '../../core/engine/upgrade-stored-commands.js';
import { partOfSpan, type CollisionSpan } from '../../core/model/collision-log.js';
import { messageOf } from '../../core/basics/errors.js';
import type { StopRecord } from '../../core/model/state-types.js';
import { compareInstants, secondsOf, type Instant } from '../../core/basics/time.js';
import type { RowBatch, SimulationRows } from './simulation-sql.js';
import { damagedStore } from './store-files.js';

/** So that a long journal keeps nobody else from the store for long. */
const JOURNAL_ROWS_AT_ONCE = 2_000;
/** A reader of one is given its whole row. */
const COLLISIONS_IN_A_ROW = 2_000;

const packed = (value: object): Buffer => gzipSync(JSON.stringify(value), { level: 1 });
/** SQLite is given no Infinity. */
const finite = (tick: number): number => Math.min(tick, Number.MAX_SAFE_INTEGER);

type StoredEntry = NumberedEntry & { commandVersion?: number };

const textOfEntry = (entry: NumberedEntry): string =>
  JSON.stringify(entry.command ? { ...entry, commandVersion: COMMAND_VERSION } : entry);

function collisionRowsOf(span: CollisionSpan): RowBatch['collisions'] {
  const rows: RowBatch['collisions'] = [];
  for (let place = span.firstNumber - 1; place < span.lastNumber; place += COLLISIONS_IN_A_ROW) {
    const {
      firstNumber: first,
      lastNumber: last,
      obstacles,
      doubles,
    } = partOfSpan(span, place, place + COLLISIONS_IN_A_ROW);
    // Doubles hardly compress, so gzip serves only for its checksum.
    rows.push({ first, last, obstacles: JSON.stringify(obstacles), gzip: gzipSync(doubles, { level: 0 }) });
  }
  return rows;
}

function rowsOf({
  entries = [],
  checkpoint,
  collisions = [],
  head,
  receipts = [],
  stops = [],
  save,
  ...rest
}: Batch): RowBatch {
  const last = entries.at(-1);
  return Object.assign(rest, {
    seconds: last && secondsOf(last.at),
    entries: entries.map((entry) => ({ serial: entry.serial, tick: entry.at.tick, json: textOfEntry(entry) })),
    checkpoint: checkpoint && {
      serial: checkpoint.serial,
      lineage: checkpoint.lineage,
      at: checkpoint.snapshot.world.now,
      gzip: packed(checkpoint),
    },
    collisions: collisions.flatMap(collisionRowsOf),
    head: head && JSON.stringify(head),
    receipts: receipts.map((receipt) => ({ requestId: receipt.requestId, json: JSON.stringify(receipt) })),
    stops: stops.map(([place, record]) => ({ place, json: JSON.stringify(record) })),
    save: save && { name: save.info.name, json: JSON.stringify(save.info), gzip: packed(save) },
  });
}

export class EncodedStore implements Store {
  readonly beginCommit: Store['beginCommit'];

  constructor(
    private readonly rows: SimulationRows,
    /** For messages. */
    private readonly path: string,
    readonly isBusy: () => boolean = () => false,
    beginRowCommit?: (simulation: string, batch: RowBatch) => PendingCommit,
  ) {
    this.beginCommit = beginRowCommit && ((simulation, batch) => beginRowCommit(simulation, rowsOf(batch)));
  }

  has(simulation: string): boolean {
    return this.rows.has(simulation);
  }

  commit(simulation: string, batch: Batch): void {
    this.rows.commit(simulation, rowsOf(batch));
  }

  delete(simulation: string, deletion?: Deletion): void {
    this.rows.delete(simulation, deletion);
  }

  head(simulation: string): Head {
    return this.parsed<Head>(this.rows.texts('heads', simulation))[0];
  }

  checkpointBy(simulation: string, { tick, thirds }: Instant): Checkpoint | undefined {
    return this.parsed<Checkpoint>(this.rows.checkpointBy(simulation, { tick: finite(tick), thirds })).at(0);
  }

  checkpointsAfter(simulation: string, afterSerial: number, { tick, thirds }: Instant): PackedCheckpoint[] {
    return this.rows
      .checkpointsAfter(simulation, afterSerial, { tick: finite(tick), thirds })
      .map(({ serial, at, gzip }) => ({ serial, at, read: () => this.parsed<Checkpoint>([gzip])[0] }));
  }

  oldestCheckpoint(simulation: string): Checkpoint {
    return this.parsed<Checkpoint>(this.rows.oldestCheckpoint(simulation))[0];
  }

  hasCheckpoint(simulation: string, { serial, lineage }: Checkpoint): boolean {
    return this.rows.hasCheckpoint(simulation, serial, lineage);
  }

  retainedFrom(simulation: string): Instant {
    return this.rows.retainedFrom(simulation);
  }

  entriesAfter(simulation: string, serial: number, upTo: Instant): NumberedEntry[] {
    const pages: StoredEntry[][] = [];
    do {
      const afterSerial = pages.at(-1)?.at(-1)?.serial ?? serial;
      pages.push(this.parsed(this.rows.journal(simulation, afterSerial, finite(upTo.tick), JOURNAL_ROWS_AT_ONCE)));
    } while (pages.at(-1)?.length === JOURNAL_ROWS_AT_ONCE);
    return pages
      .flat()
      .filter(({ at }) => compareInstants(at, upTo) <= 0)
      .map(({ commandVersion, ...entry }) => upgradedEntry(entry, commandVersion));
  }

  journalBytes(simulation: string, from: Instant, to: Instant): number {
    return this.rows.journalBytes(simulation, from, finite(to.tick));
  }

  firstCollisionPlace(simulation: string, count: number): number {
    return this.rows.firstCollisionPlace(simulation, count);
  }

  collisionsAround(simulation: string, place: number): CollisionSpan {
    const row = this.rows.collisionsAround(simulation, place).at(0);
    if (!row) throw damagedStore(this.path, `it lacks collision ${place + 1} of simulation "${simulation}"`);
    return this.decoded(() => ({
      firstNumber: row.first,
      lastNumber: row.last,
      doubles: new Float64Array(new Uint8Array(gunzipSync(row.gzip)).buffer),
      obstacles: JSON.parse(row.obstacles) as CollisionSpan['obstacles'],
    }));
  }

  receipts(simulation: string): Receipt[] {
    return this.parsed(this.rows.texts('receipts', simulation));
  }

  stops(simulation: string): StopRecord[] {
    return this.parsed(this.rows.texts('stops', simulation));
  }

  savedInfos(simulation: string): SavedInfo[] {
    return this.parsed(this.rows.savedInfos(simulation));
  }

  savedBytes(simulation: string, name: string): number {
    return this.rows.savedBytes(simulation, name);
  }

  saved(simulation: string, name: string): Saved | undefined {
    return this.parsed<Saved>(this.rows.saved(simulation, name)).at(0);
  }

  /** JSON as text, or gzipped. */
  private parsed<Stored>(values: readonly (string | Uint8Array)[]): Stored[] {
    return this.decoded(() =>
      values.map((value) => JSON.parse(typeof value === 'string' ? value : gunzipSync(value).toString()) as Stored),
    );
  }

  private decoded<Stored>(decode: () => Stored): Stored {
    try {
      return decode();
    } catch (error) {
      throw damagedStore(this.path, messageOf(error));
    }
  }
}
