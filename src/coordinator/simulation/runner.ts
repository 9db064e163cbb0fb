import type { HeardAck, HeardFlaw } from '../../interlock/messages.js';
import { messageOf, PendulumError } from '../../model/errors.js';
import type { Answer } from '../../model/lockstep.js';
import type { State, StateFilter } from '../../model/reports.js';
import { compareInstants, secondsOf, TICKS_PER_SECOND, type Instant } from '../../model/time.js';
import { ChangeSignal } from './change-signal.js';
import { CallExecutor } from './call-executor.js';
import type { History } from '../history/history.js';
import { stateOf } from './simulation-view.js';
import { InterlockDriver } from './interlock-driver.js';
import { Lookahead } from '../lockstep/lookahead.js';
import { Pacer } from './pacer.js';
import type { Cancel } from '../ports.js';
import { RateMeter } from './rate-meter.js';
import { ReadTurns } from './read-turns.js';
import type { Addressee, Quotation } from '../relay/stop-relay.js';
import type { Services } from './services.js';
import { WorkTally } from './work-tally.js';

/** How long one simulation may work before the others, and reads, get their turn. */
const SLICE_MS = 3;
const LEAST_REAL_TIME_WINDOW_TICKS = 15;

/** Drives one simulation: it paces it, and holds it for the instances and the interlock. */
export class Runner implements Addressee {
  readonly changes = new ChangeSignal();
  readonly ending = new ChangeSignal();
  readonly meter = new RateMeter();
  readonly tally = new WorkTally((seconds) => this.services.metrics.tickDuration.observe(seconds));
  readonly reads: ReadTurns;
  readonly interlock: InterlockDriver;
  readonly executor: CallExecutor;
  /** Why it has ended, once it has. */
  ended: PendulumError | undefined;
  private readonly lookahead: Lookahead;
  private readonly pacer = new Pacer();
  private isPumping = false;
  private cancelWake: Cancel | undefined;

  constructor(
    readonly history: History,
    private readonly services: Services,
  ) {
    const { pool, clock } = services;
    this.reads = new ReadTurns(clock);
    this.lookahead = new Lookahead(history.name, pool, clock);
    this.interlock = new InterlockDriver(history, services, {
      commit: () => this.executor.commitOrPause(),
      owners: () => this.owners(),
      wake: () => this.pump(),
      reload: (instanceIds) => {
        for (const instanceId of instanceIds) this.lookahead.distrust(instanceId);
        if (instanceIds.length > 0) this.commitToInstances();
      },
      onRelease: () => this.executor.guarded((simulation) => simulation.completeInstant()),
    });
    this.executor = new CallExecutor(history, this.interlock, services, {
      wake: () => this.pump(),
      waitingFor: () => this.state({ limit: 0 }).waitingFor,
    });
  }

  /** For the calls that never wait behind the interlock. */
  abandonRun(): void {
    this.executor.interrupt('stop');
    this.interlock.tell((machine) => machine.close());
    this.pacer.letGo();
    this.meter.halt();
  }

  state(filter?: StateFilter): State {
    return stateOf(this, this.services, filter);
  }

  lagSeconds(): number {
    return this.pacer.lagMs(this.history.simulation.now, this.services.clock.monotonicMs()) / 1000;
  }

  achievedTimeScale(): number {
    return this.meter.rate(this.services.clock.monotonicMs(), secondsOf(this.history.simulation.now));
  }

  /** By instance. */
  pendulumCounts(): number[] {
    return this.lookahead.pendulumCounts(this.history.simulation.world.bodies);
  }

  hearEmergency(isStop: boolean): void {
    if (isStop) this.interlock.stopForEmergency();
    else this.interlock.tell((machine) => machine.releaseHold());
    this.pump();
  }

  hearAck(ack: HeardAck | HeardFlaw, quotation: Quotation): string | undefined {
    const refusal = this.interlock.hear(ack, quotation);
    this.pump();
    return refusal;
  }

  onAnswer(instanceId: number, answer: Answer): void {
    if (!this.lookahead.accept(instanceId, answer)) this.onClusterChange(instanceId);
    else if (answer.flights.length > 0 && this.lookahead.isAnswered()) this.pump();
  }

