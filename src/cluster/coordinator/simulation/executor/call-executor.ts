import { checkCommand } from '../../../../core/engine/command-checks.js';
import { withPromptReturn, type Command } from '../../../../core/engine/commands.js';
import { positionOf } from '../../../../core/engine/replay.js';
import type { Simulation } from '../../../../core/engine/simulation.js';
import { failureIn, messageOf, PendulumError } from '../../../../core/basics/errors.js';
import { secondsOf } from '../../../../core/basics/time.js';
import { TooHeavy, withinAllowance } from '../../../../core/basics/work-budget.js';
import { endOf, noteNews, type Advance, type EndedBy } from './advance.js';
import { CallQueue, type Turn } from './call-queue.js';
import type { History } from '../../history/history.js';
import type { InterlockDriver } from '../interlock-driver.js';
import { CommitScheduler } from './commit-scheduler.js';
import { logNews } from './log-news.js';
import { Relocation } from '../leaving-a-worker.js';
import type { Services } from '../shared-services.js';
import { WorkGuard } from '../../../../core/engine/limits/work-guard.js';

/** What is moving time: the wall clock, or a call. Real time is no faster than the clock. */
export type Mover = { kind: 'clock'; isRealTime: boolean } | { kind: 'step' | 'advance'; advance: Advance };

export type Change = 'step' | 'other';

/** What the executor's work leaves for the loop to see to. */
export interface Aftermath {
  /** The latest. */
  change?: Change;
  /** Some work has been undone, since it is too heavy for this worker. Nothing more may begin here. */
  isTooHeavy?: true;
}

/** Takes one simulation's calls in turn, and sees that each is done whole and durably, or not at all. */
export class CallExecutor {
  readonly commits: CommitScheduler;
  /** The call that is moving time. */
  private moving: { kind: 'step' | 'advance'; advance: Advance; turn: Turn } | undefined;
  private aftermath: Aftermath = {};
  private readonly queue = new CallQueue();
  private readonly workGuard = new WorkGuard();

  constructor(
    private readonly history: History,
    private readonly interlock: InterlockDriver,
    private readonly services: Services,
  ) {
    this.commits = new CommitScheduler(history, services);
  }

  /** Ends the advance in progress if it is over, or begins the next call. Returns whether there was anything to do. */
  serve(): boolean {
    const { interlock, moving } = this;
    const { simulation } = this.history;
    const { control } = simulation;
    if (interlock.silence && (moving ?? (control.isRunning && control.pauseReason === undefined))) {
      this.pauseFor(interlock.silence);
      return true;
    }
    // A rollback can undo a return whose stop is over, and the advance that met the contact still owes it.
    if (moving && !interlock.isHolding && control.isRunning && control.isReturnDue) {
      this.guarded((owing) => owing.completeInstant());
      return true;
    }
    const endedBy = moving && !interlock.isHolding && endOf(moving.advance, simulation);
    if (endedBy) this.interrupt(endedBy);
    return moving ? Boolean(endedBy) : this.queue.beginNext();
  }

  /** The calls that have been cancelled, and are now to be told so. */
  takeCancelled(): Turn[] {
    const turns = this.queue.takeCancelled();
    // With its receipt, so that a retry goes on from here.
    if (this.moving?.turn.signal.aborted && this.commitOrPause()) turns.push(this.endAdvance());
    return turns;
  }

  get mover(): Mover | undefined {
    if (!this.isPaced()) return this.moving;
    return { kind: 'clock', isRealTime: this.history.simulation.control.timeScale <= 1 };
  }

  takeAftermath(): Aftermath {
    const { aftermath } = this;
    this.aftermath = {};
    return aftermath;
  }

  /** Returns false if a commit was due and failed. A run in real time does not wait for the disk, nor keep others waiting. */
  beat(mustShedCollisions: boolean): boolean {
    if (mustShedCollisions) this.commits.askForCheckpoint();
    return !this.commits.isCommitDue() || this.commitOrPause(this.isPaced());
  }

  failAll(reason: Error): void {
    this.moving?.turn.fail(reason instanceof Relocation ? new Relocation(this.moving.advance) : reason);
    this.moving = undefined;
    this.queue.failAll(reason);
  }

  /** Runs `work`, all or nothing and durably, when the calls before it are done. */
  inTurn<Result>(signal: AbortSignal, work: () => Result): Promise<Result> {
    return this.queue.push(
      signal,
      (turn) => turn.answer(),
      () => this.transact(work),
    );
  }

  /** Moves time as `plan` says, when the calls before it are done. A step leaves the instances a window behind. */
  advanceInTurn<Result>(
    signal: AbortSignal,
    isStep: boolean,
    plan: () => Advance,
    respond: (advance: Advance) => Result,
  ): Promise<Result> {
    let advance: Advance;
    const begin = (turn: Turn): void => {
      advance = this.wholeOrNot(plan);
      if (advance.endedBy !== undefined || advance.lineage !== this.history.head.lineage) {
        turn.answer();
        return;
      }
      this.moving = { kind: isStep ? 'step' : 'advance', advance, turn };
      if (advance.skipsEvents) this.apply({ type: 'skip-events', isSkipping: true });
      if (this.interlock.isHolding) this.interlock.tell((machine) => machine.skipPause());
    };
    return this.queue.push(signal, begin, () => {
      // Where nothing is durable, a batch of environments does not wait for the store's thread. The next beat commits.
      const skipsCommit = advance.isPacked && this.history.store !== this.services.store;
      if (!skipsCommit) this.orRollBack(() => this.commits.commit());
      return respond(advance);
    });
  }

