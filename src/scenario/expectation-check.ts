import { KEPT } from '../model/limits.js';
import type { Collision, EngineState, PendulumState, StopRecord } from '../model/reports.js';
import { instantOf, secondsOf } from '../model/time.js';
import { type Expectations, type ExpectedAck, STATE_FIELDS, STATE_UNITS } from './expectations.js';

export interface Verdict {
  /** Its path in the file, such as "expect.states[0].angle". */
  field: string;
  /** Whose value it is, where the field does not say. */
  subject?: string;
  passed: boolean;
  expected: number | string;
  /** Absent if the run gave none; `reason` then says why. */
  actual?: number | string;
  reason?: string;
  tolerance: number;
  unit?: string;
  /** Any value below `expected` passes too. */
  isUpperBound?: boolean;
}

type Motion = Pick<PendulumState, 'id' | keyof typeof STATE_UNITS>;
type Measured = { actual: number } | { reason: string };

/** Judges one run by what it is shown. It only looks, so it cannot change the result. */
export class ExpectationCheck {
  /** The oldest that is still listed. */
  firstCollision: Collision | undefined;
  /** Absent where there is no interlock. */
  stops: StopRecord[] | undefined;
  /** The latest time first. */
  private readonly looks: { time: number; index: number; id: number }[];
  private readonly seen = new Map<number, Motion | undefined>();

  constructor(readonly expect: Expectations) {
    this.looks = (expect.states ?? [])
      .map(({ time, pendulum }, index) => ({ time, index, id: pendulum }))
      .sort((p, q) => q.time - p.time);
  }

  /** The run must halt there, and let it `look`. */
  get nextTime(): number {
    return this.looks.at(-1)?.time ?? Infinity;
  }

  /** The pendulums that it has to see, now that the run is at `time`. */
  idsDueAt(time: number): number[] {
    return this.looks.slice(this.firstDueAt(time)).map(({ id }) => id);
  }

  look(time: number, pendulums: readonly Motion[]): void {
    const byId = new Map(pendulums.map((pendulum) => [pendulum.id, pendulum]));
    for (const { index, id } of this.looks.splice(this.firstDueAt(time))) this.seen.set(index, byId.get(id));
  }

  verdicts(end: Pick<EngineState, 'collisionCount' | 'stateHash'>): Verdict[] {
    const { collisionCount, firstCollisionTime, states = [], stateHash, slowestAcks = [] } = this.expect;
    const verdicts: Verdict[] = [];
    if (collisionCount) verdicts.push(near('collisionCount', collisionCount, { actual: end.collisionCount }));
    if (firstCollisionTime) {
      verdicts.push({ ...near('firstCollisionTime', firstCollisionTime, this.firstCollisionTime()), unit: 's' });
    }
    states.forEach((state, index) => {
      const motion = this.seen.get(index);
      const reason = this.seen.has(index) ? 'the pendulum does not exist then' : 'the run ended before then';
      const subject = `pendulum ${state.pendulum} at ${state.time} s`;
      for (const field of STATE_FIELDS) {
        const measured = motion ? { actual: motion[field] } : { reason };
        const verdict = state[field] && near(`states[${index}].${field}`, state[field], measured);
        if (verdict) verdicts.push({ ...verdict, subject, unit: STATE_UNITS[field] });
      }
    });
    if (stateHash !== undefined) {
      const [expected, actual] = [stateHash.toLowerCase(), end.stateHash];
      verdicts.push({ field: 'expect.stateHash', passed: expected === actual, expected, actual, tolerance: 0 });
    }
    return verdicts.concat(slowestAcks.map((ack, index) => this.ackVerdict(ack, index)));
  }

  /** An expected time counts as the instant that it rounds to. */
  private firstDueAt(time: number): number {
    return this.looks.findLastIndex((look) => secondsOf(instantOf(look.time)) > time) + 1;
  }

  private firstCollisionTime(): Measured {
    const { firstCollision } = this;
    if (!firstCollision) return { reason: 'there was no collision' };
    if (firstCollision.number === 1) return { actual: firstCollision.time };
    return { reason: `it cannot be checked, since only the latest ${KEPT.collisions} collisions are kept` };
  }

  private ackVerdict({ participant, atMostMs, toleranceMs }: ExpectedAck, index: number): Verdict {
    const measured = this.slowestAckMs(participant);
    return {
      field: `expect.slowestAcks[${index}]`,
      passed: 'actual' in measured && measured.actual <= atMostMs + toleranceMs,
      expected: atMostMs,
      ...measured,
      tolerance: toleranceMs,
      subject: `participant ${JSON.stringify(participant)}`,
      unit: 'ms',
      isUpperBound: true,
    };
  }

  private slowestAckMs(participant: string): Measured {
    const { stops } = this;
    if (!stops) return { reason: 'it can be checked only on a cluster' };
    if (stops.length === 0) return { reason: 'there was no stop to acknowledge' };
    if (stops.length >= KEPT.stops) {
      return { reason: `it cannot be checked, since only the latest ${KEPT.stops} stops are kept` };
    }
    let slowestMs = 0;
    for (const { acks, time } of stops) {
      const { stoppedMs, restartedMs } = acks.find((ack) => ack.participant === participant) ?? {};
      if (stoppedMs === undefined) return { reason: `the stop at ${time} s had no ack` };
      if (restartedMs === undefined) return { reason: `the restart at ${time} s had no ack` };
      slowestMs = Math.max(slowestMs, stoppedMs, restartedMs);
    }
    return { actual: slowestMs };
  }
}

function near(field: string, { value, tolerance }: { value: number; tolerance: number }, measured: Measured): Verdict {
  const passed = 'actual' in measured && Math.abs(measured.actual - value) <= tolerance;
  return { field: `expect.${field}`, passed, expected: value, ...measured, tolerance };
}
