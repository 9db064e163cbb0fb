// One simulation's loop. Its parts only change their own state and say what is to be done; `workOnce` does it, a piece at
// a time. Whatever arrives from outside changes a part and pumps the loop.
import { LOCAL_FLIGHTS } from '../../dynamics/steps.js';
import type { AnswerCommand } from '../../engine/commands.js';
import { itemsInSimulation } from '../../engine/size.js';
import { REPEAT_MS } from '../../interlock/master-interlock.js';
import type { HeardAck, HeardFlaw, Quotation, StopHeading } from '../../interlock/messages.js';
import { messageOf } from '../../model/errors.js';
import type { Answer } from '../../model/lockstep.js';
import type { State, StateFilter } from '../../model/reports.js';
import { compareInstants, secondsOf, TICKS_PER_SECOND, type Instant } from '../../model/time.js';
import { COST, withinAllowance } from '../../model/work.js';
import type { History } from '../history/history.js';
import { Lookahead } from '../lockstep/lookahead.js';
import { LoopDriver } from '../loop/loop-driver.js';
import type { LoopMemory } from '../loop/loop-memory.js';
import type { Cancel } from '../ports.js';
import type { Briefing, Usage } from '../worker-port.js';
import type { Advance } from './advance.js';
import { CallExecutor } from './call-executor.js';
import { cancellationOf } from './call-queue.js';
import { ChangeSignal } from './change-signal.js';
import { InterlockDriver, type InterlockTasks } from './interlock-driver.js';
import { Pacer } from './pacer.js';
import { RateMeter } from './rate-meter.js';
import { ReadTurns } from './read-turns.js';
import { Crash, Relocation } from './relocation.js';
import type { Services } from './services.js';
import { stateOf } from './simulation-view.js';
import { WorkTally } from './work-tally.js';

/** How long one simulation may work before the others, and reads, get their turn. */
const SLICE_MS = 3;
const LEAST_REAL_TIME_WINDOW_TICKS = 15;
/** A wait shorter than this is none. */
const LEAST_WAIT_MS = 1e-3;
/** A tick that is due this shortly before a sample is left until then, since its timer may run over. */
const TICK_YIELDS_MS = 3;
const MOST_LOCKSTEP_LAG_MS = 100;
const BUSY_STORE_RETRY_MS = 20;
/** One that cannot be stored cannot move, and does its heavy work where it is for this long. */
const PINNED_MS = 5_000;

export class Runner {
  readonly changes = new ChangeSignal();
  readonly ending = new ChangeSignal();
  readonly reads: ReadTurns;
  readonly lookahead: Lookahead;
  readonly interlock: InterlockDriver;
  readonly executor: CallExecutor;
  readonly loop: LoopDriver;
  /** Why it has ended on this worker, once it has. */
  ended: Error | undefined;
  /** Until then it does nothing. */
  private isAwake = false;
  private readonly meter = new RateMeter();
  private readonly pacer = new Pacer();
  private readonly tally: WorkTally;
  private itemCount = 0;
  private pinnedUntilMs = 0;
  /** Until the instances hear of the steps that have been flown here. 0 if there are none. */
  private beatsUntilTelling = 0;
  /** The next wait ends at a sample's instant. */
  private isWaitExact = false;
  private isPumping = false;
  private cancelTimer: Cancel | undefined;

  constructor(
    readonly history: History,
    private readonly services: Services,
    briefing: Briefing,
    loopMemory?: LoopMemory,
  ) {
    const { cluster, clock, timings } = services;
    this.reads = new ReadTurns(clock);
    this.tally = new WorkTally(clock.monotonicMs(), (seconds) => timings.tickSeconds.push(seconds));
    this.lookahead = new Lookahead(history.name, cluster, clock);
    this.interlock = new InterlockDriver(history, this.lookahead, services, briefing);
    this.executor = new CallExecutor(history, this.interlock, services);
    this.loop = new LoopDriver(history, services, loopMemory);
  }

  get allowance(): number {
    const { allowance, clock } = this.services;
    return this.pinnedUntilMs > 0 && clock.monotonicMs() < this.pinnedUntilMs ? Infinity : allowance;
  }

