// The expectations about a span of time: bounds, and settling.
import { describeBody } from '../../model/control-loop-types.js';
import { BandMeter } from './track-bounds-over-time.js';
import { type ExpectedBounds, type ExpectedSettling, STATE_UNITS } from './schema.js';
import type { Verdict, Wording } from './verdict.js';

/** A meter, and when it is to be shown the motion. With no `toTime`, that is until the end of the run. */
export interface Span {
  meter: BandMeter;
  fromTime: number;
  toTime: number | undefined;
  stage: 'ahead' | 'open' | 'past';
}

export interface SpanJudge {
  spans: Span[];
  verdicts(wording: Wording): Verdict[];
  /** The room that was left, as a share of the band's half width. Only what was seen counts. */
  margin(): number;
}

const spanOf = (meter: BandMeter, fromTime: number, toTime?: number): Span => ({
  meter,
  fromTime,
  toTime,
  stage: 'ahead',
});

function bodyOf({ pendulum, cart = '', angle }: ExpectedBounds | ExpectedSettling) {
  const field: 'angle' | 'position' = angle ? 'angle' : 'position';
  return { id: pendulum ?? cart, field, unit: STATE_UNITS[field] };
}

/** Why the span was not seen whole, if it was not. */
function gapIn({ meter, toTime, stage }: Span, wording: Wording, timePaths: string[]): string | undefined {
  if (stage === 'ahead' || (stage === 'open' && toTime !== undefined))
    return `the run ended before ${stage === 'ahead' ? 'the span began' : 'the span did'}`;
  if (meter.missingTime === undefined) return undefined;
  return `${describeBody(meter.id)} does not exist at ${wording.moment(meter.missingTime, ...timePaths)}`;
}

export function boundsJudge(expected: ExpectedBounds, path: string): SpanJudge {
  const { id, field, unit } = bodyOf(expected);
  const { fromTime = 0, toTime } = expected;
  const { min, max, tolerance = 0 } = expected[field] ?? {};
  const span = spanOf(new BandMeter(id, -Infinity, Infinity), fromTime, toTime);
  const [range, timePaths] = [`${path}.${field}`, [`${path}.fromTime`, `${path}.toTime`]];
  const sides = [
    { name: 'min', limit: min, sign: -1, extreme: span.meter.lowest, kind: { isLowerBound: true } },
    { name: 'max', limit: max, sign: 1, extreme: span.meter.highest, kind: { isUpperBound: true } },
  ];
  const verdicts = (wording: Wording) =>
    sides.flatMap(({ name, limit, sign, extreme: { value, time }, kind }) => {
      if (limit === undefined) return [];
      const reason = gapIn(span, wording, timePaths);
      const end = toTime === undefined ? 'on' : `to ${wording.amount(toTime, 's', timePaths[1])}`;
      const subject = `${describeBody(id)} from ${wording.amount(fromTime, 's', ...timePaths)} ${end}`;
      const passed = reason === undefined && sign * (value - limit) <= tolerance;
      const measured = reason === undefined ? { actual: value, time } : { reason };
      const valuePaths = [name, 'min', 'max'].map((side) => `${range}.${side}`);
      return wording.verdict(
        { field: `${range}.${name}`, subject, passed, expected: limit, ...measured, tolerance, unit, ...kind },
        { valuePaths, tolerancePath: `${range}.tolerance`, timePaths },
      );
    });
  // A lone limit is measured against itself.
  const scale = (min === undefined || max === undefined ? Math.abs(min ?? max ?? 0) : (max - min) / 2) || 1;
  const rooms = () =>
    sides.map(({ limit, sign, extreme }) => (limit === undefined ? Infinity : sign * (limit - extreme.value)));
  return { spans: [span], verdicts, margin: () => (Math.min(...rooms()) + tolerance) / scale };
}

/** It has settled when it enters the band for the last time. */
export function settlingJudge(expected: ExpectedSettling, path: string): SpanJudge {
  const { id, field, unit } = bodyOf(expected);
  const { byTime, toTime } = expected;
  const { value = 0, tolerance = 0 } = expected[field] ?? {};
  const [whole, late] = [0, byTime].map((from) =>
    spanOf(new BandMeter(id, value - tolerance, value + tolerance, from === byTime), from, toTime),
  );
  const [valuePath, tolerancePath] = [`${path}.${field}.value`, `${path}.${field}.tolerance`];
  const timePaths = [`${path}.byTime`, `${path}.toTime`];
  const verdicts = (wording: Wording) => {
    const amount = (of: number) => wording.amount(of, unit, valuePath, tolerancePath);
    const band = `${amount(value)} ± ${wording.amount(tolerance, unit, tolerancePath, valuePath)}`;
    const { lowest, highest, lastOutsideTime, isOutsideAtLast } = late.meter;
    const gap = gapIn(late, wording, timePaths);
    const reason = gap ?? (isOutsideAtLast ? 'it is outside the band at the end' : undefined);
    const passed = gap === undefined && lastOutsideTime === undefined;
    const worst = highest.value - value >= value - lowest.value ? highest : lowest;
    const note =
      passed || gap
        ? undefined
        : `after byTime it was at worst ${amount(worst.value)}, at ${wording.moment(worst.time, ...timePaths)}`;
    const measured = reason === undefined ? { actual: whole.meter.lastOutsideTime ?? 0 } : { reason };
    const subject = `${describeBody(id)} into ${band}`;
    const finding = { field: path, subject, passed, expected: byTime, ...measured, tolerance: 0, isUpperBound: true };
    return [wording.verdict({ ...finding, unit: 's' }, { valuePaths: timePaths, note })];
  };
  const farthest = () => Math.max(late.meter.highest.value - value, value - late.meter.lowest.value);
  return { spans: [whole, late], verdicts, margin: () => (tolerance - farthest()) / (tolerance || 1) };
}
