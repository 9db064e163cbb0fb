// The master's part, as the script plays it: commands with their statuses and repeats, and the waits between them.
import type { Clock } from '../../cluster/coordinator/io-interfaces.js';
import { REPEAT_MS } from '../../cluster/interlock/master-interlock.js';
import {
  availabilityTopicOf,
  restartCommand,
  statusReport,
  stopCommand,
  type InterlockPhase,
  type Mark,
  type Publication,
} from '../../cluster/interlock/messages.js';
import { MOST_PACKET_BYTES, packetBytesOf, packetOf } from '../../cluster/interlock/packet-size-limit.js';
import { Clients } from './connected-clients.js';
import { Observer, wordFor, type Suspicions } from './judge-messages.js';
import type { CheckBroker, CheckOptions, Incoming, Outgoing } from './io-interfaces.js';
import { Transcript } from './transcript.js';
import { Verdicts, type Blame, type CheckId } from './verdicts.js';
import { Waiter } from './waiter.js';

const LEAST_HOLD_MS = 1000;
/** Past the timeout, to tell a late ack from none. */
const LATE_WAIT_MS = 5000;
/** A device is taken to have ignored a message after this, and half as long again as its slowest reaction. */
const LEAST_QUIET_MS = 400;

/** The device has stopped answering, so nothing more can be learnt. */
export class Unanswered extends Error {}

export const inSeconds = (ms: number): string => `${Number((ms / 1000).toFixed(2))} s`;

const keyOf = ({ topic, payload }: Incoming | Outgoing): string => `${topic} ${payload.toString()}`;

const FILLER = 'x';

/** Where the prefix has left no room for a name, JSON allows spaces. */
function grown(payload: string, spareBytes: number): string {
  const named = payload.replace(`"${FILLER}"`, `"${FILLER.repeat(1 + spareBytes)}"`);
  return named === payload ? payload + ' '.repeat(spareBytes) : named;
}

/** What a missing ack would mean. */
export interface Doubt {
  id?: CheckId;
  hint?: string;
}

export class StandIn {
  readonly verdicts = new Verdicts();
  readonly transcript: Transcript;
  readonly waiter: Waiter;
  readonly observer: Observer;
  readonly clients: Clients;
  /** The prefix, without a simulation's name. */
  readonly cluster: string;
  epoch: number;
  counter = 0;
  isEmergency = false;
  slowestAckMs: number | undefined;
  private readonly sentMessages = new Set<string>();
  private slowestReactionMs = 0;
  private lastAskAtMs = 0;
  private stoppedAtMs = 0;
  private startsOnRestart = true;

  constructor(
    readonly options: CheckOptions,
    readonly broker: CheckBroker,
    readonly clock: Clock,
  ) {
    this.transcript = new Transcript(clock);
    this.waiter = new Waiter(clock);
    this.observer = new Observer(options, clock, (blame) => this.fail(blame));
    this.clients = new Clients(`${options.prefix}/collision/stop`);
    this.cluster = options.prefix.replace(/\/sim\/[^/]+$/, '');
    // As a master's is, so that the device obeys this check after the last master, and the next master after this check.
    this.epoch = clock.wallMs();
  }

  get quietMs(): number {
    return LEAST_QUIET_MS + 1.5 * this.slowestReactionMs;
  }

  fail(blame: Blame): void {
    this.verdicts.fail(blame, this.transcript.excerpt());
  }

  /** An outside broker is never asked to retain anything, so nothing is left there however the check ends. */
  send(message: Outgoing): void {
    const sent = { ...message, retain: message.retain && this.broker.cutOff !== undefined };
    this.sentMessages.add(keyOf(sent));
    this.transcript.addMessage('sent', sent);
    this.broker.publish(sent);
  }

  isEcho(message: Incoming): boolean {
    return !message.retain && message.connection === undefined && this.sentMessages.has(keyOf(message));
  }

  /** A stop is made as large as a master's can be, by the name of an obstacle or by its source. */
  messageOf(publication: Publication, prefix = this.options.prefix): Outgoing {
    const packet = packetOf(prefix, publication);
    const spareBytes = Math.max(0, MOST_PACKET_BYTES - packetBytesOf(packet.topic, packet.payload));
    const payload = publication.channel === 'collision/stop' ? grown(packet.payload, spareBytes) : packet.payload;
    return { ...packet, payload, qos: 1, retain: publication.channel === 'status' };
  }

  commandOf({ stopId, isStopped }: Mark): Publication {
    const timestamp = this.clock.wallMs();
    if (!isStopped) return restartCommand(stopId, timestamp);
    const heading = { stopId, time: this.transcript.seconds, timestamp };
    if (this.isEmergency) return stopCommand({ ...heading, reason: 'emergency', source: FILLER });
    const collisions = [{ pendulum: 0, obstacle: FILLER, point: { x: 0, y: 0 } }];
    return stopCommand({ ...heading, reason: 'collision' }, { collisions });
  }

  statusOf(phase: InterlockPhase): Outgoing {
    const isHeld = this.isEmergency && this.observer.mark.isStopped;
    return this.messageOf(statusReport({ phase, isHeld }, this.observer.mark.stopId, this.clock.wallMs()));
  }

