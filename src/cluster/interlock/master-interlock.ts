// The master's side of the interlock, for one simulation:  running → stopping → stopped → restarting → running.
// Inputs only change the state. `poll` moves it on and says what to publish, so a lost message is simply due again.
import type { Acknowledgement, Emergency, StopRecord } from '../../core/model/state-types.js';
import { emergencyOf, latchOf, type Latch } from './emergency-latch.js';
import {
  compareStopIds,
  restartCommand,
  statusReport,
  stopCommand,
  type HeardAck,
  type InterlockPhase,
  type Mark,
  type Publication,
  type StopDetails,
  type StopHeading,
} from './messages.js';
import { refusalOf, senderOf } from './refused-acks.js';

export const REPEAT_MS = 1_000;
const AWAITED_IN = { held: 'emergency release', released: 'start' };

export interface Round extends StopRecord {
  /** Further fields of the stop's payload. */
  details: StopDetails;
  pauseMs: number;
}

export interface InterlockState extends Latch {
  phase: InterlockPhase;
  /** The present round, or else the last. */
  round?: Round;
  /** The round was cut short, and its restart has yet to be seen to. */
  isClosing: boolean;
  /** Since 1970, for the next master: this one goes by its monotonic clock. */
  pauseEndsAtWallMs: number;
  /** The same, for the first publication of the present command. */
  publishedAtWallMs?: number;
  /** Participants whose acks have timed out, and those that the round goes on without. */
  silent: string[];
  excused: string[];
}

/** As much of the state as devices have been told. */
export interface Standing extends Latch {
  phase: InterlockPhase;
  stop?: StopHeading & { pauseMs?: number };
}

export interface Situation {
  /** A monotonic time, and the time since 1970. */
  nowMs: number;
  wallMs: number;
  isBrokerUp: boolean;
  /** The instances that own a pendulum. */
  owners: readonly number[];
  instanceCount: number;
  participants: readonly string[];
  /** 0 waits without end. */
  ackTimeoutMs: number;
}

export type Effect =
  | ({ type: 'publish' } & Publication)
  /** A command is being repeated for these instances, which may have lost their state. */
  | { type: 'reload'; instanceIds: number[] }
  | { type: 'over' };

export function idleInterlock(): InterlockState {
  return { phase: 'running', isHeld: false, isClosing: false, pauseEndsAtWallMs: 0, silent: [], excused: [] };
}

export class MasterInterlock {
  /** Whether this master has published the present command. */
  private isPublished = false;
  /** Acks are timed from the first publication by any master. */
  private timedFromMs: number | undefined;
  /** Since then the master or the broker has been away, so an ack may have gone unheard. */
  private hasBeenDeaf = false;
  /** Timeouts count from here. It is renewed after an outage, which is not a participant's fault. */
  private waitingSinceMs: number | undefined;
  private publishAtMs = 0;
  private publishedStatus: string | undefined;

  private pauseEndsAtMs: number;

  /** `floorStopId` is above every stop of earlier masters, and below this one's. `state` may be one of theirs. */
  constructor(
    private readonly floorStopId: string,
    readonly state = idleInterlock(),
    now = { nowMs: 0, wallMs: 0 },
  ) {
    this.pauseEndsAtMs = now.nowMs + Math.min(state.pauseEndsAtWallMs - now.wallMs, state.round?.pauseMs ?? 0);
    this.inheritTiming(now);
  }

  /** With no stop in force it is at least the floor, since devices may know of a stop that the state does not. */
  get mark(): Mark {
    const { phase, round } = this.state;
    const isFloor = !round || (phase === 'running' && compareStopIds(round.stopId, this.floorStopId) < 0);
    return {
      stopId: isFloor ? this.floorStopId : round.stopId,
      isStopped: phase === 'stopping' || phase === 'stopped',
    };
  }

  get emergency(): Emergency | undefined {
    return emergencyOf(this.state);
  }

  get standing(): Standing {
    const { phase, isHeld, awaitsStart, round } = this.state;
    if (!round) return { phase, isHeld };
    const { stopId, reason, time, timestamp, source, pauseMs } = round;
    return { phase, isHeld, awaitsStart, stop: { stopId, reason, time, timestamp, source, pauseMs } };
  }

  /**
   * Takes in what the last master told devices and could not store, and returns the round if that is a new one. It is
   * seen through even if its collision was lost with that master, and is yet to be met again.
   */
  catchUp(told: Standing, now: { nowMs: number; wallMs: number }): Round | undefined {
    const { state } = this;
    if (!told.stop) return undefined;
    const order = state.round ? compareStopIds(told.stop.stopId, state.round.stopId) : 1;
    const isOver = state.phase === 'running' && (order === 0 || told.phase === 'running');
    if (order < 0 || isOver) return undefined;
    const round = order > 0 ? this.stop({ pauseMs: 0, ...told.stop, details: {} }, now.nowMs) : undefined;
    Object.assign(state, latchOf(emergencyOf(told)));
    // A device that has had the restart would ignore the stop.
    if ((told.phase === 'restarting' || told.phase === 'running') && state.phase !== 'restarting')
      this.enter('restarting');
    this.inheritTiming(now);
    return round;
  }

