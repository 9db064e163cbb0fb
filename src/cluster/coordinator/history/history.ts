// A simulation's past is its checkpoints, and a journal of the commands since, with marks that record the hash. The
// engine is pure, so any moment is a replay from the checkpoint before it.
//
// Nothing is therefore undone in place. A change is applied to the running simulation and noted as unwritten. Either a
// commit stores it, or a rollback forgets the note and computes the savepoint again. A rewind is the same, with a cut
// that the next commit makes in the journal. See timelines.ts for how pasts are told apart.
import { checkCommand } from '../../../core/engine/command-checks.js';
import { applyCommand, type Command } from '../../../core/engine/commands.js';
import { positionOf, type Position } from '../../../core/engine/replay.js';
import type { Simulation } from '../../../core/engine/simulation.js';
import type { News } from '../../../core/engine/reports/pending-news.js';
import { hashOf } from '../../../core/engine/report-world-state.js';
import { KEPT } from '../../../core/basics/limits.js';
import { Recent } from '../../../core/basics/containers/recent-items.js';
import type { StopRecord } from '../../../core/model/state-types.js';
import { compareInstants, TIME_ZERO } from '../../../core/basics/time.js';
import { PHYSICS_VERSION } from '../../../core/dynamics/physics-version.js';
import { Committer } from './batch-committer.js';
import type { PastCollisions } from './past-collisions.js';
import { Receipts } from './request-id-receipts.js';
import type { Batch, Checkpoint, Head, NumberedEntry, Receipt, SavedInfo, Store } from './store-interface.js';
import { momentOfLoading, Past, type Moment, type PlacedMoment } from './past-reader.js';
import { storedPresentOf } from './recover-present.js';
import type { Difference } from './replay-across-versions.js';
import { firstHead, raiseTimeline } from './timelines.js';

const CUT_ALL = { serial: -1, collisionCount: -1 };

/** What a commit is to do besides writing what has happened. */
export interface Extras extends Pick<Batch, 'deleteSaved'> {
  wantsCheckpoint?: boolean;
  saveAs?: SavedInfo;
}

/** The interlock and its stops are left out: what devices have been told cannot be rolled back. */
type RunHead = Omit<Head, 'interlock' | 'stopCount'>;

interface Savepoint {
  simulation: Simulation;
  at: Position;
  /** The list only grows, so its length then tells what it held. */
  unwritten: readonly NumberedEntry[];
  unwrittenCount: number;
  head: RunHead;
  /** A failed commit may have left some, which belong to what is kept. */
  unsavedReceipts: Receipt[];
}

/** A simulation and its past. Every change to it is applied here, and is either committed or rolled back. */
export class History {
  simulation: Simulation;
  collisions: PastCollisions;
  readonly stops = new Recent<StopRecord>(KEPT.stops);
  readonly receipts = new Receipts();
  retainedFrom = TIME_ZERO;
  /** For the next commit. */
  extras: Extras = {};

  private nextSerial = 0;
  private storedCollisionCount = 0;
  private storedStopCount = 0;
  private storedHeadText = '';
  private markedAt: Position | undefined;
  private cut: Batch['cut'];
  private unwritten: NumberedEntry[] = [];
  /** The latest checkpoint is another version's, so the next commit must begin a stretch of this one. */
  private isInOtherPhysics = false;
  private readonly committer: Committer;
  /** What `rollBack` returns to. */
  private savepoint: Savepoint;

  private constructor(
    readonly name: string,
    readonly store: Store,
    readonly head: Head,
    { simulation, collisions }: Moment,
  ) {
    this.simulation = simulation;
    this.collisions = collisions;
    this.committer = new Committer(name, store);
    this.savepoint = this.here();
  }

  /** Nothing is stored until the first commit. */
  static begin(name: string, store: Store, moment: Moment): History {
    const history = new History(name, store, firstHead(), moment);
    history.cut = CUT_ALL;
    return history;
  }

  /** As it was at the last commit; after a crash, on a new timeline. */
  static recover(name: string, store: Store, isAfterCrash = true): { history: History; difference?: Difference } {
    const { moment, isOfOtherPhysics } = storedPresentOf(store, name);
    const { place, difference } = moment;
    const history = new History(name, store, store.head(name), moment);
    history.nextSerial = place.serial + 1;
    history.isInOtherPhysics = isOfOtherPhysics;
    history.adopt(moment);
    history.readStops();
    if (isAfterCrash) history.raiseTimeline(difference ? place.storedCollisionCount : history.collisions.end);
    else history.markedAt = positionOf(moment.simulation);
    history.setSavepoint();
    return { history, difference };
  }