  sendAvailability(payload: 'online' | 'offline'): void {
    this.send({ topic: availabilityTopicOf(this.cluster), payload, qos: 1, retain: true });
  }

  sendCommand(): void {
    this.observer.asks.add(this.observer.mark);
    this.lastAskAtMs = this.clock.monotonicMs();
    this.send(this.messageOf(this.commandOf(this.observer.mark)));
  }

  sendStatus(phase: InterlockPhase): void {
    this.allowAckOfStatus();
    this.send(this.statusOf(phase));
  }

  allowAckOfStatus(): void {
    this.lastAskAtMs = this.clock.monotonicMs();
    this.observer.asks.add(this.observer.mark, this.lastAskAtMs + this.options.ackTimeoutMs + this.quietMs);
  }

  /** Puts the next stop in force, and tells nobody. */
  numberStop(): void {
    this.observer.expect({ stopId: `${this.epoch}-${++this.counter}`, isStopped: true });
  }

  async stop(doubt: Doubt = {}, { isSentTwice = false } = {}): Promise<void> {
    if (!doubt.id) this.transcript.beginStep();
    this.numberStop();
    if (isSentTwice) this.sendCommand();
    await this.command(doubt);
    await this.confirmStop();
  }

  async confirmStop(): Promise<void> {
    this.stoppedAtMs = this.clock.monotonicMs();
    this.sendStatus('stopped');
    await this.settle();
    this.observer.asks.withdraw(false);
  }

  hold(): Promise<void> {
    return this.waiter.pass(this.stoppedAtMs + LEAST_HOLD_MS - this.clock.monotonicMs());
  }

  async restart(doubt: Doubt = {}): Promise<void> {
    const { observer, waiter, clock } = this;
    await this.hold();
    if (!doubt.id) this.transcript.beginStep();
    observer.expect({ stopId: observer.mark.stopId, isStopped: false });
    const sentAtMs = clock.monotonicMs();
    await this.command(doubt);
    this.sendStatus('running');
    // A stop shows most if it meets the device in motion. But nothing obliges a device to move.
    if (observer.hasToldState && this.startsOnRestart) {
      this.startsOnRestart = await waiter.until(() => observer.isMoving === true, this.options.ackTimeoutMs);
      if (this.startsOnRestart) this.noteReaction(clock.monotonicMs() - sentAtMs);
    }
    await this.settle();
  }

  /** Sends the command in force, and throws unless it is acked in time. */
  async command({ id = 'acks', hint }: Doubt): Promise<void> {
    const { observer, clock, options } = this;
    const { stopId, isStopped } = observer.mark;
    const sentAtMs = clock.monotonicMs();
    this.sendCommand();
    this.sendStatus(isStopped ? 'stopping' : 'restarting');
    const isInTime = await this.repeatUntilAcked(options.ackTimeoutMs);
    const isAcked = isInTime || (await this.repeatUntilAcked(LATE_WAIT_MS));
    const tookMs = clock.monotonicMs() - sentAtMs;
    if (isAcked) this.slowestAckMs = Math.max(this.slowestAckMs ?? 0, Math.round(tookMs));
    this.noteReaction(tookMs);
    if (isInTime) return;
    const subject = `the ${wordFor(isStopped)} ${stopId}`;
    const place = `${options.prefix}/ack/${isStopped ? 'stopped' : 'restarted'}`;
    const sentences = isAcked
      ? [
          `It acked ${subject} after ${inSeconds(tookMs)}, and ${inSeconds(options.ackTimeoutMs)} is allowed (--ack-timeout).`,
        ]
      : [`It did not ack ${subject} on ${place} in ${inSeconds(tookMs)}.`, observer.nearMiss ?? this.absence() ?? hint];
    this.fail({ id, reason: sentences.join(' ').trim() });
    throw new Unanswered();
  }

  async repeatUntilAcked(limitMs: number): Promise<boolean> {
    const endMs = this.clock.monotonicMs() + limitMs;
    for (;;) {
      const [nowMs, repeatAtMs] = [this.clock.monotonicMs(), this.lastAskAtMs + REPEAT_MS];
      if (await this.waiter.until(() => this.observer.isAcked, Math.min(endMs, repeatAtMs) - nowMs)) return true;
      if (endMs <= repeatAtMs) return false;
      this.sendCommand();
    }
  }

  /** Waits until the device has said all that it is going to about what it was asked. */
  async settle(quietMs = this.quietMs): Promise<void> {
    const leftMs = () => Math.max(this.lastAskAtMs, this.observer.lastAnswerAtMs) + quietMs - this.clock.monotonicMs();
    while (leftMs() > 0) await this.waiter.pass(leftMs());
  }

  /** Does what the device should ignore, and gives it time to fail to. */
  async tempt(suspicions: Suspicions, act: () => void | Promise<void>): Promise<void> {
    this.transcript.beginStep();
    this.observer.suspicions = suspicions;
    await act();
    await this.waiter.pass(this.quietMs);
    this.observer.suspicions = {};
  }

  private noteReaction(ms: number): void {
    this.slowestReactionMs = Math.max(this.slowestReactionMs, ms);
  }

  private absence(): string | undefined {
    const hasLeft = this.broker.cutOff && this.clients.listening.size === 0;
    return hasLeft ? 'It has lost its connection or its subscription: see whether it crashed.' : undefined;
  }
}
