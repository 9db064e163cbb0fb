import { MasterInterlock, REPEAT_MS, type Effect, type Round, type Situation } from '../interlock/master-interlock.js';
import { topicOf, type HeardAck } from '../interlock/messages.js';
import type { Collision, State, StopRecord } from '../model/reports.js';
import { secondsOf } from '../model/time.js';
import type { History } from './history.js';
import type { Cancel } from './ports.js';
import type { Services } from './services.js';

const MOST_COLLISIONS_IN_A_STOP = 100;

export interface InterlockHost {
  owners(): number[];
  reload(instanceIds: number[]): void;
  onRelease(): void;
  /** Returns whether the interlock's state is now durable. */
  commit(): boolean;
  /** The interlock has something to do. */
  wake(): void;
}

/** Connects one simulation's interlock to the broker and the clock. */
export class InterlockDriver {
  readonly machine: MasterInterlock;
  private isPollDue = true;
  private committedGist: string;
  private cancelTimer: Cancel | undefined;

  constructor(
    private readonly history: History,
    private readonly services: Services,
    private readonly host: InterlockHost,
  ) {
    const { pool, clock } = services;
    const now = { nowMs: clock.monotonicMs(), wallMs: clock.wallMs() };
    this.machine = new MasterInterlock(`${pool.epoch}-0`, history.head.interlock, now);
    this.committedGist = this.gist();
  }

  get isHolding(): boolean {
    return this.machine.state.phase !== 'running';
  }

  /** A stop has yet to be acked by an instance. */
  get isStoppingInstances(): boolean {
    const { phase, round } = this.machine.state;
    if (phase !== 'stopping' || !round) return false;
    const hasAcked = (id: number) => round.acks.some((ack) => ack.instanceId === id && ack.stoppedMs !== undefined);
    return !this.host.owners().every(hasAcked);
  }

  /** Why time must not move on by itself, if participants' acks have timed out. */
  get silence(): string | undefined {
    const { silent } = this.machine.state;
    if (silent.length === 0) return undefined;
    // As the reason of a pause, it must still be true after a late ack.
    return `participant ${silent.join(', ')} did not ack in time; Resume goes on, with or without the ack`;
  }

  /** Changes the state machine. It takes effect at the next `pollIfDue`. */
  tell(change: (machine: MasterInterlock) => void): void {
    change(this.machine);
    this.isPollDue = true;
  }

  stopFor(collisions: readonly Collision[], pauseMs: number): void {
    const pairs = collisions
      .slice(0, MOST_COLLISIONS_IN_A_STOP)
      .map(({ pendulum, otherPendulum, obstacle, point }) => ({ pendulum, otherPendulum, obstacle, point }));
    this.stop({ reason: 'collision', details: { collisions: pairs }, pauseMs });
  }

  stopForEmergency(): void {
    if (this.machine.state.isHeld) return;
    this.services.logger.warn('emergency stop', { simulation: this.history.name });
    this.stop({ reason: 'emergency', details: {}, pauseMs: 0 });
  }

  hear(ack: HeardAck): void {
    this.tell((machine) => {
      const entry = machine.hear(ack, this.situation());
      const latencyMs = ack.isStop ? entry?.stoppedMs : entry?.restartedMs;
      if (latencyMs === undefined) return;
      const source = entry?.participant === undefined ? 'instance' : 'participant';
      this.services.metrics.ackLatency.observe({ command: ack.isStop ? 'stop' : 'restart', source }, latencyMs / 1000);
    });
  }

  /** Returns whether it was. */
  pollIfDue(): boolean {
    if (!this.isPollDue) return false;
    this.isPollDue = false;
    const situation = this.situation();
    const { machine } = this;
    const { isClosing } = machine.state;
    const effects = machine.poll(situation);
    if (effects.some(({ type }) => type === 'release')) this.host.onRelease();

    // Nobody is told of a stop, or of its end, that a crash could take back.
    const gist = this.gist();
    if (gist === this.committedGist || this.host.commit()) {
      this.committedGist = gist;
      machine.notePublished(situation.nowMs, this.services.clock.monotonicMs());
      for (const effect of effects) this.carryOut(effect);
      this.pollAfter(machine.nextPollAtMs(situation) - situation.nowMs);
    } else {
      machine.republish();
      machine.state.isClosing ||= isClosing && !this.isHolding;
      this.pollAfter(REPEAT_MS);
    }
    return true;
  }

  view(): Pick<State, 'collisionDetected' | 'pauseRemainingSeconds' | 'waitingFor' | 'lastStop'> {
    const { machine } = this;
    const { round } = machine.state;
    return {
      collisionDetected: this.isHolding && round?.details.collisions !== undefined,
      pauseRemainingSeconds: machine.pauseRemainingMs(this.services.clock.monotonicMs()) / 1000,
      waitingFor: this.isHolding ? machine.waitingFor(this.situation()) : [],
      lastStop: round && stopRecordOf(round),
    };
  }

  /** For a deleted simulation: ends any stop, and leaves no retained status behind. */
  withdraw(): void {
    const { bus, cluster } = this.services;
    this.machine.close();
    for (const effect of this.machine.poll(this.situation())) this.carryOut(effect);
    bus.publish({ topic: topicOf(cluster, this.history.name, 'status'), payload: '', qos: 1, retain: true });
  }

  close(): void {
    this.cancelTimer?.();
  }

  private pollAfter(waitMs: number): void {
    this.cancelTimer?.();
    if (waitMs === Infinity) return;
    this.cancelTimer = this.services.clock.after(Math.max(1, waitMs), () => {
      this.isPollDue = true;
      this.host.wake();
    });
  }

  private stop(cause: Pick<Round, 'reason' | 'details' | 'pauseMs'>): void {
    const { services, history } = this;
    const { clock, pool } = services;
    const stopId = `${pool.epoch}-${++services.stopCount}`;
    const round = { ...cause, stopId, time: secondsOf(history.simulation.now), timestamp: clock.wallMs() };
    this.tell((machine) => history.stops.push(machine.stop(round, clock.monotonicMs())));
    history.head.stopCount = history.stops.end;
  }

  /** What must be durable. Acks need not be: they are asked for again. */
  private gist(): string {
    const { phase, round, isHeld } = this.machine.state;
    return [phase, round?.stopId, isHeld].join();
  }

  private situation(): Situation {
    const { clock, isBrokerUp } = this.services;
    const { participants, ackTimeoutSeconds } = this.history.simulation.scenario;
    const owners = this.host.owners();
    return {
      nowMs: clock.monotonicMs(),
      wallMs: clock.wallMs(),
      isBrokerUp,
      owners,
      participants,
      ackTimeoutMs: 1000 * ackTimeoutSeconds,
    };
  }

  private carryOut(effect: Effect): void {
    const { bus, cluster } = this.services;
    if (effect.type === 'reload') this.host.reload(effect.instanceIds);
    if (effect.type === 'publish') {
      const topic = topicOf(cluster, this.history.name, effect.channel);
      bus.publish({ topic, payload: JSON.stringify(effect.payload), qos: 1, retain: effect.channel === 'status' });
    }
  }
}

/** A copy, since acks are still added to the present round. */
export function stopRecordOf({ stopId, reason, time, timestamp, acks }: StopRecord): StopRecord {
  return { stopId, reason, time, timestamp, acks: acks.map((ack) => ({ ...ack })) };
}
