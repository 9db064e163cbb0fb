// What the coordinator keeps, and asks of a store. All of it is plain data.
import type { JournalEntry } from '../../../core/engine/replay.js';
import type { StoredSnapshot } from '../../../core/engine/snapshot/format.js';
import type { InterlockState } from '../../interlock/master-interlock.js';
import type { CollisionSpan } from '../../../core/model/collision-log.js';
import type { TokenInfo } from '../../common/caller-identity.js';
import type { Collision, StopRecord } from '../../../core/model/state-types.js';
import type { Instant } from '../../../core/basics/time.js';

export interface NumberedEntry extends JournalEntry {
  /** Rises along one simulation's journal. */
  serial: number;
}

/** The whole state at the journal's mark of that serial. */
export interface Checkpoint {
  serial: number;
  /** With the serial, which a later lineage may use again, it names the checkpoint. */
  lineage: number;
  physicsVersion: number;
  snapshot: StoredSnapshot;
}

/** A checkpoint that has been fetched, and is unpacked only if it is needed. */
export interface PackedCheckpoint {
  serial: number;
  at: Instant;
  read: () => Checkpoint;
}

export interface SavedInfo {
  name: string;
  time: number;
  stateHash: string;
  timestamp: number;
  physicsVersion: number;
}

/** A user's named checkpoint, which stands alone. */
export interface Saved {
  info: SavedInfo;
  checkpoint: Checkpoint;
  collisions: Collision[];
}

export interface Receipt {
  requestId: string;
  method: string;
  result: unknown;
}

/** Of an abandoned timeline: how many collisions it had, and how many of them the next one shares. */
export interface Parting {
  collisionCount: number;
  sharedCount: number;
}

/** What a simulation holds besides its run. */
export interface Head {
  timeline: number;
  /** Of the latest timelines, oldest first. */
  partings: Parting[];
  /** Rises when the past is changed: as the timeline does, but not at a recovery. */
  lineage: number;
  interlock: InterlockState;
  /** The request id of the advance that met the contact which a stop-and-reset is showing. */
  returnOwedTo?: string;
  stopCount: number;
}

/** Written whole or not at all, in the order of its fields. */
export interface Batch {
  /** Drops the entries and checkpoints above the serial, and the collisions above the count. */
  cut?: { serial: number; collisionCount: number };
  entries?: NumberedEntry[];
  checkpoint?: Checkpoint;
  /** Those since the checkpoint before. */
  collisions?: CollisionSpan[];
  head?: Head;
  receipts?: Receipt[];
  /** By their place among all the simulation's stops. */
  stops?: [place: number, record: StopRecord][];
  save?: Saved;
  deleteSaved?: string;
}

export interface Deletion {
  /** Written with it, and kept by the default simulation. */
  receipt?: Receipt;
  /** Those that are whole, for a simulation that is to begin anew. */
  keepsTokens?: boolean;
}

/** A token without its secret. A simulation's tokens are deleted with it. */
export interface StoredToken {
  sha256: string;
  info: TokenInfo;
}

/** What a master needs to know of a store as it starts. */
export interface Catalog {
  epoch: number;
  /** `damage` is what was found wrong on opening. `latestBytes` is what taking it up will read. */
  simulations: { name: string; damage?: string; latestBytes: number }[];
  tokens: StoredToken[];
}

type Eventually<Value> = Value | Promise<Value>;

/** The main thread's use of a store, which it never waits for. Failures are PendulumErrors. */
export interface StoreAdmin {
  catalog(): Eventually<Catalog>;
  saveEpoch(epoch: number): Eventually<void>;
  /** Why changes may be refused, as of the last refusal or `checkRoom`. */
  problem(): Eventually<string | undefined>;
  /** The same, after a look at the disk. */
  checkRoom(): Eventually<string | undefined>;
  /** Removes all that the simulation has, on a full disk too. */
  delete(simulation: string, deletion?: Deletion): Eventually<void>;
  methodOfReceipt(simulation: string, requestId: string): Eventually<string | undefined>;
  addToken(info: TokenInfo): Eventually<{ token: string; sha256: string }>;
  revokeToken(simulation: string, name: string): Eventually<void>;
  /** Its pieces are one file that holds the whole store as it is when the first is asked for. */
  beginBackup(): Eventually<number>;
  nextBackupPiece(backupId: number): Eventually<Uint8Array | undefined>;
  endBackup(backupId: number): Eventually<void>;
}

/** A commit that is on its way to the disk. */
export interface PendingCommit {
  isOver(): boolean;
  /** Waits for it, and throws if it failed. */
  finish(): void;
}

/** A worker's use of it: synchronous, so that nothing can come between a change and its being written. */
export interface Store {
  has(simulation: string): boolean;
  /** It is doing something for another thread that may take long. */
  isBusy(): boolean;
  commit(simulation: string, batch: Batch): void;
  /** The same without waiting, where the store has a thread of its own. Finish it before that simulation's next. */
  readonly beginCommit?: (simulation: string, batch: Batch) => PendingCommit;
  delete(simulation: string, deletion?: Deletion): void;

  head(simulation: string): Head;
  /** The latest at or before the instant. */
  checkpointBy(simulation: string, at: Instant): Checkpoint | undefined;
  /** Those after the serial, in order, as far as the first that is later than the instant. */
  checkpointsAfter(simulation: string, serial: number, upTo: Instant): PackedCheckpoint[];
  oldestCheckpoint(simulation: string): Checkpoint;
  hasCheckpoint(simulation: string, checkpoint: Checkpoint): boolean;
  /** The time of the oldest checkpoint. */
  retainedFrom(simulation: string): Instant;
  entriesAfter(simulation: string, serial: number, upTo: Instant): NumberedEntry[];
  /** The size of the entries that a replay of that span reads. */
  journalBytes(simulation: string, from: Instant, to: Instant): number;
  /** The place from which it has every collision up to that count. */
  firstCollisionPlace(simulation: string, count: number): number;
  /** The one at that place, and those that are stored with it. */
  collisionsAround(simulation: string, place: number): CollisionSpan;
  receipts(simulation: string): Receipt[];
  stops(simulation: string): StopRecord[];
  savedInfos(simulation: string): SavedInfo[];
  /** 0 if there is none of that name. */
  savedBytes(simulation: string, name: string): number;
  saved(simulation: string, name: string): Saved | undefined;
}
