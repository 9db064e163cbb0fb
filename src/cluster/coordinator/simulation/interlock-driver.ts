import { emergencyOf } from '../../interlock/emergency-latch.js';
import { MasterInterlock, type Round, type Situation } from '../../interlock/master-interlock.js';
import {
  compareStopIds,
  type HeardAck,
  type HeardFlaw,
  type Quotation,
  type StopHeading,
} from '../../interlock/messages.js';
import { listedCollisionOf, MOST_LISTED_COLLISIONS } from '../../interlock/packet-size-limit.js';
import { withRefusal } from '../../interlock/refused-acks.js';
import type { Acknowledgement, Collision, State, StopRecord } from '../../../core/model/state-types.js';
import { secondsOf } from '../../../core/basics/time.js';
import type { History } from '../history/history.js';
import type { Lookahead } from '../instances/order-flights-ahead.js';
import type { Announcement, Briefing } from '../worker-messages.js';
import type { Services } from './shared-services.js';

/** What is to be done after a poll, in this order. Devices are told before the store is, so a stop waits for no disk. */
export interface InterlockTasks {
  announcement?: Announcement;
  /** A command is being repeated for these instances, which may have lost their portions. */
  reloadIds: number[];
  isRoundOver: boolean;
  /** Then call `noteCommit`. */
  needsCommit: boolean;
}

/** Gives one simulation's interlock its situation, keeps its record of stops, and says what it wants done. */
export class InterlockDriver {
  readonly machine: MasterInterlock;
  /** When to poll next. */
  dueAtMs = 0;
  private emergencyCount: number;
  private releasedAtMs: number | undefined;
  private announcedGist: string | undefined;
  private committedGist: string;

  constructor(
    private readonly history: History,
    private readonly lookahead: Lookahead,
    private readonly services: Services,
    { standing: told, emergencyCount, releasedAtMs }: Briefing,
  ) {
    const { cluster, clock } = services;
    const now = { nowMs: clock.monotonicMs(), wallMs: clock.wallMs() };
    this.machine = new MasterInterlock(`${cluster.view.epoch}-0`, history.head.interlock, now);
    this.emergencyCount = emergencyCount;
    this.releasedAtMs = releasedAtMs;
    this.committedGist = this.gist();
    const round = told && this.machine.catchUp(told, now);
    if (round) this.record(round);
    // The last worker may have ended that stop, and gone before it heard of the next.
    if (!emergencyOf(told) || (this.machine.emergency && this.machine.mark.isStopped)) return;
    this.stopForEmergency(told?.stop);
    if (!told?.isHeld) this.machine.releaseHold();
  }

  get isHolding(): boolean {
    return this.machine.state.phase !== 'running';
  }

  /** A stop has yet to be acked by an instance. */
  get isStoppingInstances(): boolean {
    const { phase, round } = this.machine.state;
    if (phase !== 'stopping' || !round) return false;
    const hasAcked = (id: number) => round.acks.some((ack) => ack.instanceId === id && ack.stoppedMs !== undefined);
    return !this.owners().every(hasAcked);
  }

  /** Why time must not move on by itself, if participants' acks have timed out. */
  get silence(): string | undefined {
    const { silent } = this.machine.state;
    if (silent.length === 0) return undefined;
    // As the reason of a pause, it must still be true after a late ack.
    return `participant ${silent.join(', ')} did not ack in time; Resume goes on, with or without the ack`;
  }

  /** The instances that own a pendulum or a cart. */
  owners(): number[] {
    return this.lookahead.owners(this.history.simulation.world.bodies);
  }

  /** Changes the state machine. It takes effect at the next poll, which is then due. */
  tell(change?: (machine: MasterInterlock) => void): void {
    change?.(this.machine);
    this.dueAtMs = 0;
  }

  stopFor(collisions: readonly Collision[], pauseMs: number): void {
    const listed = collisions.slice(0, MOST_LISTED_COLLISIONS).map(listedCollisionOf);
    this.stop({ reason: 'collision', details: { collisionCount: collisions.length, collisions: listed }, pauseMs });
  }

  /** Catches up with the stops, releases and restarts that the main thread has accepted. */
  hearEmergency({ standing, emergencyCount, countAtStop, releasedAtMs }: Briefing): void {
    if (emergencyCount <= this.emergencyCount) return;
    if (countAtStop > this.emergencyCount) this.stopForEmergency(standing?.stop);
    this.emergencyCount = emergencyCount;
    this.releasedAtMs = releasedAtMs;
    if (!standing?.isHeld) this.machine.releaseHold();
    if (!standing?.awaitsStart) this.machine.start();
    this.tell();
  }

  /** For Start and Resume. One that was asked for before the release, and has waited since, restarts no device. */
  start(askedAtMs: number): void {
    if (askedAtMs >= (this.releasedAtMs ?? -Infinity)) this.tell((machine) => machine.start());
  }

