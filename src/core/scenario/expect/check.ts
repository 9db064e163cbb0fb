import { type BodyId, describeBody } from '../../model/control-loop-types.js';
import type { Collision, EngineState, StopRecord } from '../../model/state-types.js';
import type { Swing } from '../../model/swing-types.js';
import type { BandMeter } from './track-bounds-over-time.js';
import type { Expectations, ExpectedAck, ExpectedPeriod, ExpectedState, StateField } from './schema.js';
import { STATE_FIELDS, STATE_UNITS } from './schema.js';
import { slowestAckMs } from './slowest-ack.js';
import { boundsJudge, settlingJudge, type Span, type SpanJudge } from './bounds-and-settling.js';
import { type Measured, near, type Verdict, Wording, type WrittenUnits } from './verdict.js';

type Motion = { id: BodyId } & Partial<Record<StateField, number>>;
type End = Pick<EngineState, 'collisionCount' | 'stateHash'> & { pendulums: ({ id: number } & Swing)[] };

/** The present instant of a run. */
export interface Moment {
  motionOf(id: BodyId): Motion | undefined;
  showTo(meter: BandMeter): void;
}

const WHY_NO_PERIOD: Partial<Record<Swing['motion'], string>> = {
  irregular: 'its motion is irregular',
  'at-rest': 'it is at rest',
  'no-whole-swing': 'it made no whole swing by the end',
};

/** Judges one run by what it is shown. It only looks, so it cannot change the result. */
export class ExpectationCheck {
  firstCollision: Collision | undefined;
  /** Absent where there is no interlock. */
  stops: StopRecord[] | undefined;
  missedSamples: Measured = { reason: 'it can be checked only on a cluster' };
  /** They are to be shown all the motion, and the end of the run. */
  readonly openMeters = new Set<BandMeter>();
  /** The latest time first. */
  private readonly looks: { time: number; look(moment: Moment): unknown }[];
  private readonly seen = new Map<ExpectedState, Motion | undefined>();
  private readonly judges: SpanJudge[];
  private readonly wording: Wording;

  constructor(
    readonly expect: Expectations,
    units: WrittenUnits = new Map(),
  ) {
    const { states = [], bounds = [], settling = [] } = expect;
    this.wording = new Wording(units);
    this.judges = [
      ...bounds.map((expected, index) => boundsJudge(expected, `expect.bounds[${index}]`)),
      ...settling.map((expected, index) => settlingJudge(expected, `expect.settling[${index}]`)),
    ];
    this.looks = [
      ...states.map((state) => ({
        time: state.time,
        look: (moment: Moment) => this.seen.set(state, moment.motionOf(idOf(state))),
      })),
      ...this.judges.flatMap(({ spans }) => spans).flatMap((span) => this.endsOf(span)),
    ].sort((p, q) => q.time - p.time);
  }

  get hasSpans(): boolean {
    return this.judges.length > 0;
  }

  /** Whether it judges more than a final state and a cluster's own records. */
  get needsMotion(): boolean {
    const { firstCollisionTime, states = [], period = [] } = this.expect;
    return this.hasSpans || firstCollisionTime !== undefined || states.length + period.length > 0;
  }

  /** The run must halt there, and let it `look`. */
  get nextTime(): number {
    return this.looks.at(-1)?.time ?? Infinity;
  }

  look(moment: Moment): void {
    this.looks.pop()?.look(moment);
  }

  verdicts(end: End): Verdict[] {
    const { collisionCount, firstCollisionTime, stateHash, missedDeadlines } = this.expect;
    const { states = [], period = [], slowestAcks = [] } = this.expect;
    const { wording } = this;
    const verdicts: Verdict[] = [];
    if (collisionCount)
      verdicts.push(wording.verdict(near('expect.collisionCount', collisionCount, { actual: end.collisionCount })));
    if (firstCollisionTime) {
      const measured = this.firstCollision
        ? { actual: this.firstCollision.time }
        : { reason: 'there was no collision' };
      verdicts.push(wording.verdict({ ...near('expect.firstCollisionTime', firstCollisionTime, measured), unit: 's' }));
    }
    verdicts.push(
      ...states.flatMap((state, index) => this.stateVerdicts(state, `expect.states[${index}]`)),
      ...this.judges.flatMap((judge) => judge.verdicts(wording)),
      ...period.map((expected, index) => this.periodVerdict(expected, `expect.period[${index}]`, end)),
    );
    if (stateHash !== undefined) {
      const [expected, actual] = [stateHash.toLowerCase(), end.stateHash];
      const passed = expected === actual;
      verdicts.push(wording.verdict({ field: 'expect.stateHash', passed, expected, actual, tolerance: 0 }));
    }
    if (missedDeadlines !== undefined)
      verdicts.push(wording.verdict(atMost('expect.missedDeadlines', missedDeadlines, 0, this.missedSamples)));
    return verdicts.concat(slowestAcks.map((ack, index) => this.ackVerdict(ack, `expect.slowestAcks[${index}]`)));
  }

