import type { Command } from '../engine/commands.js';
import { positionOf } from '../engine/replay.js';
import type { Simulation } from '../engine/simulation.js';
import type { HeardAck, HeardCommand } from '../interlock/messages.js';
import { messageOf, PendulumError } from '../model/errors.js';
import type { Answer } from '../model/lockstep.js';
import type { State, StateFilter } from '../model/reports.js';
import { compareInstants, secondsOf, TICKS_PER_SECOND, type Instant } from '../model/time.js';
import { endOf, noteNews, type Advance, type EndedBy } from './advance.js';
import { Beacon } from './beacon.js';
import { CallQueue, type Turn } from './call-queue.js';
import type { History } from './history.js';
import { Keeper } from './keeper.js';
import { stateOf } from './simulation-view.js';
import { InterlockDriver } from './interlock-driver.js';
import { Lookahead } from './lockstep/lookahead.js';
import { NewsLogger } from './news-logger.js';
import { Pacer } from './pacer.js';
import type { Cancel } from './ports.js';
import { RateMeter } from './rate-meter.js';
import type { Services } from './services.js';

/** How long one simulation may work before the others, and reads, get their turn. */
const SLICE_MS = 3;
const LEAST_REAL_TIME_WINDOW_TICKS = 6;

/** Drives one simulation: it takes its calls in turn, paces it, and holds it for the instances and the interlock. */
export class Runner {
  readonly changes = new Beacon();
  readonly ending = new Beacon();
  readonly meter = new RateMeter();
  readonly interlock: InterlockDriver;
  /** Why it has ended, once it has. */
  ended: PendulumError | undefined;
  private readonly lookahead: Lookahead;
  private readonly queue = new CallQueue({
    wake: () => this.pump(),
    waitingFor: () => this.state({ limit: 0 }).waitingFor,
  });
  private readonly keeper: Keeper;
  private readonly pacer = new Pacer();
  private readonly newsLogger: NewsLogger;
  private moving: { advance: Advance; turn: Turn; isStep: boolean } | undefined;
  private areInstancesBehind = false;
  private isPumping = false;
  private cancelWake: Cancel | undefined;

  constructor(
    readonly history: History,
    private readonly services: Services,
  ) {
    const { pool, clock, logger } = services;
    const { name } = history;
    this.keeper = new Keeper(history, services);
    this.lookahead = new Lookahead(name, pool, clock);
    this.newsLogger = new NewsLogger(name, logger, clock);
    this.interlock = new InterlockDriver(history, services, {
      commit: () => this.commitOrPause(),
      owners: () => this.owners(),
      wake: () => this.pump(),
      reload: (instanceIds) => {
        for (const instanceId of instanceIds) this.lookahead.distrust(instanceId);
        if (instanceIds.length > 0) this.commitToInstances();
      },
      onRelease: () => this.guarded((simulation) => simulation.completeInstant()),
    });
  }

  /** Runs `work`, all or nothing and durably, when the calls before it are done. */
  inTurn<Result>(signal: AbortSignal | undefined, work: () => Result): Promise<Result> {
    return this.enqueue(
      signal,
      (turn) => turn.answer(),
      () => this.transact(work),
    );
  }

  /** The same, ahead of the queue. */
  atOnce<Result>(work: () => Result): Result {
    try {
      return this.transact(work);
    } finally {
      this.pump();
    }
  }

  /** Moves time as `plan` says, when the calls before it are done. A step leaves the instances a window behind. */
  advanceInTurn<Result>(
    signal: AbortSignal | undefined,
    isStep: boolean,
    plan: () => Advance,
    respond: (advance: Advance) => Result,
  ): Promise<Result> {
    let advance: Advance;
    const begin = (turn: Turn): void => {
      this.history.setSavepoint();
      advance = this.orRollBack(plan);
      if (advance.endedBy !== undefined || advance.lineage !== this.history.head.lineage) {
        turn.answer();
        return;
      }
      this.moving = { advance, turn, isStep };
      if (advance.skipsEvents) this.apply({ type: 'skip-events', isSkipping: true });
      if (this.interlock.isHolding) this.interlock.tell((machine) => machine.skipPause());
    };
    return this.enqueue(signal, begin, () => {
      this.orRollBack(() => this.keeper.commit());
      return respond(advance);
    });
  }

