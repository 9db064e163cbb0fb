// Judges each ack and each state as it comes, by the command in force and by what the script has just tried.
import type { Clock } from '../../cluster/coordinator/io-interfaces.js';
import { readMessage, type HeardAck, type Mark } from '../../cluster/interlock/messages.js';
import { excerptOf, senderOf } from '../../cluster/interlock/refused-acks.js';
import { Asks } from './pending-acks.js';
import { readState } from './payloads.js';
import type { CheckOptions, Incoming } from './io-interfaces.js';
import type { Blame } from './verdicts.js';

/** MQTT keeps order only within a topic and a QoS, so an ack may overtake the state that was sent before it. */
const OVERTAKING_MS = 50;

/** Whom to blame for an unasked ack of a restart, for any other, and for moving during a stop. */
export interface Suspicions {
  onRestartAck?: Blame;
  onAck?: Blame;
  onMove?: Blame;
}

export const wordFor = (isStopped: boolean): string => (isStopped ? 'stop' : 'restart');

export class Observer {
  readonly asks = new Asks();
  readonly stateTopic: string;
  suspicions: Suspicions = {};
  /** The command in force, and whether it has been acked since it was last asked for. */
  mark: Mark = { stopId: '0-0', isStopped: false };
  isAcked = false;
  /** Until then, a device may be answering what an earlier master left in its session or on the broker. */
  isJudging = false;
  /** It has said that it stands, and has had no restart since. */
  mustStand = false;
  /** Undefined while unknown. */
  isMoving: boolean | undefined;
  hasSpoken = false;
  hasToldState = false;
  hasMoved = false;
  hasMovedInStop = false;
  /** It moves in a stop with no cause, so no cause is to be blamed. */
  isRestless = false;
  hasUnreadableState = false;
  lastAnswerAtMs = -Infinity;
  /** Why the latest message that looked like an ack did not count. */
  nearMiss: string | undefined;
  private ownConnection: number | undefined;

  constructor(
    private readonly options: CheckOptions,
    private readonly clock: Clock,
    private readonly fail: (blame: Blame) => void,
  ) {
    this.stateTopic = `${options.prefix}/device/${options.name}/state`;
  }

  expect(mark: Mark): void {
    this.asks.withdraw(mark.isStopped);
    this.mark = mark;
    this.isAcked = false;
    this.nearMiss = undefined;
    this.mustStand &&= mark.isStopped;
  }

  hear(message: Incoming): void {
    const { prefix } = this.options;
    const { topic, payload } = message;
    if (topic === this.stateTopic) this.hearState(payload);
    else if (topic === `${prefix}/ack/stopped` || topic === `${prefix}/ack/restarted`) this.hearAck(message);
    else if (/(^|\/)ack(\/|$)/.test(topic))
      this.nearMiss = `A message came on ${excerptOf(topic)}, but acks go on ${prefix}/ack/stopped and ${prefix}/ack/restarted.`;
  }

  private hearState(payload: string): void {
    const state = readState(payload);
    this.hasUnreadableState ||= !state && payload !== '';
    if (!state) return;
    const wasMoving = this.isMoving;
    this.isMoving = state.moving;
    this.hasSpoken = this.hasToldState = true;
    this.hasMoved ||= state.moving;
    if (!state.moving || wasMoving || !this.mustStand || this.isRestless) return;
    this.hasMovedInStop = true;
    const reason = `It moved again during the stop ${this.mark.stopId}, with no restart. Only that stop's restart may end it, not a timer or a status that says "stopped".`;
    this.fail(this.suspicions.onMove ?? { id: 'staysStopped', reason });
  }

  private hearAck(message: Incoming): void {
    const { name, prefix } = this.options;
    const ack = readMessage(prefix, message);
    if (ack?.kind === 'ack' && senderOf(ack) === name) {
      this.ownConnection = message.connection;
      this.hasSpoken = true;
      this.judge(ack);
      return;
    }
    const sender = ack?.kind === 'ack' ? senderOf(ack) : undefined;
    const flaw = ack?.kind === 'flaw' ? ack.reason : `it must have "participant": ${JSON.stringify(name)}`;
    this.nearMiss =
      sender === undefined
        ? `An ack came that the master would refuse: ${flaw}.`
        : `An ack came under the name ${JSON.stringify(excerptOf(sender))}, not ${JSON.stringify(name)}.`;
    // Other devices may share the broker.
    const isFromDevice = message.connection !== undefined && message.connection === this.ownConnection;
    const isOwn = isFromDevice || (sender === undefined && message.payload.includes(JSON.stringify(name)));
    if (isOwn && this.isJudging) this.fail(this.suspicions.onAck ?? { id: 'acks', reason: this.nearMiss });
  }

  private judge(ack: HeardAck): void {
    const { stopId, isStopped } = this.mark;
    const nowMs = this.clock.monotonicMs();
    const isAwaited = !this.isAcked && ack.isStop === isStopped;
    const hasWrongId = ack.isStop === isStopped && (ack.stopId ?? stopId) !== stopId;
    if (this.asks.take(ack, nowMs)) this.lastAnswerAtMs = nowMs;
    else if (!this.isJudging) return;
    else if (hasWrongId && this.asks.take({ ...ack, stopId }, nowMs)) {
      const reason = `It acked the ${wordFor(isStopped)} ${stopId} with the stopId ${ack.stopId ?? ''}, which the master would not count. Send back the command's own, or none.`;
      this.fail({ id: 'acks', reason });
    } else this.fail(this.blameForUnasked(ack));
    if (!isAwaited) return;
    this.isAcked = true;
    if (isStopped && this.isJudging) this.requireStanding();
  }

  private blameForUnasked({ isStop }: HeardAck): Blame {
    const { onRestartAck, onAck } = this.suspicions;
    const circumstance = isStop === this.mark.isStopped ? 'more often than it was sent' : 'while none was in force';
    const reason = `It acked a ${wordFor(isStop)} ${circumstance}. Ack once for each command that comes, never on a timer or in answer to an ack.`;
    return (isStop ? undefined : onRestartAck) ?? onAck ?? { id: 'unasked', reason };
  }

  private requireStanding(): void {
    const { mark, mustStand } = this;
    this.mustStand = true;
    // If it has moved in mid-stop, that has been blamed on its cause.
    if (!this.isMoving || mustStand) return;
    this.clock.after(OVERTAKING_MS, () => {
      if (!this.isMoving || this.mark !== mark) return;
      const reason = `It acked the stop ${mark.stopId} while its state said that it was moving. Stop, publish {"moving":false}, and only then ack, also when the stop is repeated meanwhile.`;
      this.fail({ id: 'staysStopped', reason });
    });
  }
}