  /** Runs `work`, all or nothing and durably, when the calls before it are done. */
  inTurn<Result>(signal: AbortSignal, work: () => Result): Promise<Result> {
    return this.served(signal, this.executor.inTurn(signal, work));
  }

  /** The same, ahead of the queue. */
  atOnce<Result>(work: () => Result): Result {
    try {
      return this.executor.transact(work);
    } finally {
      this.wake();
    }
  }

  /** Moves time as `plan` says, when the calls before it are done. A step leaves the instances a window behind. */
  advanceInTurn<Result>(
    signal: AbortSignal,
    isStep: boolean,
    plan: () => Advance,
    respond: (advance: Advance) => Result,
  ): Promise<Result> {
    return this.served(signal, this.executor.advanceInTurn(signal, isStep, plan, respond));
  }

  /** A controller's command, which goes ahead of the queue. */
  answer(command: AnswerCommand, arrivedAtMs: number): void {
    try {
      this.executor.takeAnswer(command);
      this.loop.noteAnswer(command.sample, arrivedAtMs);
    } finally {
      this.wake();
    }
  }

  /** For the calls that never wait behind the interlock. */
  abandonRun(): void {
    this.executor.interrupt('stop');
    this.interlock.tell((machine) => machine.close());
    this.pacer.letGo();
    this.meter.halt();
  }

  state(filter?: StateFilter): State {
    const state = stateOf(this, this.services, this.achievedTimeScale(), filter);
    this.reads.noteListed(state.pendulums.length);
    return state;
  }

  /** Its counts are those since the last call. */
  takeUsage(): Usage {
    const { history, executor, interlock } = this;
    const nowMs = this.services.clock.monotonicMs();
    return {
      simulation: history.name,
      time: secondsOf(history.simulation.now),
      isPaced: executor.isPaced(),
      isHolding: interlock.isHolding,
      lagSeconds: this.pacer.lagMs(history.simulation.now, nowMs) / 1000,
      achievedTimeScale: this.achievedTimeScale(),
      ...this.loop.takeCounts(),
      ...this.tally.take(nowMs, this.itemCount),
    };
  }

  hearEmergency(emergencyCount: number, heading: StopHeading | undefined): void {
    this.interlock.hearEmergency(emergencyCount, heading);
    this.pump();
  }

  hearAck(ack: HeardAck | HeardFlaw, quotation: Quotation, heardAtMs: number): void {
    const refusal = this.interlock.hearAck(ack, quotation, heardAtMs);
    if (refusal !== undefined) this.services.events.onRefusedAck(this.history.name, quotation, refusal);
    this.pump();
  }

  onAnswer(instanceId: number, answer: Answer): void {
    if (!this.lookahead.accept(instanceId, answer)) this.onClusterChange(instanceId);
    else if (answer.flights.length > 0 && this.lookahead.isAnswered()) this.pump();
  }

  /** The broker or the placement has changed; or, with an id, that instance may have lost its shard. */
  onClusterChange(instanceId?: number): void {
    if (instanceId !== undefined) this.lookahead.distrust(instanceId);
    this.executor.areInstancesBehind = true;
    if (this.interlock.isHolding || instanceId === undefined) this.interlock.tell((machine) => machine.republish());
    this.pump();
  }

  onBeat(): void {
    if (this.ended) return;
    const isWell = this.contained(() => this.executor.beat());
    const isTellingDue = this.beatsUntilTelling > 0 && --this.beatsUntilTelling === 0;
    this.executor.areInstancesBehind ||= isTellingDue;
    this.loop.beat();
    // A controlled run is never idle for them to be told.
    if (isTellingDue && isWell && this.loop.isHeard) this.contained(() => this.updateInstances());
    if (this.lookahead.beat() || !isWell || isTellingDue) this.pump();
  }

  /** Stores it, and ends it here. Returns false, and stays, if the store refuses. */
  handOver(): boolean {
    if (this.contained(() => this.executor.checkpointOrPause())) this.end(new Relocation());
    else this.pinnedUntilMs = this.services.clock.monotonicMs() + PINNED_MS;
    return this.ended !== undefined;
  }