  /** Returns what undoes every change until the next poll. */
  savepoint(): () => void {
    const [fields, state] = [Object.assign({}, this), { round: undefined, ...this.state }];
    return () => void Object.assign(Object.assign(this, fields).state, state);
  }

  /** A stop during another takes its place, and inherits its hold, its cause and what is left of its pause. */
  stop(round: Omit<Round, 'acks'>, nowMs: number): Round {
    const { state } = this;
    const details = this.mark.isStopped ? { ...state.round?.details, ...round.details } : round.details;
    const isEmergency = round.reason === 'emergency';
    const source = !isEmergency && this.emergency ? state.round?.source : round.source;
    const pauseMs = Math.max(round.pauseMs, this.pauseRemainingMs(nowMs));
    state.round = { ...round, ...(source !== undefined && { source }), details, pauseMs, acks: [] };
    if (isEmergency) Object.assign(state, latchOf('held'));
    state.isClosing = false;
    state.silent = [];
    state.excused = [];
    this.enter('stopping');
    return state.round;
  }

  releaseHold(): void {
    if (this.state.isHeld) Object.assign(this.state, latchOf('released'));
  }

  /** Lets the round go on to its restart, unless it is held. */
  start(): void {
    this.state.awaitsStart = false;
  }

  skipPause(): void {
    if (this.state.round) this.state.round.pauseMs = 0;
    this.pauseEndsAtMs = this.state.pauseEndsAtWallMs = 0;
  }

  excuseSilent(): void {
    const { silent, excused } = this.state;
    Object.assign(this.state, { silent: [], excused: [...excused, ...silent] });
  }

  /** Ends the round without waiting for anyone. Of an emergency stop's, it ends only what a collision had asked for. */
  close(): void {
    if (this.state.phase === 'running') return;
    if (this.emergency) {
      this.skipPause();
      if (this.state.round) this.state.round.details = {};
      return;
    }
    Object.assign(this.state, { isClosing: true, silent: [] });
    this.enter('running');
  }

  /** Of a round that has been cut short since this was last asked. Its restart is owed, though no ack is awaited. */
  takeClosedStopId(): string | undefined {
    const { isClosing, round } = this.state;
    this.state.isClosing = false;
    return isClosing ? round?.stopId : undefined;
  }

  /** Whatever was published may have been missed. */
  republish(): void {
    this.publishAtMs = 0;
    this.publishedStatus = undefined;
  }

  /** Returns the entry that the ack has filled in; or why it does not count, unless it is only a harmless repeat. */
  hear(ack: HeardAck, situation: Situation): { entry?: Acknowledgement; refusal?: string } {
    const { phase, round } = this.state;
    const { instanceId, stopId, isStop } = ack;
    const participant = senderOf(ack);
    const isInstance =
      ack.participant === undefined &&
      stopId !== undefined &&
      situation.owners.some((ownerId) => ownerId === instanceId);
    const isOwn = (one: Acknowledgement) =>
      isInstance ? one.instanceId === instanceId : one.participant === participant;
    const field = isStop ? 'stopped' : 'restarted';
    const isOfRound = participant !== undefined && (stopId ?? round?.stopId) === round?.stopId;
    const isDue = isOfRound && phase === (isStop ? 'stopping' : 'restarting');
    const entry = isDue ? this.awaited(situation).find(isOwn) : undefined;
    if (!entry || this.timedFromMs === undefined || situation.nowMs < this.timedFromMs) {
      const isRepeat = isOfRound && round?.acks.find(isOwn)?.[`${field}Ms`] !== undefined;
      return isRepeat || isInstance
        ? {}
        : { refusal: refusalOf(ack, { ...situation, ...this.state, stopId: round?.stopId }) };
    }
    entry[`${field}Ms`] = situation.nowMs - this.timedFromMs;
    if (this.hasBeenDeaf) entry[`${field}IsUpperBound`] = true;
    this.state.silent = this.state.silent.filter((silent) => silent !== entry.participant);
    return { entry };
  }

  poll(situation: Situation): Effect[] {
    const effects: Effect[] = [];
    if (!situation.isBrokerUp) {
      this.waitingSinceMs = undefined;
      this.hasBeenDeaf = this.timedFromMs !== undefined;
    }
    for (let before; before !== this.state.phase;) {
      before = this.state.phase;
      if (situation.isBrokerUp) effects.push(...this.duePublications(situation));
      effects.push(...this.moveOn(situation));
    }
    return effects;
  }

  /** When to poll again if nothing is heard. */
  nextPollAtMs({ isBrokerUp, ackTimeoutMs, nowMs }: Situation): number {
    const { phase } = this.state;
    if (phase === 'stopped') return this.emergency ? Infinity : this.pauseEndsAtMs;
    if (phase === 'running' || !isBrokerUp) return Infinity;
    const timeoutAtMs = (this.waitingSinceMs ?? Infinity) + ackTimeoutMs;
    return Math.min(this.publishAtMs, timeoutAtMs > nowMs ? timeoutAtMs : Infinity);
  }