  get timeline(): number {
    return this.head.timeline;
  }

  get past(): Past {
    this.catchUp();
    return new Past(this.store, this.name, this.unwritten);
  }

  get unwrittenCount(): number {
    return this.unwritten.length;
  }

  /** Whether a commit that nobody waits for is still on its way. Never waits. */
  isWriting(): boolean {
    if (this.committer.isReadyToFinish()) this.catchUp();
    return this.committer.isBehind;
  }

  /** Waits for any such commit. If it failed, it is as if it had never been tried. */
  finishWriting(): void {
    const failed = this.committer.finish();
    if (!failed) return;
    const { savepoint } = this;
    const kept = [...failed.entries, ...savepoint.unwritten.slice(0, savepoint.unwrittenCount)];
    this.savepoint = { ...savepoint, unwritten: kept, unwrittenCount: kept.length };
    this.unwritten = [...failed.entries, ...this.unwritten];
    this.storedCollisionCount = failed.storedCollisionCount;
    this.markedAt = undefined;
  }

  /** Whether the run has changed since the last commit. */
  get isAhead(): boolean {
    return this.unwritten.length > 0 || !isSamePosition(positionOf(this.simulation), this.markedAt);
  }

  /** `loaded` is what a load would make, if that is at hand. */
  apply(command: Command, loaded?: Simulation): void {
    const before = this.simulation;
    checkCommand(before, command);
    // Noted first, so that a command that fails halfway is rolled back.
    this.unwritten.push({ serial: this.nextSerial++, at: positionOf(before), command });
    const simulation = loaded ?? applyCommand(before, command);
    if (simulation !== before) this.goBackTo(momentOfLoading(simulation));
  }

  takeNews(): News | undefined {
    const news = this.simulation.takeNews();
    if (news) for (const collision of news.collisions) this.collisions.push(collision);
    return news;
  }

  /** Abandons whatever came after the moment; or the whole past, if that does not lead to it. */
  goBackTo({ simulation, collisions, place }: Moment): void {
    this.catchUp();
    this.raiseTimeline(place ? collisions.end : 0);
    this.head.lineage++;
    this.simulation = simulation;
    this.collisions = collisions;
    if (!place) this.retainedFrom = simulation.now;
    this.cut = place ? { serial: place.serial, collisionCount: place.storedCollisionCount } : CUT_ALL;
    this.unwritten = this.unwritten.filter(({ serial }) => serial <= (place?.serial ?? -1));
  }

  setSavepoint(): void {
    this.savepoint = this.here();
  }

  /**
   * Makes everything so far durable, and the savepoint. Returns whether it took a checkpoint. With `mayRunBehind`, what
   * has only happened, and was acknowledged to nobody, is not waited for.
   */
  commit(mayRunBehind = false): boolean {
    this.catchUp();
    const { simulation, store, name, head, stops, cut } = this;
    const { wantsCheckpoint, saveAs, deleteSaved } = this.extras;
    const takesCheckpoint =
      wantsCheckpoint === true || this.isInOtherPhysics || saveAs !== undefined || cut !== undefined;
    const at = positionOf(simulation);
    const headText = JSON.stringify(head);
    const batch: Batch = { cut, deleteSaved, receipts: this.receipts.listUnsaved() };
    if (this.isAhead || takesCheckpoint) {
      batch.entries = [...this.unwritten, { serial: this.nextSerial, at, stateHash: hashOf(simulation.world) }];
    }
    if (takesCheckpoint) {
      const checkpoint: Checkpoint = {
        serial: this.nextSerial,
        lineage: head.lineage,
        physicsVersion: PHYSICS_VERSION,
        snapshot: simulation.snapshot(),
      };
      batch.checkpoint = checkpoint;
      batch.collisions = cut
        ? this.collisions.missingAfterCut(store, name, cut.collisionCount)
        : [...this.collisions.spans(this.storedCollisionCount)];
      batch.save = saveAs && { info: saveAs, checkpoint, collisions: [...this.collisions.between()] };
    }
    if (headText !== this.storedHeadText) {
      // The last one stored may have got more acks since.
      const from = Math.max(stops.start, this.storedStopCount - 1);
      batch.head = head;
      batch.stops = stops.slice(from).map((record, index) => [from + index, record]);
    }
    this.extras = {};
    const { unwritten: entries, storedCollisionCount } = this;
    this.committer.commit(
      batch,
      mayRunBehind && !this.isInOtherPhysics ? { entries, storedCollisionCount } : undefined,
    );

    this.nextSerial++;
    this.unwritten = [];
    this.cut = undefined;
    this.isInOtherPhysics = false;
    this.markedAt = at;
    this.storedHeadText = headText;
    this.storedStopCount = stops.end;
    this.receipts.markSaved();
    this.savepoint = this.here();
    if (!takesCheckpoint) return false;
    this.storedCollisionCount = this.collisions.end;
    if (!this.committer.isBehind) this.followCheckpoint();
    return true;
  }

