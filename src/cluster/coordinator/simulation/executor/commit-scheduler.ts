import { flightMsOf } from '../../../../core/engine/limits/total-speed-limit.js';
import type { History } from '../../history/history.js';
import type { Services } from '../shared-services.js';

/** A run that moves by itself loses at most about this much to a crash. None of it has been acknowledged. */
const COMMIT_EVERY_MS = 1_000;
/** So that a fast control loop's commits stay short. */
const MOST_UNWRITTEN_ENTRIES = 50;
/** While the store is busy with another worker, such a commit waits, rather than hold up this one; but no longer. */
const MOST_WAIT_MS = 5_000;
/** Checkpoints are this much computing apart at most, which bounds what a recovery or a rewind has to redo. */
const CHECKPOINT_AFTER_WORK_MS = 500;
/** But they are never to take more than a twentieth of the time. */
const LEAST_GAP_IN_CHECKPOINT_COSTS = 20;

/** Decides when one simulation's commits are due, and which of them take a checkpoint. */
export class CommitScheduler {
  workMs = 0;
  private attemptedAtMs: number;
  private waitingSinceMs: number | undefined;
  private checkpointedAtMs: number;
  private checkpointCostMs = 0;
  private checkpointedTick: number;
  private isCheckpointAsked = false;

  constructor(
    private readonly history: History,
    private readonly services: Services,
  ) {
    this.attemptedAtMs = this.checkpointedAtMs = services.clock.monotonicMs();
    this.checkpointedTick = history.simulation.now.tick;
  }

  /** It is then due, even if nothing has happened since the last commit. */
  askForCheckpoint(): void {
    this.isCheckpointAsked = true;
  }

  isCommitDue(): boolean {
    const nowMs = this.services.clock.monotonicMs();
    const { history } = this;
    if (history.isWriting()) return false;
    if (this.isCheckpointAsked) return !this.shouldWait();
    if (!history.isAhead) return false;
    const isOld = nowMs - this.attemptedAtMs >= COMMIT_EVERY_MS;
    const isLong = history.unwrittenCount >= MOST_UNWRITTEN_ENTRIES;
    return (isOld || isLong || this.isCheckpointDue(nowMs)) && !this.shouldWait();
  }

  /** For a commit that no caller waits for. */
  shouldWait(): boolean {
    if (!this.history.store.isBusy()) return false;
    const nowMs = this.services.clock.monotonicMs();
    return nowMs - (this.waitingSinceMs ??= nowMs) < MOST_WAIT_MS;
  }

  commit(mayRunBehind = false): void {
    const { history } = this;
    const { clock } = this.services;
    const startMs = (this.attemptedAtMs = clock.monotonicMs());
    this.waitingSinceMs = undefined;
    if (this.isCheckpointAsked || (history.isAhead && this.isCheckpointDue(startMs)))
      history.extras.wantsCheckpoint = true;
    this.isCheckpointAsked = false;
    if (!history.commit(mayRunBehind)) return;
    this.checkpointedAtMs = clock.monotonicMs();
    this.checkpointCostMs = this.checkpointedAtMs - startMs;
    this.workMs = 0;
    this.checkpointedTick = history.simulation.now.tick;
  }

  private isCheckpointDue(nowMs: number): boolean {
    const sinceMs = nowMs - this.checkpointedAtMs;
    if (sinceMs < LEAST_GAP_IN_CHECKPOINT_COSTS * this.checkpointCostMs) return false;
    if (sinceMs >= this.services.checkpointEveryMs) return true;
    // A replay also redoes what the instances have flown.
    const { world, now } = this.history.simulation;
    return this.workMs + flightMsOf(world.bodies, now.tick - this.checkpointedTick) >= CHECKPOINT_AFTER_WORK_MS;
  }
}
