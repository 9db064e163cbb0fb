// The master's side of the interlock, for one simulation:  running → stopping → stopped → restarting → running.
// Inputs only change the state. `poll` moves it on and says what to publish, so a lost message is simply due again.
import type { Acknowledgement, Pair, StopRecord } from '../model/reports.js';
import type { Channel, HeardAck, Mark } from './messages.js';

export const REPEAT_MS = 1_000;

export type InterlockPhase = 'running' | 'stopping' | 'stopped' | 'restarting';

export interface Round extends StopRecord {
  /** Further fields of the stop's payload. */
  details: { collisions?: Pair[] };
  pauseMs: number;
}

export interface InterlockState {
  phase: InterlockPhase;
  /** The present round, or else the last. */
  round?: Round;
  /** An emergency stop holds the round until it is released. */
  isHeld: boolean;
  /** The round was cut short, and its restart has yet to be published. */
  isClosing: boolean;
  /** Since 1970, for the next master: this one goes by its monotonic clock. */
  pauseEndsAtWallMs: number;
  /** Participants whose acks have timed out, and those that the round goes on without. */
  silent: string[];
  excused: string[];
}

export interface Situation {
  /** A monotonic time, and the time since 1970. */
  nowMs: number;
  wallMs: number;
  isBrokerUp: boolean;
  /** The instances that own a pendulum. */
  owners: readonly number[];
  participants: readonly string[];
  /** 0 waits without end. */
  ackTimeoutMs: number;
}

export type Effect =
  | { type: 'publish'; channel: Channel; payload: object }
  /** A command is being repeated for these instances, which may have lost their state. */
  | { type: 'reload'; instanceIds: number[] }
  | { type: 'release' };

export function idleInterlock(): InterlockState {
  return { phase: 'running', isHeld: false, isClosing: false, pauseEndsAtWallMs: 0, silent: [], excused: [] };
}

export class MasterInterlock {
  private firstPublishedAtMs: number | undefined;
  /** The same, but renewed after an outage of the broker, which is not a participant's fault. */
  private waitingSinceMs: number | undefined;
  private publishAtMs = 0;
  private publishedStatus: string | undefined;

  private pauseEndsAtMs: number;

  /** `floorStopId` is above every stop of earlier masters, and below this one's. `state` may be one of theirs. */
  constructor(
    private readonly floorStopId: string,
    readonly state = idleInterlock(),
    { nowMs, wallMs } = { nowMs: 0, wallMs: 0 },
  ) {
    this.pauseEndsAtMs = nowMs + Math.min(state.pauseEndsAtWallMs - wallMs, state.round?.pauseMs ?? 0);
  }

  get mark(): Mark {
    const { phase, round } = this.state;
    return { stopId: round?.stopId ?? this.floorStopId, isStopped: phase === 'stopping' || phase === 'stopped' };
  }

  /** A stop during another takes its place, and inherits its hold, its cause and what is left of its pause. */
  stop(round: Omit<Round, 'acks'>, nowMs: number): Round {
    const { state } = this;
    const details = this.mark.isStopped ? { ...state.round?.details, ...round.details } : round.details;
    state.round = { ...round, details, pauseMs: Math.max(round.pauseMs, this.pauseRemainingMs(nowMs)), acks: [] };
    state.isHeld ||= round.reason === 'emergency';
    state.isClosing = false;
    state.silent = [];
    state.excused = [];
    this.enter('stopping');
    return state.round;
  }

  releaseHold(): void {
    this.state.isHeld = false;
  }

  skipPause(): void {
    if (this.state.round) this.state.round.pauseMs = 0;
    this.pauseEndsAtMs = this.state.pauseEndsAtWallMs = 0;
  }

  excuseSilent(): void {
    this.state.excused.push(...this.state.silent.splice(0));
  }

  /** Ends the round without waiting for anyone. */
  close(): void {
    if (this.state.phase === 'running') return;
    Object.assign(this.state, { isClosing: true, isHeld: false, silent: [] });
    this.enter('running');
  }

  /** Whatever was published may have been missed. */
  republish(): void {
    this.publishAtMs = 0;
    this.publishedStatus = undefined;
  }

  /** What the poll at `polledAtMs` published first went out only now, once it was durable. Acks are timed from here. */
  notePublished(polledAtMs: number, nowMs: number): void {
    if (this.firstPublishedAtMs === polledAtMs) this.firstPublishedAtMs = nowMs;
  }

