// Hands one simulation's batches to the store, in order.
//
// A call's change is waited for. What has only happened, as in a run in real time, was acknowledged to nobody, so its
// commit may run behind while the simulation goes on. At most one does, and it is finished before the next commit or
// any read of the past. If it fails, what it held is handed back, to go with the next, and that one is waited for.
import type { Batch, NumberedEntry, PendingCommit, Store } from './store-interface.js';

/** What is still to be written if a commit fails. */
export interface Unconfirmed {
  entries: NumberedEntry[];
  storedCollisionCount: number;
}

interface Behind {
  commit: PendingCommit;
  unconfirmed: Unconfirmed;
  hasCheckpoint: boolean;
}

export class Committer {
  private behind: Behind | undefined;
  /** The next commit then waits, so that its caller hears what is wrong. */
  private hasFailedBehind = false;

  constructor(
    private readonly name: string,
    private readonly store: Store,
  ) {}

  get isBehind(): boolean {
    return this.behind !== undefined;
  }

  get isCheckpointBehind(): boolean {
    return this.behind?.hasCheckpoint === true;
  }

  /** Whether `finish` has a commit to finish, and would not wait. */
  isReadyToFinish(): boolean {
    return this.behind?.commit.isOver() === true;
  }

  /** With `unconfirmed` it may run behind, unless it holds more than what has happened. */
  commit(batch: Batch, unconfirmed?: Unconfirmed): void {
    const { store, name } = this;
    const isAwaited =
      (batch.head ?? batch.receipts?.at(0) ?? batch.deleteSaved ?? batch.save ?? batch.cut) !== undefined;
    if (unconfirmed && batch.entries && !isAwaited && !this.hasFailedBehind && store.beginCommit)
      this.behind = {
        commit: store.beginCommit(name, batch),
        unconfirmed,
        hasCheckpoint: batch.checkpoint !== undefined,
      };
    else if (isAwaited || batch.entries) store.commit(name, batch);
    this.hasFailedBehind = false;
  }

  /** Waits for the commit that runs behind, if one does. Returns what it held if it failed. */
  finish(): Unconfirmed | undefined {
    const { behind } = this;
    this.behind = undefined;
    try {
      behind?.commit.finish();
      return undefined;
    } catch {
      this.hasFailedBehind = true;
      return behind?.unconfirmed;
    }
  }
}