  end(reason: Error): void {
    if (this.ended) return;
    this.ended = reason;
    this.cancelTimer?.();
    // Nothing of it may reach the store after it has been deleted, or taken up elsewhere.
    this.history.finishWriting();
    this.executor.failAll(reason);
    this.services.held.add(-this.itemCount);
    this.ending.raise();
    this.changes.raise();
  }

  wake(): void {
    this.isAwake = true;
    this.pump();
  }

  private served<Result>(signal: AbortSignal, result: Promise<Result>): Promise<Result> {
    let isOver = false;
    signal.addEventListener('abort', () => isOver || this.pump(), { once: true });
    this.wake();
    return result.finally(() => (isOver = true));
  }

  private achievedTimeScale(): number {
    return this.meter.rate(this.services.clock.monotonicMs(), secondsOf(this.history.simulation.now));
  }

  /** Does all that can be done now, or a slice's worth, and arranges to be called again. */
  private pump(): void {
    if (this.isPumping || this.ended || !this.isAwake) return;
    const { clock } = this.services;
    this.isPumping = true;
    this.cancelTimer?.();
    const startMs = clock.monotonicMs();
    const { simulation } = this.history;
    const from = simulation.now;
    this.tally.note(simulation);
    let [nowMs, waitMs] = [startMs, 0];
    const work = (): number => this.contained(() => this.workOnce(nowMs)) ?? Infinity;
    withinAllowance(this.allowance, () => {
      do waitMs = work();
      while (waitMs === 0 && (nowMs = clock.monotonicMs()) < startMs + SLICE_MS);
    });
    this.isPumping = false;
    const endMs = clock.monotonicMs();
    this.executor.commits.workMs += endMs - startMs;
    this.tally.note(this.history.simulation, endMs - startMs, simulation.now !== from);
    const leftMs = this.isWaitExact ? waitMs - (endMs - nowMs) : waitMs;
    this.finishSlice(Math.max(0, Math.min(leftMs, this.interlock.dueAtMs - endMs)));
  }

  private finishSlice(waitMs: number): void {
    if (this.ended) return;
    const itemCount = itemsInSimulation(this.history.simulation);
    this.services.held.add(itemCount - this.itemCount);
    this.itemCount = itemCount;
    this.loop.announce();
    const isTooHeavy = this.executor.takeIsTooHeavy() || COST.item * itemCount > this.allowance;
    if (isTooHeavy && this.handOver()) return;
    const delayMs = isTooHeavy ? 0 : waitMs;
    const { clock } = this.services;
    this.cancelTimer = delayMs === Infinity ? undefined : clock.after(delayMs, () => this.pump(), this.isWaitExact);
    this.changes.raise();
  }