  /** Commits what no call is waiting to. If the store refuses, time stops, and an advance in progress is undone. */
  commitOrPause(): boolean {
    try {
      this.history.receipts.markChanged(this.moving?.advance.requestId);
      this.keeper.commit();
      return true;
    } catch (error) {
      if (this.moving) {
        this.endAdvance().fail(error);
        this.rollBack();
      } else if (this.isPaced()) this.pauseFor(messageOf(error));
      return false;
    }
  }

  apply(command: Command): void {
    this.history.apply(command);
    // The owners, whose acks are awaited, may have changed.
    if (this.interlock.isHolding) this.interlock.tell(() => undefined);
    this.absorbNews();
  }

  /** Ends the advance in progress, which answers with what it has done so far. */
  interrupt(endedBy: EndedBy): void {
    if (!this.moving) return;
    this.moving.advance.endedBy = endedBy;
    this.history.receipts.markChanged(this.moving.advance.requestId);
    this.endAdvance().answer();
  }

  /** For the calls that never wait behind the interlock. */
  abandonRun(): void {
    this.interrupt('stop');
    this.interlock.tell((machine) => machine.close());
    this.pacer.letGo();
    this.meter.halt();
  }

  state(filter?: StateFilter): State {
    return stateOf(this, this.services, filter);
  }

  /** By instance. */
  pendulumCounts(): number[] {
    return this.lookahead.pendulumCounts(this.history.simulation.world.bodies);
  }

  hear(message: HeardAck | HeardCommand): void {
    if (message.kind === 'ack') this.interlock.hear(message);
    else if (message.stopId !== undefined) return;
    else if (message.isStop) this.interlock.stopForEmergency();
    else this.interlock.tell((machine) => machine.releaseHold());
    this.pump();
  }

  onAnswer(instanceId: number, answer: Answer): void {
    if (!this.lookahead.accept(instanceId, answer)) this.onClusterChange(instanceId);
    else if (answer.flights.length > 0 && this.lookahead.isAnswered()) this.pump();
  }

  /** The broker or the placement has changed; or, with an id, that instance may have lost its share. */
  onClusterChange(instanceId?: number): void {
    if (instanceId !== undefined) this.lookahead.distrust(instanceId);
    this.areInstancesBehind = true;
    if (this.interlock.isHolding || instanceId === undefined) this.interlock.tell((machine) => machine.republish());
    this.pump();
  }

  onBeat(): void {
    this.newsLogger.catchUp();
    const hasFailed = this.keeper.isCommitDue() && !this.commitOrPause();
    if (this.lookahead.beat() || hasFailed) this.pump();
  }

  end(reason: PendulumError): void {
    this.ended = reason;
    this.cancelWake?.();
    this.interlock.close();
    this.moving?.turn.fail(reason);
    this.moving = undefined;
    this.queue.failAll(reason);
    this.ending.flash();
    this.changes.flash();
  }

  /** Does all that can be done now, or a slice's worth, and arranges to be called again. */
  pump(): void {
    if (this.isPumping || this.ended) return;
    const { clock } = this.services;
    this.isPumping = true;
    this.cancelWake?.();
    const startMs = clock.monotonicMs();
    let waitMs = 0;
    for (let nowMs; waitMs === 0 && (nowMs = clock.monotonicMs()) < startMs + SLICE_MS;) {
      waitMs = this.workOnce(nowMs);
    }
    this.keeper.workMs += clock.monotonicMs() - startMs;
    this.isPumping = false;
    this.cancelWake = waitMs === Infinity ? undefined : clock.after(waitMs, () => this.pump());
    this.changes.flash();
  }

  /** Returns how long to wait before there can be more to do. */
  private workOnce(nowMs: number): number {
    const { interlock, moving } = this;
    const { simulation } = this.history;
    const { control, now } = simulation;
    if (interlock.isHolding && this.areInstancesBehind) this.commitToInstances();
    if (interlock.pollIfDue()) return 0;
    if (interlock.silence && (moving ?? (control.isRunning && control.pauseReason === undefined))) {
      this.pauseFor(interlock.silence);
      return 0;
    }
    if (moving?.turn.signal?.aborted) {
      // With its receipt, so that a retry goes on from here.
      if (this.commitOrPause()) this.endAdvance().fail(this.queue.cancellation(moving.turn));
      return 0;
    }
    const endedBy = moving && !interlock.isHolding && endOf(moving.advance, simulation);
    if (endedBy) this.interrupt(endedBy);
    if (endedBy || (!moving && this.queue.beginNext())) return 0;

    const isPaced = this.isPaced();
    if (interlock.isHolding || !isPaced) this.pacer.letGo();
    if (interlock.isHolding || !(moving ?? isPaced)) {
      this.meter.halt();
      if (this.areInstancesBehind) this.commitToInstances();
      return Infinity;
    }
    this.meter.note(nowMs, secondsOf(now));
    const target = moving?.advance.target ?? this.pacer.due(now, control.timeScale, nowMs);
    return compareInstants(target, now) > 0 ? this.tickToward(target) : this.pacer.waitMs(nowMs);
  }

