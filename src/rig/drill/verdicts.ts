// How a disturbed run differs from the undisturbed one.
import type { EventRecord, State } from '../../core/model/reports.js';

export interface Failure {
  kind: 'mismatch' | 'lost' | 'doubled' | 'lost-stop' | 'restart' | 'hang' | 'error';
  message: string;
}

export type Mark = Pick<State, 'time' | 'stateHash'>;

export function compareStates(actual: Mark, expected: Mark, when: string): Failure[] {
  if (actual.time !== expected.time) {
    const kind = actual.time < expected.time ? 'lost' : 'doubled';
    return [{ kind, message: `${when}, the time is ${actual.time} s and should be ${expected.time} s` }];
  }
  if (actual.stateHash === expected.stateHash) return [];
  const message = `${when}, the hash at ${actual.time} s is ${actual.stateHash} and should be ${expected.stateHash}`;
  return [{ kind: 'mismatch', message }];
}

export function compareEvents(actual: EventRecord[], expected: EventRecord[]): Failure[] {
  const surplus = new Map<string, number>();
  const count = (records: EventRecord[], change: number) => {
    for (const key of records.map(describeEvent)) surplus.set(key, (surplus.get(key) ?? 0) + change);
  };
  count(actual, 1);
  count(expected, -1);
  return [...surplus].flatMap(([event, extraCount]): Failure[] => {
    if (extraCount === 0) return [];
    return extraCount < 0
      ? [{ kind: 'lost', message: `ListEvents lacks the ${event}` }]
      : [{ kind: 'doubled', message: `ListEvents has one ${event} too many` }];
  });
}

/** Without the id, which one lost or doubled event would shift for all after it. */
function describeEvent({ kind, status, event: { time, push } }: EventRecord): string {
  const size = push ? ` of pendulum ${push.pendulum} by ${push.angularVelocity ?? 0} rad/s` : '';
  return `${status} ${kind}${size} at ${time} s`;
}
