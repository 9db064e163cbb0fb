// What a stop's record says of the messages that came as acks and did not count.
import type { RefusedAck } from '../model/reports.js';

const MOST_REASONS = 5;
const MOST_QUOTED_CHARACTERS = 120;

/** Enough of a payload to know it by. */
export function excerptOf(text: string): string {
  if (text.length <= MOST_QUOTED_CHARACTERS) return text;
  // Half of a surrogate pair could not be encoded.
  return `${text.slice(0, MOST_QUOTED_CHARACTERS).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Keeps the first message for each topic and reason, and counts the rest. Past the limit, the last entry is the latest. */
export function withRefusal(earlier: readonly RefusedAck[], refusal: Omit<RefusedAck, 'count'>): RefusedAck[] {
  const index = earlier.findIndex(({ topic, reason }) => topic === refusal.topic && reason === refusal.reason);
  if (index >= 0) return earlier.with(index, { ...earlier[index], count: earlier[index].count + 1 });
  return [...earlier.slice(0, MOST_REASONS - 1), { ...refusal, count: 1 }];
}