  /** The last resort, for when not even a rollback works: it ends here, and is taken up again from the store. */
  private contained<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.end(new Crash(this.history.name, messageOf(error)));
      return undefined;
    }
  }

  /** Returns how long to wait before there can be more to do. */
  private workOnce(nowMs: number): number {
    const { interlock, executor, loop } = this;
    this.isWaitExact = false;
    if (interlock.isHolding) this.updateInstances();
    if (nowMs >= interlock.dueAtMs) {
      this.carryOut(interlock.poll(nowMs), nowMs);
      return 0;
    }
    if (executor.isTooHeavy) return Infinity;
    for (const turn of executor.takeCancelled()) turn.fail(cancellationOf(turn, this.state({ limit: 0 }).waitingFor));
    if (executor.serve()) return 0;

    const { moving } = executor;
    const { now } = this.history.simulation;
    const isPaced = executor.isPaced();
    const isHeld = interlock.isHolding || this.services.cluster.view.isAwaitingBacklog;
    if (isHeld || !isPaced) {
      this.pacer.letGo();
      loop.halt();
    }
    const awaitedSample = isHeld || moving?.isStep ? undefined : loop.awaitedSample;
    const resendInMs = awaitedSample === undefined ? Infinity : loop.ask(awaitedSample, nowMs);
    if (isHeld || !(moving ?? isPaced)) {
      this.meter.halt();
      this.updateInstances();
      return loop.isHeard ? resendInMs : Infinity;
    }
    this.meter.note(nowMs, secondsOf(now));
    if (awaitedSample !== undefined) return this.awaitCommand(resendInMs, nowMs);
    if (!moving) return this.pace(nowMs);
    return compareInstants(moving.advance.target, now) > 0
      ? this.tickToward(moving.advance.target)
      : this.pacer.waitMs(nowMs);
  }

  /** The time that a slow controller takes is not raced through afterwards. */
  private awaitCommand(resendInMs: number, nowMs: number): number {
    if (this.pacer.lagMs(this.history.simulation.now, nowMs) > MOST_LOCKSTEP_LAG_MS) this.pacer.letGo();
    return resendInMs;
  }

  /** Time follows the clock a tick at a time and, while anyone listens, halts at each sample's own instant too. */
  private pace(nowMs: number): number {
    const { pacer } = this;
    const { control, now, loop } = this.history.simulation;
    const tickDue = pacer.due(now, control.timeScale, nowMs);
    this.loop.pace(pacer.dueAtMs(now), nowMs);
    const sampleInMs = this.loop.isHeard ? pacer.dueAtMs(loop.nextSampleAt) - nowMs : Infinity;
    const target = sampleInMs < LEAST_WAIT_MS ? loop.nextSampleAt : tickDue;
    if (compareInstants(target, now) > 0) return this.tickToward(target);
    const tickInMs = pacer.waitMs(nowMs);
    this.isWaitExact = sampleInMs <= tickInMs + TICK_YIELDS_MS;
    return this.isWaitExact ? sampleInMs : tickInMs;
  }

  private carryOut({ announcement, reloadIds, isReleased, needsCommit }: InterlockTasks, nowMs: number): void {
    const { executor, interlock } = this;
    if (announcement) this.services.events.onAnnouncement(this.history.name, announcement);
    for (const instanceId of reloadIds) this.lookahead.distrust(instanceId);
    if (reloadIds.length > 0) this.commitToInstances();
    if (isReleased) executor.guarded((simulation) => simulation.completeInstant());
    if (!needsCommit) return;
    if (executor.commits.shouldWait()) interlock.noteCommit(nowMs + BUSY_STORE_RETRY_MS);
    else interlock.noteCommit(executor.commitOrPause() ? undefined : nowMs + REPEAT_MS);
  }

  private tickToward(target: Instant): number {
    const { lookahead, executor } = this;
    const { moving } = executor;
    const { simulation } = this.history;
    if (executor.guarded(() => simulation.tick(target, lookahead, moving?.advance.untilCollision)) !== false) return 0;
    const { maxTime } = simulation.scenario;
    const lastTick = Math.min(
      target.tick + Math.sign(target.thirds),
      maxTime > 0 ? Math.ceil(maxTime * TICKS_PER_SECOND) : Infinity,
    );
    // A controller's next command will outdate whatever is flown ahead, and its deadline leaves no time to ask.
    const isControlled = this.loop.isHeard && (!moving || simulation.loop.settings.lockstep);
    const aheadTicks = isControlled ? 1 : lastTick - simulation.now.tick;
    const mover = moving?.advance.isPacked ? 'packed' : isControlled ? 'controller' : moving?.isStep && 'step';
    if (mover && !lookahead.isWorthAsking(simulation.world, aheadTicks, mover)) {
      // Each packed step changes every body, so the instances hear only after a whole beat without one.
      this.beatsUntilTelling = mover === 'packed' ? 2 : 1;
      executor.guarded(() => simulation.tick(target, LOCAL_FLIGHTS, moving?.advance.untilCollision));
      return 0;
    }
    const ticks = Math.max(lastTick - simulation.now.tick, moving ? 1 : LEAST_REAL_TIME_WINDOW_TICKS);
    lookahead.request(simulation.world, ticks, this.interlock.machine.mark);
    return lookahead.isAnswered() ? 0 : Infinity;
  }

  /** The state at a stop follows the acks, which it would only hold up. */
  private updateInstances(): void {
    if (!this.executor.areInstancesBehind) return;
    if (this.interlock.isStoppingInstances && this.lookahead.isLoaded(this.history.simulation.world.bodies)) return;
    this.commitToInstances();
  }

  private commitToInstances(): void {
    this.executor.areInstancesBehind = false;
    this.lookahead.commit(this.history.simulation.world, this.interlock.machine.mark);
  }
}
