// One simulation's loop. Its parts only change their own state and say what is to be done; `workOnce` does it, a piece at
// a time. Whatever arrives from outside changes a part and pumps the loop.
import type { Flights } from '../../../core/dynamics/begin-and-finish-tick.js';
import type { AnswerCommand } from '../../../core/engine/commands.js';
import { itemsInSimulation } from '../../../core/engine/limits/scene-size.js';
import { REPEAT_MS } from '../../interlock/master-interlock.js';
import type { HeardAck, HeardFlaw, Quotation } from '../../interlock/messages.js';
import { messageOf } from '../../../core/basics/errors.js';
import type { Answer } from '../../common/master-instance-messages.js';
import type { State, StateFilter } from '../../../core/model/state-types.js';
import { secondsOf, type Instant } from '../../../core/basics/time.js';
import { COST, withinAllowance } from '../../../core/basics/work-budget.js';
import type { History } from '../history/history.js';
import { Lookahead } from '../instances/order-flights-ahead.js';
import { LoopDriver } from '../control-loop/sample-pacer.js';
import type { LoopMemory } from '../control-loop/state-across-workers.js';
import type { Briefing, Usage } from '../worker-messages.js';
import type { Advance } from './executor/advance.js';
import { CallExecutor, type Mover } from './executor/call-executor.js';
import { cancellationOf } from './executor/call-queue.js';
import { ChangeSignal } from './change-signal.js';
import { InstanceFeed } from './keep-instances-in-step.js';
import { InterlockDriver, type InterlockTasks } from './interlock-driver.js';
import { AT_ONCE, FOR_A_TURN, Pump, UNTIL_PUMPED, type Slice, type Wait } from './time/run-loop-in-slices.js';
import { ReadTurns } from './reader-time-limit.js';
import { Crash, Relocation } from './leaving-a-worker.js';
import type { Services } from './shared-services.js';
import { BEHIND_WARNING, stateOf } from './simulation-view.js';
import { Timekeeper } from './time/timekeeper.js';
import { WorkTally } from './worker-load-meter.js';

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
  readonly timekeeper: Timekeeper;
  /** Why it has ended on this worker, once it has. */
  ended: Error | undefined;
  private readonly instances: InstanceFeed;
  private readonly pump: Pump;
  private readonly tally: WorkTally;
  private itemCount = 0;
  private pinnedUntilMs = 0;
  private isTooHeavy = false;
  private wasBehind = false;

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
    this.timekeeper = new Timekeeper(history, this.loop);
    this.instances = new InstanceFeed(history, this.lookahead, this.interlock);
    this.pump = new Pump(services, (slice) => this.workThrough(slice));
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

  /** For the calls that never wait behind the interlock. An emergency stop stands. */
  abandonRun(): void {
    this.executor.interrupt('stop');
    this.interlock.tell((machine) => machine.close());
    this.timekeeper.halt();
  }

  state(filter?: StateFilter): State {
    const state = stateOf(this, this.services, filter);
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
      lagSeconds: this.timekeeper.lagSeconds(nowMs),
      achievedTimeScale: this.timekeeper.achievedTimeScale(nowMs),
      ...this.loop.takeCounts(),
      ...this.tally.take(nowMs, this.itemCount),
    };
  }

  hearEmergency(briefing: Briefing): void {
    this.interlock.hearEmergency(briefing);
    this.pump.run();
  }

  hearAck(ack: HeardAck | HeardFlaw, quotation: Quotation, heardAtMs: number): void {
    const refusal = this.interlock.hearAck(ack, quotation, heardAtMs);
    if (refusal !== undefined) this.services.events.onRefusedAck(this.history.name, quotation, refusal);
    this.pump.run();
  }

  onAnswer(instanceId: number, answer: Answer): void {
    if (!this.lookahead.accept(instanceId, answer)) this.onClusterChange(instanceId);
    else if (answer.flights.length > 0 && this.lookahead.isAnswered()) this.pump.run();
  }

  /** The broker or the placement has changed; or, with an id, that instance may have lost its portion. */
  onClusterChange(instanceId?: number): void {
    if (instanceId !== undefined) this.lookahead.distrust(instanceId);
    this.takeAftermath();
    this.instances.note('other');
    if (this.interlock.isHolding || instanceId === undefined) this.interlock.tell((machine) => machine.republish());
    this.pump.run();
  }

  onBeat(mustShedCollisions: boolean): void {
    if (this.ended) return;
    const { clock, logger } = this.services;
    const isWell = this.contained(() => this.executor.beat(mustShedCollisions));
    this.takeAftermath();
    const isTellingDue = this.instances.beat();
    this.loop.beat();
    const isBehind = this.timekeeper.isBehind(clock.monotonicMs());
    if (isBehind && !this.wasBehind) logger.warn(BEHIND_WARNING, { simulation: this.history.name });
    this.wasBehind = isBehind;
    // A controlled run is never idle for them to be told.
    if (isTellingDue && isWell && this.loop.isHeard) this.contained(() => this.instances.update());
    if (this.lookahead.beat() || !isWell || isTellingDue) this.pump.run();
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
    this.pump.stop();
    // Nothing of it may reach the store after it has been deleted, or taken up elsewhere.
    this.history.finishWriting();
    this.executor.failAll(reason);
    this.services.held.add(-this.itemCount);
    this.ending.raise();
    this.changes.raise();
  }

  wake(): void {
    this.pump.start();
  }

  private served<Result>(signal: AbortSignal, result: Promise<Result>): Promise<Result> {
    let isOver = false;
    signal.addEventListener('abort', () => isOver || this.pump.run(), { once: true });
    this.wake();
    return result.finally(() => (isOver = true));
  }

  /** Does all that can be done now, or a slice's worth. */
  private workThrough(slice: Slice): Wait {
    const { history, executor, tally } = this;
    const { simulation } = history;
    const from = simulation.now;
    tally.note(simulation);
    const isRealTime = isInRealTime(executor.mover);
    const work = (nowMs: number): Wait => this.contained(() => this.workOnce(nowMs, slice)) ?? UNTIL_PUMPED;
    const { wait, workMs } = withinAllowance(this.allowance, () => slice.fill(work, isRealTime));
    executor.commits.workMs += workMs;
    tally.note(history.simulation, workMs, simulation.now !== from);
    if (this.ended) return UNTIL_PUMPED;

    const itemCount = itemsInSimulation(history.simulation);
    this.services.held.add(itemCount - this.itemCount);
    this.itemCount = itemCount;
    this.loop.announce();
    this.takeAftermath();
    const isTooHeavy = this.isTooHeavy || COST.item * itemCount > this.allowance;
    this.isTooHeavy = false;
    if (isTooHeavy) return this.handOver() ? UNTIL_PUMPED : AT_ONCE;
    this.changes.raise();
    // A stop waits for no turn.
    return { ...wait, untilMs: Math.min(wait.untilMs, this.interlock.dueAtMs) };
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

  private takeAftermath(): void {
    const { change, isTooHeavy = false } = this.executor.takeAftermath();
    if (change) this.instances.note(change);
    this.isTooHeavy ||= isTooHeavy;
  }

  /** Only ticks need a turn: calls, stops and samples are seen to at once. */
  private workOnce(nowMs: number, slice: Slice): Wait {
    const { interlock, executor, instances } = this;
    this.takeAftermath();
    if (interlock.isHolding) instances.update();
    if (nowMs >= interlock.dueAtMs) {
      this.carryOut(interlock.poll(nowMs), nowMs);
      return AT_ONCE;
    }
    if (this.isTooHeavy) return UNTIL_PUMPED;
    const cancelled = executor.takeCancelled();
    for (const turn of cancelled) turn.fail(cancellationOf(turn, this.state({ limit: 0 }).waitingFor));
    if (cancelled.length > 0 || executor.serve()) return AT_ONCE;

    const { mover } = executor;
    const isHeld = interlock.isHolding || this.services.cluster.view.isAwaitingBacklog;
    const move = this.timekeeper.next(mover, isHeld, nowMs);
    if (move.kind === 'rest') instances.update();
    if (move.kind !== 'tick') return { untilMs: nowMs + move.waitMs, isExact: move.isExact };
    return isInRealTime(move.mover) || slice.claimTurn() ? this.tickToward(move.target, move.mover) : FOR_A_TURN;
  }

  private carryOut({ announcement, reloadIds, isRoundOver, needsCommit }: InterlockTasks, nowMs: number): void {
    const { executor, interlock } = this;
    if (announcement) this.services.events.onAnnouncement(this.history.name, announcement);
    this.instances.reload(reloadIds);
    if (isRoundOver) executor.guarded((simulation) => simulation.completeInstant());
    if (!needsCommit) return;
    if (executor.commits.shouldWait()) interlock.noteCommit(nowMs + BUSY_STORE_RETRY_MS);
    else interlock.noteCommit(executor.commitOrPause() ? undefined : nowMs + REPEAT_MS);
  }

  private tickToward(target: Instant, mover: Mover): Wait {
    const untilCollision = mover.kind !== 'clock' && mover.advance.untilCollision;
    const tickWith = (flights: Flights) =>
      this.executor.guarded((simulation) => simulation.tick(target, flights, untilCollision));
    if (tickWith(this.lookahead) !== false) return AT_ONCE;
    const flights = this.instances.provide(target, mover, this.loop.isHeard);
    if (flights) tickWith(flights);
    return flights || this.lookahead.isAnswered() ? AT_ONCE : UNTIL_PUMPED;
  }
}

const isInRealTime = (mover: Mover | undefined): boolean => mover?.kind === 'clock' && mover.isRealTime;
