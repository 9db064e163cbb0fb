// What a store in memory holds of one simulation. Records are kept as JSON, so that nobody shares an object with it.
import { KEPT } from '../../core/basics/limits.js';
import type { Instant } from '../../core/basics/time.js';
import { type CollisionSpan, partOfSpan } from '../../core/model/collision-log.js';
import type { Batch, Receipt } from '../coordinator/history/store-interface.js';

/** Of the checkpoints and the journal. The latest two checkpoints stay, whatever their size. */
export interface Retention {
  checkpoints: number;
  bytes: number;
}

interface Placed {
  serial: number;
  at: Instant;
  json: string;
}

export const bytesOf = (records: readonly Placed[]): number => records.reduce((sum, { json }) => sum + json.length, 0);

function dropOldest(records: Map<unknown, unknown>, mostCount: number): void {
  for (const key of records.keys()) {
    if (records.size <= mostCount) return;
    records.delete(key);
  }
}

export class SimulationRecords {
  head = '';
  /** Each list is oldest first. */
  journal: Placed[] = [];
  checkpoints: (Placed & { lineage: number; bytes: number })[] = [];
  collisions: CollisionSpan[] = [];
  readonly receipts = new Map<string, string>();
  readonly stops = new Map<number, string>();
  readonly saved = new Map<string, { info: string; json: string }>();

  constructor(private readonly retention: Retention) {}

  write({ cut, entries = [], checkpoint, collisions = [], head, receipts = [], stops = [], save, deleteSaved }: Batch) {
    if (cut) {
      this.journal = this.journal.filter(({ serial }) => serial <= cut.serial);
      this.checkpoints = this.checkpoints.filter(({ serial }) => serial <= cut.serial);
      this.collisions = this.collisions.filter(({ lastNumber }) => lastNumber <= cut.collisionCount);
    }
    for (const entry of entries)
      this.journal.push({ serial: entry.serial, at: { ...entry.at }, json: JSON.stringify(entry) });
    if (checkpoint) this.addCheckpoint(checkpoint);
    for (const span of collisions) this.addCollisions(span);
    if (head) this.head = JSON.stringify(head);
    for (const receipt of receipts) this.addReceipt(receipt);
    for (const [place, record] of stops) this.stops.set(place, JSON.stringify(record));
    dropOldest(this.stops, KEPT.stops);
    if (save) this.saved.set(save.info.name, { info: JSON.stringify(save.info), json: JSON.stringify(save) });
    if (deleteSaved !== undefined) this.saved.delete(deleteSaved);
  }

  addReceipt(receipt: Receipt): void {
    dropOldest(this.receipts.set(receipt.requestId, JSON.stringify(receipt)), KEPT.requestIds);
  }

  journalAfter(afterSerial = -1): Placed[] {
    return this.journal.slice(this.journal.findLastIndex(({ serial }) => serial <= afterSerial) + 1);
  }

  private addCheckpoint(checkpoint: NonNullable<Batch['checkpoint']>): void {
    const { checkpoints, retention } = this;
    const { serial, lineage, snapshot } = checkpoint;
    const json = JSON.stringify(checkpoint);
    const bytes = json.length + bytesOf(this.journalAfter(checkpoints.at(-1)?.serial));
    checkpoints.push({ serial, lineage, at: { ...snapshot.world.now }, json, bytes });
    let totalBytes = checkpoints.reduce((sum, each) => sum + each.bytes, 0);
    while (checkpoints.length > 2 && (totalBytes > retention.bytes || checkpoints.length > retention.checkpoints))
      totalBytes -= checkpoints.splice(0, 1)[0].bytes;
    this.journal = this.journalAfter(checkpoints[0].serial - 1);
  }

  private addCollisions(span: CollisionSpan): void {
    if (span.lastNumber < span.firstNumber) return;
    const kept = this.collisions.filter(
      ({ lastNumber }) => lastNumber !== span.lastNumber && lastNumber > span.lastNumber - KEPT.collisions,
    );
    const copy = partOfSpan(span, span.firstNumber - 1, span.lastNumber);
    this.collisions = [...kept, copy].sort((p, q) => p.lastNumber - q.lastNumber);
  }
}