  /** The broker or the placement has changed; or, with an id, that instance may have lost its share. */
  onClusterChange(instanceId?: number): void {
    if (instanceId !== undefined) this.lookahead.distrust(instanceId);
    this.executor.areInstancesBehind = true;
    if (this.interlock.isHolding || instanceId === undefined) this.interlock.tell((machine) => machine.republish());
    this.pump();
  }

  onBeat(): void {
    if (this.ended) return;
    const isWell = this.contained(() => this.executor.beat());
    if (this.lookahead.beat() || !isWell) this.pump();
  }

  end(reason: PendulumError): void {
    this.ended = reason;
    this.cancelWake?.();
    this.interlock.close();
    this.executor.failAll(reason);
    this.ending.raise();
    this.changes.raise();
  }

  /** Does all that can be done now, or a slice's worth, and arranges to be called again. */
  pump(): void {
    if (this.isPumping || this.ended) return;
    const { clock } = this.services;
    this.isPumping = true;
    this.cancelWake?.();
    const startMs = clock.monotonicMs();
    const { simulation } = this.history;
    const from = simulation.now;
    this.tally.note(simulation);
    // At least once, so that an emergency stop is noted before the broker hears that it has arrived.
    let waitMs = this.contained(() => this.workOnce(startMs)) ?? Infinity;
    for (let nowMs; waitMs === 0 && (nowMs = clock.monotonicMs()) < startMs + SLICE_MS;) {
      const atMs = nowMs;
      waitMs = this.contained(() => this.workOnce(atMs)) ?? Infinity;
    }
    const workMs = clock.monotonicMs() - startMs;
    this.executor.commits.workMs += workMs;
    this.tally.note(this.history.simulation, simulation.now === from ? 0 : workMs);
    this.isPumping = false;
    this.cancelWake = waitMs === Infinity ? undefined : clock.after(waitMs, () => this.pump());
    this.changes.raise();
  }

  /** The last resort, for when not even a rollback works: this simulation ends, and the master and the others go on. */
  private contained<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      const simulation = this.history.name;
      const message = `simulation "${simulation}" has failed (${messageOf(error)}); restart the master to recover it from the store`;
      this.services.logger.error(message, { simulation });
      this.end(new PendulumError('INTERNAL', message));
      return undefined;
    }
  }

  /** Returns how long to wait before there can be more to do. */
  private workOnce(nowMs: number): number {
    const { interlock, executor } = this;
    if (interlock.isHolding) this.updateInstances();
    if (interlock.pollIfDue() || executor.serve()) return 0;

    const { moving } = executor;
    const { control, now } = this.history.simulation;
    const isPaced = executor.isPaced();
    const isHeld = interlock.isHolding || this.services.relay.isAwaitingBacklog;
    if (isHeld || !isPaced) this.pacer.letGo();
    if (isHeld || !(moving ?? isPaced)) {
      this.meter.halt();
      this.updateInstances();
      return Infinity;
    }
    this.meter.note(nowMs, secondsOf(now));
    const target = moving?.advance.target ?? this.pacer.due(now, control.timeScale, nowMs);
    return compareInstants(target, now) > 0 ? this.tickToward(target) : this.pacer.waitMs(nowMs);
  }

  private tickToward(target: Instant): number {
    const { lookahead } = this;
    const { moving } = this.executor;
    const { simulation } = this.history;
    if (this.executor.guarded(() => simulation.tick(target, lookahead, moving?.advance.untilCollision)) !== false)
      return 0;
    const { maxTime } = simulation.scenario;
    const lastTick = Math.min(
      target.tick + Math.sign(target.thirds),
      maxTime > 0 ? Math.ceil(maxTime * TICKS_PER_SECOND) : Infinity,
    );
    const ticks = Math.max(lastTick - simulation.now.tick, moving ? 1 : LEAST_REAL_TIME_WINDOW_TICKS);
    lookahead.request(simulation.world, ticks, this.interlock.machine.mark);
    return lookahead.isAnswered() ? 0 : Infinity;
  }

  /** The instances that own a pendulum. */
  owners(): number[] {
    return this.pendulumCounts().flatMap((count, instanceId) => (count > 0 ? instanceId : []));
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
