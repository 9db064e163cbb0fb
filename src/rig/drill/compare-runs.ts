// How a disturbed run differs from the undisturbed one.
import type { EventRecord, State } from '../../core/model/state-types.js';

/** docs/reference/checks.md lists them, with their comments. */
interface FailureKinds {
  /** The hash after a command or a recovery is not the undisturbed one. */
  mismatch: true;
  /** Time is behind an acknowledged command, or `ListEvents` lacks an acknowledged event. */
  lost: true;
  /** Time is ahead of the commands, or `ListEvents` has an event too often. */
  doubled: true;
  /** An acknowledged emergency stop, or its release and restart, had no effect; or a deletion ended a hold. */
  'lost-stop': true;
  /** Devices were restarted after an emergency stop, without a release of that stop and then a start. */
  restart: true;
  /** A call had no answer, or the cluster was not healthy, for 60 s. */
  hang: true;
  /** Anything else, such as a refused call. */
  error: true;
}

export interface Failure {
  kind: keyof FailureKinds;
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
