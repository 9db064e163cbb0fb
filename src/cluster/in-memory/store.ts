// A store for where there is no SQLite, as in a browser. It keeps a bounded history, and nothing outlasts it.
import { PendulumError } from '../../core/basics/errors.js';
import { compareInstants, type Instant } from '../../core/basics/time.js';
import { type CollisionSpan, partOfSpan } from '../../core/model/collision-log.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import type { StopRecord } from '../../core/model/state-types.js';
import type {
  Batch,
  Catalog,
  Checkpoint,
  Deletion,
  Head,
  NumberedEntry,
  PackedCheckpoint,
  Receipt,
  Saved,
  SavedInfo,
  Store,
  StoreAdmin,
} from '../coordinator/history/store-interface.js';
import { bytesOf, type Retention, SimulationRecords } from './simulation-records.js';

/** What a phone can spare. */
const RETENTION: Retention = { checkpoints: 1_000, bytes: 32 * 2 ** 20 };

const lacking = (what: string) => (): never => {
  throw new PendulumError('FAILED_PRECONDITION', `a store in memory has no ${what}`);
};

export class MemoryStore implements Store, StoreAdmin {
  private readonly simulations = new Map<string, SimulationRecords>();
  private epoch = 0;

  constructor(private readonly retention = RETENTION) {}

  readonly isBusy = () => false;
  readonly problem = () => undefined;
  readonly checkRoom = () => undefined;
  readonly addToken = lacking('tokens');
  readonly revokeToken = lacking('tokens');
  readonly beginBackup = lacking('backups');
  readonly nextBackupPiece = lacking('backups');
  readonly endBackup = lacking('backups');

  catalog(): Catalog {
    const simulations = [...this.simulations].map(([name, records]) => {
      const latest = records.checkpoints.slice(-1);
      return { name, latestBytes: bytesOf(latest) + bytesOf(records.journalAfter(latest.at(0)?.serial)) };
    });
    return { epoch: this.epoch, simulations, tokens: [] };
  }

  saveEpoch(epoch: number): void {
    this.epoch = epoch;
  }

  has(simulation: string): boolean {
    return this.simulations.has(simulation);
  }

  commit(simulation: string, batch: Batch): void {
    const records = this.of(simulation);
    records.write(batch);
    this.simulations.set(simulation, records);
  }

  delete(simulation: string, { receipt }: Deletion = {}): void {
    this.simulations.delete(simulation);
    if (receipt) this.of(DEFAULT_SIMULATION).addReceipt(receipt);
  }

  head(simulation: string): Head {
    return JSON.parse(this.of(simulation).head) as Head;
  }

  checkpointBy(simulation: string, at: Instant): Checkpoint | undefined {
    const found = this.placedBy(simulation, at);
    return found && (JSON.parse(found.json) as Checkpoint);
  }

  checkpointsAfter(simulation: string, afterSerial: number, upTo: Instant): PackedCheckpoint[] {
    const { checkpoints } = this.of(simulation);
    const lastSerial = checkpoints.find(({ at }) => compareInstants(at, upTo) > 0)?.serial ?? Infinity;
    return checkpoints
      .filter(({ serial }) => serial > afterSerial && serial <= lastSerial)
      .map(({ serial, at, json }) => ({ serial, at, read: () => JSON.parse(json) as Checkpoint }));
  }

  oldestCheckpoint(simulation: string): Checkpoint {
    return JSON.parse(this.of(simulation).checkpoints[0].json) as Checkpoint;
  }

  hasCheckpoint(simulation: string, { serial, lineage }: Checkpoint): boolean {
    return this.of(simulation).checkpoints.some((kept) => kept.serial === serial && kept.lineage === lineage);
  }

  retainedFrom(simulation: string): Instant {
    return this.of(simulation).checkpoints[0].at;
  }

  entriesAfter(simulation: string, serial: number, upTo: Instant): NumberedEntry[] {
    return this.of(simulation)
      .journalAfter(serial)
      .filter(({ at }) => compareInstants(at, upTo) <= 0)
      .map(({ json }) => JSON.parse(json) as NumberedEntry);
  }

  journalBytes(simulation: string, from: Instant, to: Instant): number {
    const entries = this.of(simulation).journalAfter(this.placedBy(simulation, from)?.serial ?? Infinity);
    return bytesOf(entries.filter(({ at }) => at.tick <= to.tick));
  }

  firstCollisionPlace(simulation: string, count: number): number {
    return this.of(simulation)
      .collisions.filter(({ lastNumber }) => lastNumber <= count)
      .reduceRight((place, span) => (span.lastNumber < place ? place : Math.min(place, span.firstNumber - 1)), count);
  }

  collisionsAround(simulation: string, place: number): CollisionSpan {
    const span = this.of(simulation).collisions.find(
      (each) => each.firstNumber <= place + 1 && place < each.lastNumber,
    );
    if (!span) throw new PendulumError('DATA_LOSS', `the store lacks collision ${place + 1} of "${simulation}"`);
    return partOfSpan(span, span.firstNumber - 1, span.lastNumber);
  }

  receipts(simulation: string): Receipt[] {
    return [...this.of(simulation).receipts.values()].map((json) => JSON.parse(json) as Receipt);
  }

  methodOfReceipt(simulation: string, requestId: string): string | undefined {
    const json = this.of(simulation).receipts.get(requestId);
    return json && (JSON.parse(json) as Receipt).method;
  }

  stops(simulation: string): StopRecord[] {
    return [...this.of(simulation).stops.values()].map((json) => JSON.parse(json) as StopRecord);
  }

  savedInfos(simulation: string): SavedInfo[] {
    return [...this.of(simulation).saved.values()].map(({ info }) => JSON.parse(info) as SavedInfo);
  }

  savedBytes(simulation: string, name: string): number {
    return this.of(simulation).saved.get(name)?.json.length ?? 0;
  }

  saved(simulation: string, name: string): Saved | undefined {
    const found = this.of(simulation).saved.get(name);
    return found && (JSON.parse(found.json) as Saved);
  }

  private placedBy(simulation: string, instant: Instant) {
    return this.of(simulation).checkpoints.findLast(({ at }) => compareInstants(at, instant) <= 0);
  }

  private of(simulation: string): SimulationRecords {
    return this.simulations.get(simulation) ?? new SimulationRecords(this.retention);
  }
}