  private tickToward(target: Instant): number {
    const { lookahead, moving } = this;
    const { simulation } = this.history;
    if (this.guarded(() => simulation.tick(target, lookahead, moving?.advance.untilCollision)) !== false) return 0;
    const { maxTime } = simulation.scenario;
    const lastTick = Math.min(
      target.tick + Math.sign(target.thirds),
      maxTime > 0 ? Math.ceil(maxTime * TICKS_PER_SECOND) : Infinity,
    );
    const ticks = Math.max(lastTick - simulation.now.tick, moving ? 1 : LEAST_REAL_TIME_WINDOW_TICKS);
    lookahead.request(simulation.world, ticks, this.interlock.machine.mark);
    return lookahead.isAnswered() ? 0 : Infinity;
  }

  private absorbNews(): void {
    const { history, moving } = this;
    this.areInstancesBehind = true;
    const news = history.takeNews();
    if (!news) return;
    this.newsLogger.log(news);
    if (moving) noteNews(moving.advance, news);
    if (news.stopFor.length === 0) return;
    const { control, scenario } = history.simulation;
    this.interlock.stopFor(news.stopFor, moving || control.isManual ? 0 : 1000 * scenario.pauseSeconds);
  }

  private enqueue<Result>(
    signal: AbortSignal | undefined,
    begin: (turn: Turn) => void,
    respond: () => Result,
  ): Promise<Result> {
    const result = this.queue.push(signal, begin, respond);
    this.pump();
    return result;
  }

  private endAdvance(): Turn {
    const { moving } = this;
    if (!moving) throw new PendulumError('INTERNAL', 'no advance is in progress');
    this.moving = undefined;
    if (moving.advance.skipsEvents) this.apply({ type: 'skip-events', isSkipping: false });
    if (moving.isStep) this.areInstancesBehind = false;
    return moving.turn;
  }

  private pauseFor(reason: string): void {
    this.services.logger.warn(`paused: ${reason}`, { simulation: this.history.name });
    if (this.history.simulation.control.isRunning) this.apply({ type: 'pause', reason });
    this.interrupt('pause');
  }

  /** An error in the engine pauses this simulation where it last was whole, and touches nothing else. */
  private guarded<Result>(work: (simulation: Simulation) => Result): Result | undefined {
    const { history } = this;
    const before = positionOf(history.simulation);
    try {
      const result = work(history.simulation);
      if (result !== false) this.absorbNews();
      return result;
    } catch (error) {
      history.repairAt(before);
      const turn = this.moving && this.endAdvance();
      this.pauseFor(messageOf(error));
      this.commitOrPause();
      turn?.fail(error);
      return undefined;
    }
  }

  private transact<Result>(work: () => Result): Result {
    // What an advance in progress has done must not depend on whether this call succeeds.
    if (this.moving) this.commitOrPause();
    this.history.setSavepoint();
    return this.orRollBack(() => {
      const result = work();
      this.keeper.commit();
      return result;
    });
  }

  private orRollBack<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  private rollBack(): void {
    this.history.rollBack();
    this.areInstancesBehind = true;
    // A commit in mid-advance may have caught it skipping events.
    const { control } = this.history.simulation;
    if (control.isSkipping && !this.moving) this.apply({ type: 'skip-events', isSkipping: false });
    this.interlock.tell(() => undefined);
  }

  private isPaced(): boolean {
    const { isRunning, isManual, pauseReason } = this.history.simulation.control;
    return !this.moving && isRunning && !isManual && pauseReason === undefined;
  }

  /** The instances that own a pendulum. */
  owners(): number[] {
    return this.pendulumCounts().flatMap((count, instanceId) => (count > 0 ? instanceId : []));
  }

  private commitToInstances(): void {
    this.areInstancesBehind = false;
    this.lookahead.commit(this.history.simulation.world, this.interlock.machine.mark);
  }
}