  pauseRemainingMs(nowMs: number): number {
    const { phase, round } = this.state;
    if (phase === 'stopping') return round?.pauseMs ?? 0;
    return phase === 'stopped' ? Math.max(0, this.pauseEndsAtMs - nowMs) : 0;
  }

  waitingFor(situation: Situation): string[] {
    if (this.state.phase === 'running') return [];
    const names = this.awaited(situation).map(({ instanceId, participant }) =>
      participant === undefined ? `instance ${instanceId ?? '?'}` : `participant ${participant}`,
    );
    const { emergency } = this;
    return [...(situation.isBrokerUp ? names : ['broker']), ...(emergency ? [AWAITED_IN[emergency]] : [])];
  }

  private enter(phase: InterlockPhase): void {
    this.state.phase = phase;
    this.state.publishedAtWallMs = this.timedFromMs = this.waitingSinceMs = undefined;
    this.isPublished = this.hasBeenDeaf = false;
    this.publishAtMs = 0;
  }

  /** Where the time of publication was not stored, that of the round's beginning bounds it. */
  private inheritTiming({ nowMs, wallMs }: { nowMs: number; wallMs: number }): void {
    const { phase, round, publishedAtWallMs = round?.timestamp } = this.state;
    if (publishedAtWallMs === undefined || (phase !== 'stopping' && phase !== 'restarting')) return;
    this.state.publishedAtWallMs = publishedAtWallMs;
    this.timedFromMs = nowMs - Math.max(0, wallMs - publishedAtWallMs);
    this.hasBeenDeaf = true;
  }

  /** Who has yet to ack the present command. Owners can change in mid-round, so their entries are made as needed. */
  private awaited({ owners, participants }: Situation): Acknowledgement[] {
    const { phase, round, excused } = this.state;
    if (!round || (phase !== 'stopping' && phase !== 'restarting')) return [];
    const entryFor = (who: Acknowledgement): Acknowledgement =>
      round.acks.find((one) => one.instanceId === who.instanceId && one.participant === who.participant) ??
      round.acks[round.acks.push(who) - 1];
    return [
      ...owners.map((instanceId) => entryFor({ instanceId })),
      ...participants.filter((name) => !excused.includes(name)).map((participant) => entryFor({ participant })),
    ].filter((entry) => entry[phase === 'stopping' ? 'stoppedMs' : 'restartedMs'] === undefined);
  }

  private duePublications(situation: Situation): Effect[] {
    const { state } = this;
    const { phase, round } = state;
    const { nowMs, wallMs } = situation;
    const effects: Effect[] = [];
    const awaited = this.awaited(situation);
    const isCommanding = (phase === 'stopping' || phase === 'restarting') && (!this.isPublished || awaited.length > 0);
    if (round && isCommanding && nowMs >= this.publishAtMs) {
      if (this.isPublished)
        effects.push({ type: 'reload', instanceIds: awaited.flatMap(({ instanceId }) => instanceId ?? []) });
      const command = phase === 'stopping' ? stopCommand(round, round.details) : restartCommand(round.stopId, wallMs);
      effects.push({ type: 'publish', ...command });
      this.isPublished = true;
      state.publishedAtWallMs ??= wallMs;
      this.timedFromMs ??= nowMs;
      this.waitingSinceMs ??= nowMs;
      this.publishAtMs = nowMs + REPEAT_MS;
    }
    // For a device that has connected to a new broker before the status was there again.
    if (round && phase === 'stopped' && this.publishedStatus === undefined)
      effects.push({ type: 'publish', ...stopCommand(round, round.details) });
    const status = [phase, this.mark.stopId, this.emergency].join();
    if (status !== this.publishedStatus) {
      this.publishedStatus = status;
      effects.push({ type: 'publish', ...statusReport(this.standing, this.mark.stopId, wallMs) });
    }
    return effects;
  }

  private moveOn(situation: Situation): Effect[] {
    const { state } = this;
    const { nowMs, ackTimeoutMs } = situation;
    if (state.phase === 'stopped' && !this.emergency && nowMs >= this.pauseEndsAtMs) this.enter('restarting');
    else if (this.isPublished) {
      const awaited = this.awaited(situation);
      if (awaited.length === 0) {
        const pauseMs = state.round?.pauseMs ?? 0;
        this.pauseEndsAtMs = nowMs + pauseMs;
        state.pauseEndsAtWallMs = situation.wallMs + pauseMs;
        const isOver = state.phase === 'restarting';
        // A scenario that was loaded during a hold may lack those who were silent.
        state.silent = [];
        this.enter(isOver ? 'running' : 'stopped');
        return isOver ? [{ type: 'over' }] : [];
      }
      const isLate = ackTimeoutMs > 0 && nowMs >= (this.waitingSinceMs ?? Infinity) + ackTimeoutMs;
      if (isLate) state.silent = awaited.flatMap(({ participant }) => participant ?? []);
    }
    return [];
  }
}
