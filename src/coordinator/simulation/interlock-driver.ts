import {
  MasterInterlock,
  REPEAT_MS,
  type Effect,
  type Round,
  type Situation,
} from '../../interlock/master-interlock.js';
import type { HeardAck, HeardFlaw } from '../../interlock/messages.js';
import { withRefusal } from '../../interlock/refused-acks.js';
import type { Acknowledgement, Collision, State, StopRecord } from '../../model/reports.js';
import { secondsOf } from '../../model/time.js';
import type { History } from '../history/history.js';
import type { Cancel } from '../ports.js';
import type { Quotation } from '../relay/stop-relay.js';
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
  private notedGist: string | undefined;
  private committedGist: string;
  private cancelTimer: Cancel | undefined;

  constructor(
    private readonly history: History,
    private readonly services: Services,
    private readonly host: InterlockHost,
  ) {
    const { relay, clock } = services;
    const now = { nowMs: clock.monotonicMs(), wallMs: clock.wallMs() };
    this.machine = new MasterInterlock(relay.floorStopId, history.head.interlock, now);
    this.committedGist = this.gist();
    const told = relay.announcer.standingOf(history.name);
    const round = told && this.machine.catchUp(told, now);
    if (round) this.record(round);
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
    if (!this.machine.state.isHeld) this.stop({ reason: 'emergency', details: {}, pauseMs: 0 });
  }

  /** Returns why it did not count, if that is worth saying. */
  hear(ack: HeardAck | HeardFlaw, quotation: Quotation): string | undefined {
    const { machine } = this;
    const { entry, refusal } = ack.kind === 'ack' ? machine.hear(ack, this.situation()) : { refusal: ack.reason };
    const { round } = machine.state;
    if (refusal !== undefined && round && this.isHolding)
      round.refusedAcks = withRefusal(round.refusedAcks ?? [], { ...quotation, reason: refusal });
    if (entry && ack.kind === 'ack') {
      this.isPollDue = true;
      this.measure(entry, ack.isStop ? 'stopped' : 'restarted');
    }
    return refusal;
  }

  /** Returns what undoes every change until the next poll. After one, devices have been told, and nothing is undone. */
  savepoint(): () => void {
    const { stops, head } = this.history;
    const [restoreMachine, stopCount] = [this.machine.savepoint(), stops.end];
    return () => {
      this.tell(restoreMachine);
      if (stops.end > stopCount) stops.restartAt(stops.start, stops.slice(0, stopCount));
      head.stopCount = stopCount;
    };
  }

  /** Returns whether it was. */
  pollIfDue(): boolean {
    if (!this.isPollDue) return false;
    this.isPollDue = false;
    const situation = this.situation();
    const { machine } = this;
    const [{ announcer }, { name }] = [this.services.relay, this.history];
    const closedStopId = machine.takeClosedStopId();
    const effects = machine.poll(situation);
    const gist = this.gist();
    // Devices are told before the store is, so that a stop never waits for a disk.
    if (closedStopId) announcer.cutShort(name, closedStopId);
    if (gist !== this.notedGist) announcer.note(name, machine.standing);
    this.notedGist = gist;
    for (const effect of effects) this.carryOut(effect);

    const isStored = gist === this.committedGist || this.host.commit();
    if (isStored) this.committedGist = gist;
    this.pollAfter(Math.min(machine.nextPollAtMs(situation) - situation.nowMs, isStored ? Infinity : REPEAT_MS));
    return true;
  }

  view(): Pick<State, 'collisionDetected' | 'pauseRemainingSeconds' | 'waitingFor' | 'lastStop'> {
    const { machine } = this;
    const { clock, relay } = this.services;
    const { round } = machine.state;
    return {
      collisionDetected: this.isHolding && (round?.reason === 'collision' || round?.details.collisions !== undefined),
      pauseRemainingSeconds: machine.pauseRemainingMs(clock.monotonicMs()) / 1000,
      waitingFor: this.isHolding ? machine.waitingFor(this.situation()) : relay.isAwaitingBacklog ? ['broker'] : [],
      lastStop: round && stopRecordOf(round),
    };
  }

  /** For a deleted simulation: ends any stop, and leaves no retained status behind. */
  withdraw(): void {
    this.services.relay.announcer.withdraw(this.history.name);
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
    const { clock, relay } = this.services;
    const time = secondsOf(this.history.simulation.now);
    const round = { ...cause, stopId: relay.nextStopId(), time, timestamp: clock.wallMs() };
    this.tell((machine) => this.record(machine.stop(round, clock.monotonicMs())));
  }

  private record(round: Round): void {
    const { stops, head } = this.history;
    stops.push(round);
    head.stopCount = stops.end;
  }

  private measure(entry: Acknowledgement, status: 'stopped' | 'restarted'): void {
    if (entry[`${status}IsUpperBound`]) return;
    const command = status === 'stopped' ? 'stop' : 'restart';
    const source = entry.participant === undefined ? 'instance' : 'participant';
    this.services.metrics.ackLatency.observe({ command, source }, (entry[`${status}Ms`] ?? 0) / 1000);
  }

  /** What must be durable. Acks need not be: they are asked for again. */
  private gist(): string {
    const { phase, round, isHeld, isClosing, publishedAtWallMs } = this.machine.state;
    return [phase, round?.stopId, isHeld, isClosing, publishedAtWallMs].join();
  }

  private situation(): Situation {
    const { clock, relay, pool } = this.services;
    const { participants, ackTimeoutSeconds } = this.history.simulation.scenario;
    return {
      nowMs: clock.monotonicMs(),
      wallMs: clock.wallMs(),
      isBrokerUp: relay.isBrokerUp,
      owners: this.host.owners(),
      instanceCount: pool.peers.length,
      participants,
      ackTimeoutMs: 1000 * ackTimeoutSeconds,
    };
  }

  private carryOut(effect: Effect): void {
    if (effect.type === 'publish') this.services.relay.announcer.publish(this.history.name, effect);
    else if (effect.type === 'reload') this.host.reload(effect.instanceIds);
    else this.host.onRelease();
  }
}

/** A copy, since acks are still added to the present round. */
export function stopRecordOf({ stopId, reason, time, timestamp, acks, refusedAcks = [] }: StopRecord): StopRecord {
  return { stopId, reason, time, timestamp, acks: acks.map((ack) => ({ ...ack })), refusedAcks };
}
