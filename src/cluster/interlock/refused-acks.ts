// Why a message that came as an ack did not count, and what a stop's record keeps of that.
import type { RefusedAck } from '../../core/model/state-types.js';
import type { HeardAck, InterlockPhase } from './messages.js';

const MOST_REASONS = 5;
const MOST_QUOTED_CHARACTERS = 120;

/** Enough of a payload to know it by. */
export function excerptOf(text: string): string {
  if (text.length <= MOST_QUOTED_CHARACTERS) return text;
  // Half of a surrogate pair could not be encoded.
  return `${text.slice(0, MOST_QUOTED_CHARACTERS).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A device may give its name in either field. */
export function senderOf({ participant, instanceId }: HeardAck): string | undefined {
  return participant ?? instanceId?.toString();
}

export interface Circumstances {
  phase: InterlockPhase;
  /** Of the present round, or else the last. */
  stopId: string | undefined;
  participants: readonly string[];
  excused: readonly string[];
  instanceCount: number;
}

/** For an ack that was not awaited, and is no repeat. Nothing, if there is nothing to learn from it. */
export function refusalOf(ack: HeardAck, circumstances: Circumstances): string | undefined {
  const { phase, stopId = '', participants, excused, instanceCount } = circumstances;
  const { instanceId, isStop } = ack;
  const sender = senderOf(ack);
  // Devices answer the restart of a stop that was cut short, and the status that they read on connecting.
  if (phase === 'running' && !isStop) return undefined;
  if (sender === undefined) return 'it has no participant, which is the name of its sender';
  if (!participants.includes(sender)) {
    const isFormerOwner = typeof instanceId === 'number' && instanceId < instanceCount && ack.stopId !== undefined;
    if (isFormerOwner && ack.participant === undefined) return undefined;
    const names = excerptOf(participants.join(', ')) || 'none';
    return `"${excerptOf(sender)}" is not among the scenario's participants (${names})`;
  }
  if (phase === 'running') return 'no stop is in force';
  if ((ack.stopId ?? stopId) !== stopId) return `its stopId is not that of this stop, ${stopId}`;
  if (excused.includes(sender)) return 'it came after its timeout, and Resume had gone on without it';
  if (isStop && phase !== 'stopping') return 'it came after the acks for the stop were in';
  return `it came before the ${isStop ? 'stop' : 'restart'} was published`;
}

/** Keeps the first message for each topic and reason, and counts the rest. Past the limit, the last entry is the latest. */
export function withRefusal(earlier: readonly RefusedAck[], refusal: Omit<RefusedAck, 'count'>): RefusedAck[] {
  const index = earlier.findIndex(({ topic, reason }) => topic === refusal.topic && reason === refusal.reason);
  if (index >= 0) return earlier.with(index, { ...earlier[index], count: earlier[index].count + 1 });
  return [...earlier.slice(0, MOST_REASONS - 1), { ...refusal, count: 1 }];
}