  /**
   * The least room that an expectation had left, as a share of what it allows: 1 in the middle, 0 at the limit, and below
   * 0 past it. It is −∞ if one had nothing to measure. An exact match tells of no room, so it does not count.
   */
  marginOf(verdicts: readonly Verdict[]): number {
    const margins = verdicts.map(({ passed, expected, actual, tolerance, isUpperBound, isLowerBound }) => {
      if (isUpperBound ?? isLowerBound) return Infinity;
      if (typeof actual !== 'number' || typeof expected !== 'number') return passed ? Infinity : -Infinity;
      return passed && tolerance === 0 ? Infinity : (tolerance - Math.abs(actual - expected)) / (tolerance || 1);
    });
    const ofSpans = this.judges.map((judge) => judge.margin());
    const least = [...margins, ...ofSpans].reduce((p, q) => Math.min(p, q), Infinity);
    if (verdicts.every(({ passed }) => passed)) return Math.max(0, least);
    return least < 0 ? least : -Infinity;
  }

  private endsOf(span: Span): ExpectationCheck['looks'] {
    const { meter, fromTime, toTime } = span;
    const turning = (stage: Span['stage']) => (moment: Moment) => {
      moment.showTo(meter);
      span.stage = stage;
      return stage === 'open' ? this.openMeters.add(meter) : this.openMeters.delete(meter);
    };
    const start = { time: fromTime, look: turning('open') };
    return toTime === undefined ? [start] : [start, { time: toTime, look: turning('past') }];
  }

  private stateVerdicts(state: ExpectedState, path: string): Verdict[] {
    const motion = this.seen.get(state);
    const noun = state.cart === undefined ? 'pendulum' : 'cart';
    const reason = this.seen.has(state) ? `the ${noun} does not exist then` : 'the run ended before then';
    const subject = `${describeBody(idOf(state))} at ${this.wording.amount(state.time, 's', `${path}.time`)}`;
    return STATE_FIELDS.flatMap((field) => {
      const [target, actual] = [state[field], motion?.[field]];
      if (!target) return [];
      const finding = near(
        `${path}.${field}`,
        target,
        actual === undefined ? { reason: motion ? `the ${noun} has no ${field} then` : reason } : { actual },
      );
      return this.wording.verdict({ ...finding, subject, unit: STATE_UNITS[field] });
    });
  }

  private periodVerdict(expected: ExpectedPeriod, path: string, { pendulums }: End): Verdict {
    const { pendulum = pendulums.at(0)?.id } = expected;
    const { period, motion } = pendulums.find(({ id }) => id === pendulum) ?? {};
    const reason = (motion && WHY_NO_PERIOD[motion]) ?? 'the pendulum does not exist at the end';
    const finding = near(path, expected, period === undefined ? { reason } : { actual: period });
    const subject = pendulum === undefined ? undefined : describeBody(pendulum);
    return this.wording.verdict({ ...finding, subject, unit: 's' });
  }

  private ackVerdict({ participant, atMostMs, toleranceMs }: ExpectedAck, path: string): Verdict {
    const finding = atMost(path, atMostMs, toleranceMs, slowestAckMs(this.stops, participant, atMostMs + toleranceMs));
    return this.wording.verdict(
      { ...finding, subject: `participant ${JSON.stringify(participant)}`, unit: 'ms' },
      { valuePaths: [`${path}.atMostMs`], tolerancePath: `${path}.toleranceMs` },
    );
  }
}

const idOf = ({ pendulum, cart = '' }: ExpectedState): BodyId => pendulum ?? cart;

function atMost(field: string, expected: number, tolerance: number, measured: Measured) {
  const passed = 'actual' in measured && measured.actual <= expected + tolerance;
  return { field, passed, expected, ...measured, tolerance, isUpperBound: true };
}
