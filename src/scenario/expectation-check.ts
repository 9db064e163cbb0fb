import { KEPT } from '../model/limits.js';
import type { Collision, EngineState, StopRecord } from '../model/reports.js';
import { type Expectations, type ExpectedAck, STATE_FIELDS, STATE_UNITS, type StateField } from './expectations.js';
import { slowestAckMs } from './slowest-ack.js';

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

/** A pendulum's, whose id is a number, or a cart's. */
type Motion = { id: number | string } & Partial<Record<StateField, number>>;
type Measured = { actual: number } | { reason: string };

/** Judges one run by what it is shown. It only looks, so it cannot change the result. */
export class ExpectationCheck {
  /** The oldest that is still listed. */
  firstCollision: Collision | undefined;
  /** Absent where there is no interlock. */
  stops: StopRecord[] | undefined;
  /** The latest time first. */
  private readonly looks: { time: number; index: number; id: Motion['id'] }[];
  private readonly seen = new Map<number, Motion | undefined>();

  constructor(readonly expect: Expectations) {
    this.looks = (expect.states ?? [])
      .map(({ time, pendulum, cart = '' }, index) => ({ time, index, id: pendulum ?? cart }))
      .sort((p, q) => q.time - p.time);
  }

  /** The run must halt there, and let it `look`. */
  get nextTime(): number {
    return this.looks.at(-1)?.time ?? Infinity;
  }

  /** The pendulums that it has to see, now that the run has reached `time`, as it was given. */
  idsDueAt(time: number): number[] {
    return this.looks.slice(this.firstDueAt(time)).flatMap(({ id }) => (typeof id === 'number' ? id : []));
  }

  look(time: number, { pendulums, carts }: Record<'pendulums' | 'carts', readonly Motion[]>): void {
    const byId = new Map([...pendulums, ...carts].map((motion) => [motion.id, motion]));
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
      const noun = state.cart === undefined ? 'pendulum' : 'cart';
      const reason = this.seen.has(index) ? `the ${noun} does not exist then` : 'the run ended before then';
      const subject = `${noun} ${JSON.stringify(state[noun])} at ${state.time} s`;
      for (const field of STATE_FIELDS) {
        const actual = motion?.[field];
        const measured = actual === undefined ? { reason } : { actual };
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

  private firstDueAt(time: number): number {
    return this.looks.findLastIndex((look) => look.time > time) + 1;
  }

  private firstCollisionTime(): Measured {
    const { firstCollision } = this;
    if (!firstCollision) return { reason: 'there was no collision' };
    if (firstCollision.number === 1) return { actual: firstCollision.time };
    return { reason: `it cannot be checked, since only the latest ${KEPT.collisions} collisions are kept` };
  }

  private ackVerdict({ participant, atMostMs, toleranceMs }: ExpectedAck, index: number): Verdict {
    const measured = slowestAckMs(this.stops, participant, atMostMs + toleranceMs);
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
}

function near(field: string, { value, tolerance }: { value: number; tolerance: number }, measured: Measured): Verdict {
  const passed = 'actual' in measured && Math.abs(measured.actual - value) <= tolerance;
  return { field: `expect.${field}`, passed, expected: value, ...measured, tolerance };
}
