import { LIMITS } from '../../../core/basics/limits.js';
import { refusal } from '../../../core/basics/errors.js';
import { Connection } from './connection.js';
import { migrate } from './schema.js';
import { IN_MEMORY, PAGE_BYTES } from '../store-files.js';
import type { Change } from './commit-witness.js';

export { IN_MEMORY };

/** A store's tables at the newest format version, in a file or in memory. */
export interface Database extends Connection {
  /** What was found wrong on opening, by simulation. */
  readonly damage: Map<string, string>;
  /** A transaction that is durable, and whose loss would be noticed. */
  commit(change: Change, work: () => void): void;
  /** For commits that take something away, and so must succeed on a full disk too. */
  makingRoom(work: () => void): void;
  /** Gives the pages that are no longer used back to the disk. */
  shrink(): void;
  problem(): string | undefined;
  checkRoom(): void;
  backup(): Iterable<Uint8Array, undefined>;
}

export class MemoryDatabase extends Connection implements Database {
  readonly damage = new Map<string, string>();

  constructor() {
    super(IN_MEMORY);
    this.exec(`PRAGMA max_page_count = ${LIMITS.scratchStoreBytes / PAGE_BYTES}`);
    this.transaction(() => migrate(this, 0));
  }

  commit(_change: Change, work: () => void): void {
    this.transaction(work);
  }

  makingRoom(work: () => void): void {
    work();
  }

  shrink(): void {
    // Free pages are used again.
  }

  problem(): undefined {
    return undefined;
  }

  checkRoom(): void {
    // Memory has no disk.
  }

  backup(): never {
    throw refusal('this master keeps its store in memory, so there is nothing to back up');
  }
}
