import { KEPT } from '../../basics/limits.js';
import type { StopRecord } from '../../model/state-types.js';

/** A participant's slowest ack in ms; or why there is none by which to judge it against `mostMs`. */
export function slowestAckMs(
  stops: readonly StopRecord[] | undefined,
  participant: string,
  mostMs: number,
): { actual: number } | { reason: string } {
  if (!stops) return { reason: 'it can be checked only on a cluster' };
  if (stops.length === 0) return { reason: 'there was no stop to acknowledge' };
  if (stops.length >= KEPT.stops)
    return { reason: `it cannot be checked, since only the latest ${KEPT.stops} stops are kept` };
  let slowestMs = 0;
  for (const stop of stops) {
    const ack = stop.acks.find((one) => one.participant === participant) ?? {};
    for (const [command, latencyMs, isUpperBound] of [
      ['stop', ack.stoppedMs, ack.stoppedIsUpperBound],
      ['restart', ack.restartedMs, ack.restartedIsUpperBound],
    ] as const) {
      const subject = `the ${command} at ${stop.time} s`;
      if (latencyMs === undefined) return { reason: `${subject} had no ack${refusalsIn(stop)}` };
      if (isUpperBound && latencyMs > mostMs) {
        const bound = `it took at most ${Math.ceil(latencyMs)} ms`;
        return {
          reason: `how soon ${subject} was acked is unknown, since the master or the broker was away; ${bound}`,
        };
      }
      slowestMs = Math.max(slowestMs, latencyMs);
    }
  }
  return { actual: slowestMs };
}

function refusalsIn({ refusedAcks = [] }: StopRecord): string {
  const refusals = refusedAcks.map(
    ({ topic, payload, reason }) => `${topic} had ${JSON.stringify(payload)}, but ${reason}`,
  );
  return refusals.length === 0 ? '' : ` that counted: ${refusals.join('; ')}`;
}