  /** Commits what no call is waiting to. If the store refuses, time stops, and an advance in progress goes back to its last commit. */
  commitOrPause(mayRunBehind = false): boolean {
    try {
      if (this.moving) this.history.receipts.update(this.moving.advance);
      this.commits.commit(mayRunBehind);
      return true;
    } catch (error) {
      if (this.moving) {
        const turn = this.endAdvance();
        const { code, message } = failureIn(error);
        try {
          this.rollBack();
        } finally {
          turn.fail(new PendulumError(code, `${message}; time stands at ${secondsOf(this.history.simulation.now)} s`));
        }
      } else if (this.isPaced()) this.pauseFor(messageOf(error));
      return false;
    }
  }

  checkpointOrPause(): boolean {
    this.history.extras.wantsCheckpoint = true;
    return this.commitOrPause();
  }

  /** `loaded` is what a load would make, if that is at hand. */
  apply(command: Command, loaded?: Simulation): void {
    const { simulation } = this.history;
    this.workGuard.command(simulation, command, () =>
      withPromptReturn(simulation, () => this.history.apply(command, loaded)),
    );
    // The owners, whose acks are awaited, may have changed.
    if (this.interlock.isHolding) this.interlock.tell();
    this.absorbNews();
  }

  /** Ends the advance in progress, which answers with what it has done so far. */
  interrupt(endedBy: EndedBy): void {
    if (!this.moving) return;
    this.moving.advance.endedBy = endedBy;
    this.history.receipts.update(this.moving.advance);
    this.endAdvance().answer();
  }

  private absorbNews(): void {
    const { history, moving } = this;
    this.aftermath.change = 'other';
    const news = history.takeNews();
    // A stop-and-reset's return belongs to the advance that met the contact, even if its call has been cut off since.
    const advance = moving?.advance ?? (history.receipts.resultOf(history.head.returnOwedTo) as Advance | undefined);
    history.head.returnOwedTo = history.simulation.control.isReturnDue ? advance?.requestId : undefined;
    if (!news) return;
    logNews(this.services.logger, history.name, news);
    if (advance) {
      noteNews(advance, news);
      history.receipts.update(advance);
    }
    if (news.stopFor.length === 0) return;
    const { control, scenario } = history.simulation;
    const isBrief = moving || control.isManual || this.services.isAlone;
    this.interlock.stopFor(news.stopFor, isBrief ? 0 : 1000 * scenario.pauseSeconds);
  }

  private endAdvance(): Turn {
    const { moving } = this;
    if (!moving) throw new PendulumError('INTERNAL', 'no advance is in progress');
    this.moving = undefined;
    try {
      // This cannot be left for another worker, since the advance is over.
      if (moving.advance.skipsEvents)
        withinAllowance(Infinity, () => this.apply({ type: 'skip-events', isSkipping: false }));
    } catch (error) {
      moving.turn.fail(error);
      throw error;
    }
    if (moving.kind === 'step') this.aftermath.change = 'step';
    return moving.turn;
  }

  private pauseFor(reason: string): void {
    this.services.logger.warn(`paused: ${reason}`, { simulation: this.history.name });
    if (this.history.simulation.control.isRunning) this.apply({ type: 'pause', reason });
    this.interrupt('pause');
  }

  /** An error in the engine pauses this simulation where it last was whole, and touches nothing else. */
  guarded<Result>(work: (simulation: Simulation) => Result): Result | undefined {
    const { history } = this;
    const before = positionOf(history.simulation);
    try {
      const result = this.workGuard.movement(history.simulation, work);
      if (result !== false) this.absorbNews();
      return result;
    } catch (error) {
      history.repairAt(before);
      if (error instanceof TooHeavy) {
        this.aftermath.isTooHeavy = true;
        return undefined;
      }
      const turn = this.moving && this.endAdvance();
      this.pauseFor(messageOf(error));
      this.commitOrPause();
      turn?.fail(error);
      return undefined;
    }
  }

  /** Runs `work` now, all or nothing and durably. */
  transact<Result>(work: () => Result): Result {
    // What an advance in progress has done must not depend on whether this call succeeds.
    if (this.moving) this.commitOrPause();
    return this.wholeOrNot(() => {
      const result = work();
      this.commits.commit();
      return result;
    });
  }

  /**
   * Takes a controller's command now, all or nothing. In lockstep it is durable before the next sample can go out, so a
   * controller never hears of a time that a crash takes back. In real time nothing waits for the disk.
   */
  takeAnswer(command: Command): void {
    const { history, moving } = this;
    // Apart, since a refusal then costs no rollback.
    checkCommand(history.simulation, command);
    if (moving) history.receipts.update(moving.advance);
    this.wholeOrNot(() => {
      this.apply(command);
      if (history.simulation.loop.settings.lockstep) this.commits.commit();
    });
  }

  private wholeOrNot<Result>(work: () => Result): Result {
    this.history.setSavepoint();
    return this.orRollBack(work, this.interlock.savepoint());
  }

  private orRollBack<Result>(work: () => Result, restoreInterlock?: () => void): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof TooHeavy) this.aftermath.isTooHeavy = true;
      restoreInterlock?.();
      this.rollBack();
      throw error;
    }
  }

  private rollBack(): void {
    this.history.rollBack();
    this.aftermath.change = 'other';
    // A commit in mid-advance may have caught it skipping events.
    const { control } = this.history.simulation;
    if (control.isSkipping && !this.moving) this.apply({ type: 'skip-events', isSkipping: false });
    this.interlock.tell();
  }

  isPaced(): boolean {
    const { isRunning, isManual, pauseReason } = this.history.simulation.control;
    return !this.moving && isRunning && !isManual && pauseReason === undefined;
  }
}