  /** Returns the entry that the ack has filled in, if it was awaited. */
  hear(ack: HeardAck, situation: Situation): Acknowledgement | undefined {
    const { phase, round } = this.state;
    if (!round || phase !== (ack.isStop ? 'stopping' : 'restarting') || this.firstPublishedAtMs === undefined) return;
    if (ack.stopId !== undefined && ack.stopId !== round.stopId) return;
    const isInstance =
      ack.participant === undefined && ack.stopId !== undefined && situation.owners.some((id) => id === ack.instanceId);
    const name = ack.participant ?? String(ack.instanceId);
    const entry = this.awaited(situation).find((one) =>
      isInstance ? one.instanceId === ack.instanceId : one.participant === name,
    );
    if (!entry) return;
    entry[ack.isStop ? 'stoppedMs' : 'restartedMs'] = situation.nowMs - this.firstPublishedAtMs;
    this.state.silent = this.state.silent.filter((silent) => silent !== entry.participant);
    return entry;
  }

  poll(situation: Situation): Effect[] {
    const effects: Effect[] = [];
    if (!situation.isBrokerUp) this.waitingSinceMs = undefined;
    for (let before; before !== this.state.phase;) {
      before = this.state.phase;
      if (situation.isBrokerUp) effects.push(...this.duePublications(situation));
      effects.push(...this.moveOn(situation));
    }
    return effects;
  }

  /** When to poll again if nothing is heard. */
  nextPollAtMs({ isBrokerUp, ackTimeoutMs, nowMs }: Situation): number {
    const { phase, isHeld } = this.state;
    if (phase === 'stopped') return isHeld ? Infinity : this.pauseEndsAtMs;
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
    return [...(situation.isBrokerUp ? names : ['broker']), ...(this.state.isHeld ? ['emergency release'] : [])];
  }

  private enter(phase: InterlockPhase): void {
    this.state.phase = phase;
    this.firstPublishedAtMs = this.waitingSinceMs = undefined;
    this.publishAtMs = 0;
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
    const { nowMs, wallMs: timestamp } = situation;
    const effects: Effect[] = [];
    const awaited = this.awaited(situation);
    const isRepeat = this.firstPublishedAtMs !== undefined;
    const isCommanding = (phase === 'stopping' || phase === 'restarting') && (!isRepeat || awaited.length > 0);
    if (round && (isCommanding || state.isClosing) && nowMs >= this.publishAtMs) {
      const { stopId, reason, time, details } = round;
      if (isRepeat)
        effects.push({ type: 'reload', instanceIds: awaited.flatMap(({ instanceId }) => instanceId ?? []) });
      effects.push(
        phase === 'stopping'
          ? {
              type: 'publish',
              channel: 'collision/stop',
              payload: { type: 'stop', reason, timestamp: round.timestamp, stopId, time, ...details },
            }
          : { type: 'publish', channel: 'collision/restart', payload: { type: 'restart', timestamp, stopId } },
      );
      this.firstPublishedAtMs ??= nowMs;
      this.waitingSinceMs ??= nowMs;
      this.publishAtMs = nowMs + REPEAT_MS;
      state.isClosing = false;
    }
    const status = `${phase} ${this.mark.stopId}`;
    if (status !== this.publishedStatus) {
      this.publishedStatus = status;
      effects.push({ type: 'publish', channel: 'status', payload: { phase, stopId: this.mark.stopId, timestamp } });
    }
    return effects;
  }

  private moveOn(situation: Situation): Effect[] {
    const { state, firstPublishedAtMs } = this;
    const { nowMs, ackTimeoutMs } = situation;
    if (state.phase === 'stopped' && !state.isHeld && nowMs >= this.pauseEndsAtMs) this.enter('restarting');
    else if (firstPublishedAtMs !== undefined && (state.phase === 'stopping' || state.phase === 'restarting')) {
      const awaited = this.awaited(situation);
      if (awaited.length === 0) {
        const pauseMs = state.round?.pauseMs ?? 0;
        this.pauseEndsAtMs = nowMs + pauseMs;
        state.pauseEndsAtWallMs = situation.wallMs + pauseMs;
        const isOver = state.phase === 'restarting';
        this.enter(isOver ? 'running' : 'stopped');
        return isOver ? [{ type: 'release' }] : [];
      }
      const isLate = ackTimeoutMs > 0 && nowMs >= (this.waitingSinceMs ?? Infinity) + ackTimeoutMs;
      if (isLate) state.silent = awaited.flatMap(({ participant }) => participant ?? []);
    }
    return [];
  }
}