  /** Undoes everything since the savepoint. */
  rollBack(): void {
    this.catchUp();
    const { simulation, at, unwritten, unwrittenCount, head, unsavedReceipts } = this.savepoint;
    this.extras = {};
    const isRunChanged =
      simulation !== this.simulation ||
      this.unwritten.length !== unwrittenCount ||
      !isSamePosition(at, positionOf(simulation));
    const isHeadChanged = head.timeline !== this.head.timeline || head.returnOwedTo !== this.head.returnOwedTo;
    if (!isRunChanged && !isHeadChanged && this.receipts.listUnsaved().length === 0) return;
    Object.assign(this.head, head);
    this.unwritten = unwritten.slice(0, unwrittenCount);
    this.cut = undefined;
    const moment = this.past.momentAt(at);
    if (compareInstants(simulation.now, at) > 0) this.raiseTimeline(moment.collisions.end);
    this.adopt(moment, unsavedReceipts);
    this.savepoint = this.here();
  }

  /** Makes the run anew as it was at `at`, after an error has left it half changed. No command may have come since. */
  repairAt(at: Position): void {
    const { simulation, collisions } = this.past.momentAt(at);
    this.simulation = simulation;
    this.collisions = collisions;
  }

  /** `finishWriting`, for a simulation that goes on. */
  private catchUp(): void {
    const { isCheckpointBehind } = this.committer;
    this.finishWriting();
    if (isCheckpointBehind) this.followCheckpoint();
  }

  /** A checkpoint takes the collisions with it, and may have pruned the past. */
  private followCheckpoint(): void {
    const { store, name } = this;
    this.collisions.leaveTo(store, name, this.storedCollisionCount);
    this.retainedFrom = store.retainedFrom(name);
  }

  private here(): Savepoint {
    const { simulation, unwritten } = this;
    const { timeline, partings, lineage, returnOwedTo } = this.head;
    const head = { timeline, partings, lineage, returnOwedTo };
    const unsavedReceipts = this.receipts.listUnsaved().map((receipt) => structuredClone(receipt));
    return {
      simulation,
      at: positionOf(simulation),
      unwritten,
      unwrittenCount: unwritten.length,
      head,
      unsavedReceipts,
    };
  }

  private raiseTimeline(sharedCount: number): void {
    raiseTimeline(this.head, { collisionCount: this.collisions.end, sharedCount });
  }

  /** Takes on a moment, with the receipts that the store has. */
  private adopt({ simulation, collisions, place }: PlacedMoment, unsavedReceipts: Receipt[] = []): void {
    const { store, name } = this;
    this.simulation = simulation;
    this.collisions = collisions;
    this.storedCollisionCount = place.storedCollisionCount;
    this.retainedFrom = store.retainedFrom(name);
    this.receipts.reload(store.receipts(name), unsavedReceipts);
  }

  private readStops(): void {
    const { store, name, head } = this;
    const { round } = head.interlock;
    const stops = [
      ...store.stops(name).filter(({ stopId }) => stopId !== round?.stopId),
      ...(round ? [round] : []),
    ].slice(-KEPT.stops);
    this.stops.restartAt(head.stopCount - stops.length, stops);
    this.storedStopCount = head.stopCount;
  }
}

function isSamePosition(a: Position, b: Position | undefined): boolean {
  return a.tick === b?.tick && a.thirds === b.thirds && a.isReturnDue === b.isReturnDue;
}