  /** Returns why it did not count, if that is worth saying. */
  hearAck(ack: HeardAck | HeardFlaw, quotation: Quotation, heardAtMs: number): string | undefined {
    const { machine } = this;
    const { entry, refusal } =
      ack.kind === 'ack' ? machine.hear(ack, this.situation(heardAtMs)) : { refusal: ack.reason };
    const { round } = machine.state;
    if (refusal !== undefined && round && this.isHolding)
      round.refusedAcks = withRefusal(round.refusedAcks ?? [], { ...quotation, reason: refusal });
    if (entry && ack.kind === 'ack') {
      this.tell();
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

  poll(nowMs: number): InterlockTasks {
    const { machine, emergencyCount } = this;
    const situation = this.situation(nowMs);
    const closedStopId = machine.takeClosedStopId();
    const effects = machine.poll(situation);
    const publications = effects.flatMap((effect) => (effect.type === 'publish' ? effect : []));
    const gist = this.gist();
    const hasNews = `${gist} ${emergencyCount}` !== this.announcedGist || publications.length > 0 || closedStopId;
    this.announcedGist = `${gist} ${emergencyCount}`;
    this.dueAtMs = Math.max(nowMs + 1, machine.nextPollAtMs(situation));
    return {
      announcement: hasNews ? { standing: machine.standing, emergencyCount, closedStopId, publications } : undefined,
      reloadIds: effects.flatMap((effect) => (effect.type === 'reload' ? effect.instanceIds : [])),
      isRoundOver: effects.some(({ type }) => type === 'over'),
      needsCommit: gist !== this.committedGist,
    };
  }

  /** With a time, the commit has not been made, and is asked for again then. */
  noteCommit(retryAtMs?: number): void {
    if (retryAtMs !== undefined) this.dueAtMs = Math.min(this.dueAtMs, retryAtMs);
    else this.committedGist = this.gist();
  }

  view(): Pick<State, 'collisionDetected' | 'pauseRemainingSeconds' | 'waitingFor' | 'lastStop' | 'emergency'> {
    const { machine, isHolding } = this;
    const { round } = machine.state;
    const nowMs = this.services.clock.monotonicMs();
    const awaitedBesides = this.services.cluster.view.isAwaitingBacklog ? ['broker'] : [];
    return {
      collisionDetected: isHolding && (round?.reason === 'collision' || round?.details.collisions !== undefined),
      pauseRemainingSeconds: machine.pauseRemainingMs(nowMs) / 1000,
      waitingFor: isHolding ? machine.waitingFor(this.situation(nowMs)) : awaitedBesides,
      lastStop: round && stopRecordOf(round),
      emergency: machine.emergency,
    };
  }

  /** The relay may have published the heading already, so it is kept, unless a stop of this simulation's has overtaken it. */
  private stopForEmergency(heading?: StopHeading): void {
    const { round } = this.machine.state;
    const isLatest = heading && (!round || compareStopIds(heading.stopId, round.stopId) > 0);
    this.stop(
      { reason: 'emergency', source: heading?.source, details: {}, pauseMs: 0 },
      isLatest ? heading : undefined,
    );
  }

  private stop(cause: Pick<Round, 'reason' | 'source' | 'details' | 'pauseMs'>, heading?: StopHeading): void {
    const { clock, cluster } = this.services;
    const { stopId, timestamp } = heading ?? { stopId: cluster.nextStopId(), timestamp: clock.wallMs() };
    const round = { ...cause, stopId, time: secondsOf(this.history.simulation.now), timestamp };
    this.tell((machine) => this.record(machine.stop(round, clock.monotonicMs())));
  }

  private record(round: Round): void {
    const { stops, head } = this.history;
    stops.push(round);
    head.stopCount = stops.end;
  }

  private measure(entry: Acknowledgement, status: 'stopped' | 'restarted'): void {
    if (entry[`${status}IsUpperBound`]) return;
    this.services.timings.ackTimings.push({
      command: status === 'stopped' ? 'stop' : 'restart',
      source: entry.participant === undefined ? 'instance' : 'participant',
      seconds: (entry[`${status}Ms`] ?? 0) / 1000,
    });
  }

  /** What must be durable. Acks need not be: they are asked for again. */
  private gist(): string {
    const { phase, round, isClosing, publishedAtWallMs } = this.machine.state;
    return [phase, round?.stopId, this.machine.emergency, isClosing, publishedAtWallMs].join();
  }

  private situation(nowMs: number): Situation {
    const { clock, cluster } = this.services;
    const { participants, ackTimeoutSeconds } = this.history.simulation.scenario;
    return {
      nowMs,
      wallMs: clock.wallMs(),
      isBrokerUp: cluster.view.isBrokerUp,
      owners: this.owners(),
      instanceCount: cluster.peers.length,
      participants: this.services.isAlone ? [] : participants,
      ackTimeoutMs: 1000 * ackTimeoutSeconds,
    };
  }
}

/** A copy, since acks are still added to the present round. */
export function stopRecordOf(record: StopRecord): StopRecord {
  const { stopId, reason, time, timestamp, source, acks, refusedAcks = [] } = record;
  return {
    stopId,
    reason,
    time,
    timestamp,
    ...(source && { source }),
    acks: acks.map((ack) => ({ ...ack })),
    refusedAcks,
  };
}
