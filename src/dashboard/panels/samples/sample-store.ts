// The charted past, as bare numbers. It may have gaps, and a long stretch is thinned to its peaks.
import { bisector, greatest, groups, least } from 'd3-array';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import type { Scenery } from '../../../lab/runs/scenery.js';
import { QUANTITIES, type Quantity } from './quantities.js';
import type { FullMoment } from '../shown-moment.js';

export type TimeRange = [fromSeconds: number, toSeconds: number];

export interface Sample {
  time: number;
  /** By column. It has holes, where a body or its part was not there. */
  values: (number | undefined)[];
  /** How near its neighbours should be. */
  stepSeconds: number;
  /** Of the curve since the sample before: 0 if it is whole, Infinity if it is unknown, or how finely its peaks are kept. */
  blurSeconds: number;
}

const MOST_SAMPLES = 30_000;
/** About one for each pixel. */
const BUCKETS_IN_SPAN = 800;
/** A span may halve before what was thinned for it is too coarse for the eye. */
const LEAST_BUCKETS_IN_SPAN = 400;

/** Of the span: how far a curve may fall behind the present. */
const MOST_WAITING_SHARE = 0.2;

const MOST_STEPS_APART = 3;
const ROUNDING_SECONDS = 1e-9;

const byTime = bisector(({ time }: Sample) => time);

export class SampleStore {
  /** Oldest first. */
  samples: Sample[] = [];
  readonly #columns = new Map<Quantity, Map<BodyId, number>>();
  #columnCount = 0;
  #mostSamples = MOST_SAMPLES;

  /** Each owner's column. */
  columnsOf(quantity: Quantity): ReadonlyMap<BodyId, number> {
    return this.#columns.get(quantity) ?? new Map();
  }

  sampleOf(moment: FullMoment, scenery: Scenery, stepSeconds: number): Sample {
    const values: Sample['values'] = [];
    for (const quantity of QUANTITIES) {
      for (const [owner, value] of quantity.read(moment, scenery)) {
        if (value === undefined || !Number.isFinite(value)) continue;
        const columns = this.#columns.get(quantity) ?? new Map<BodyId, number>();
        const column = columns.get(owner) ?? this.#columnCount++;
        this.#columns.set(quantity, columns.set(owner, column));
        values[column] = value;
      }
    }
    return { time: moment.time, values, stepSeconds, blurSeconds: 0 };
  }

  /** From the last one at or before the range, so that a curve begins at the chart's edge. */
  within([fromSeconds, toSeconds]: TimeRange): Sample[] {
    const { samples } = this;
    return samples.slice(Math.max(0, byTime.right(samples, fromSeconds) - 1), byTime.right(samples, toSeconds));
  }

  /** As `within`, but a curve waits before a gap that has only just opened, which is about to be filled. */
  unbrokenWithin(range: TimeRange, spanSeconds: number): Sample[] {
    const samples = this.within(range);
    const recentSeconds = range[1] - MOST_WAITING_SHARE * spanSeconds;
    const end = samples.findIndex(
      ({ blurSeconds }, at) => at > 0 && blurSeconds === Infinity && samples[at - 1].time >= recentSeconds,
    );
    return end < 0 ? samples : samples.slice(0, end);
  }

  /** From the first to the last stretch of the range that is unknown, or too coarse for a chart of it. */
  missingIn(
    [fromSeconds, toSeconds]: TimeRange,
    spanSeconds: number,
  ): { range: TimeRange; stepSeconds: number } | undefined {
    const { samples } = this;
    const candidates = samples.slice(byTime.right(samples, fromSeconds), byTime.left(samples, toSeconds) + 1);
    const isMissing = ({ blurSeconds }: Sample) => blurSeconds > spanSeconds / LEAST_BUCKETS_IN_SPAN;
    const [first, last] = [candidates.find(isMissing), candidates.findLast(isMissing)];
    if (!first || !last) return undefined;
    const knownSeconds = samples[samples.indexOf(first) - 1]?.time ?? -Infinity;
    const range: TimeRange = [Math.max(fromSeconds, knownSeconds), Math.min(toSeconds, last.time)];
    return range[1] > range[0] ? { range, stepSeconds: last.stepSeconds } : undefined;
  }

  /** They are in order and cover the range, but for the master's rounding of times, and replace all that was in it. */
  insert(run: Sample[], [fromSeconds, toSeconds]: TimeRange): void {
    const { samples } = this;
    const [start, end] = [byTime.left(samples, fromSeconds), byTime.right(samples, toSeconds)];
    const isNear = fromSeconds - (samples[start - 1]?.time ?? -Infinity) <= MOST_STEPS_APART * run[0].stepSeconds;
    const blurSeconds = isNear ? 0 : (samples.at(start)?.blurSeconds ?? Infinity);
    const inner = run.slice(1).filter(({ time }) => time < toSeconds - ROUNDING_SECONDS);
    const known = samples[end - 1]?.time === toSeconds ? samples[end - 1] : run[run.length - 1];
    const ending = toSeconds > fromSeconds ? [{ ...known, time: toSeconds, blurSeconds: 0 }] : [];
    samples.splice(start, end - start, { ...run[0], time: fromSeconds, blurSeconds }, ...inner, ...ending);
  }

  /** In slow motion the newest replaces the one before. */
  append(sample: Sample): void {
    const [before, last] = [this.samples.at(-2), this.samples.at(-1)];
    if (before && last?.blurSeconds === 0 && sample.time - before.time < sample.stepSeconds / 2) this.samples.pop();
    this.insert([sample], [sample.time, sample.time]);
  }

  /** Once there are too many, it forgets all but the range and the present, and thins the range to its peaks. */
  makeRoom(range: TimeRange, spanSeconds: number): void {
    if (this.samples.length <= this.#mostSamples) return;
    const bucketSeconds = spanSeconds / BUCKETS_IN_SPAN;
    const present = this.samples[this.samples.length - 1];
    const buckets = groups(this.within(range), ({ time }) => Math.floor(time / bucketSeconds));
    const kept = buckets.flatMap(([, bucket]) => this.#peaksOf(bucket, bucketSeconds));
    if (kept.at(-1) !== present) kept.push({ ...present, blurSeconds: Infinity });
    kept[0].blurSeconds = Infinity;
    this.samples = kept;
    this.#mostSamples = Math.max(MOST_SAMPLES, 2 * kept.length);
  }

  #peaksOf(bucket: Sample[], bucketSeconds: number): Sample[] {
    // A gap keeps both of its ends.
    const wanted = new Set<Sample | undefined>([
      bucket[0],
      bucket.at(-1),
      ...bucket.filter((sample, at) => sample.blurSeconds === Infinity || bucket.at(at + 1)?.blurSeconds === Infinity),
    ]);
    for (let column = 0; column < this.#columnCount; column++) {
      const valueOf = ({ values }: Sample) => values[column];
      wanted.add(least(bucket, valueOf)).add(greatest(bucket, valueOf));
    }
    const peaks = bucket.filter((sample) => wanted.has(sample));
    if (peaks.length < bucket.length)
      for (const peak of peaks.slice(1)) peak.blurSeconds = Math.max(peak.blurSeconds, bucketSeconds);
    return peaks;
  }
}
