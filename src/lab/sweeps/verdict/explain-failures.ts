// Which fields the failures gather in.
//
// A field's runs are put in the order of its value. A region is one end of that order, both ends, or a middle. Were the
// field of no account, the failures in a region would be hypergeometric, which gives Fisher's exact test. Regions are
// tried between a few fixed ranks, and the least p-value is multiplied by the number of tries (Bonferroni). So the chance
// that any field is named in vain is below SIGNIFICANCE, however many fields there are and however few failures.
import { greatest, range } from 'd3-array';
import { exponential, logarithm } from '../../../core/basics/physics/elementary-functions.js';

const SIGNIFICANCE = 0.05;
const TAIL_SHARES = [0.001, 0.003, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4];
const CUT_SHARES = [...TAIL_SHARES, 0.5, ...TAIL_SHARES.map((share) => 1 - share)];
/** Ends are few and likelier, so they are charged apart from the others, each kind for half of the significance. */
const KIND_COUNT = 2;

export interface Explanation {
  field: string;
  /** Failures gather in these ranges of its values, ends included: one, or one at either end. */
  ranges: [from: number, to: number][];
  /** Of the runs in those ranges. */
  runCount: number;
  failedCount: number;
  /** It allows for all the fields and ranges that were tried. */
  pValue: number;
}

/** The runs of ranks from `start` to before `end`, or all but those. */
interface Region {
  start: number;
  end: number;
  isOutside: boolean;
}

/**
 * For every field, the most telling first; `isSignificant` says which may be named. Where each draw was run `repeatCount`
 * times, it counts as one trial.
 */
export function explanationsOf(
  fields: { name: string; values: number[]; repeatCount: number }[],
  hasFailed: boolean[],
): (Explanation & { isSignificant: boolean })[] {
  const logFactorials = new Float64Array(hasFailed.length + 1);
  for (let count = 2; count <= hasFailed.length; count++)
    logFactorials[count] = logFactorials[count - 1] + logarithm(count);
  return fields
    .flatMap(({ name, values, repeatCount }) => {
      const ranking = new Ranking(values, hasFailed, logFactorials, repeatCount);
      const best = ranking.bestRegion();
      return best ? { name, ranking, region: best.region, logP: best.logP + logarithm(fields.length) } : [];
    })
    .sort((p, q) => p.logP - q.logP)
    .map(({ name, ranking, region, logP }) => {
      const pValue = Math.min(1, exponential(logP));
      return { field: name, ...ranking.describe(region), pValue, isSignificant: pValue < SIGNIFICANCE };
    });
}

class Ranking {
  private readonly sorted: number[];
  /** By rank: the failures before it. */
  private readonly failedBefore = [0];
  /** The ranks at which the value changes. */
  private readonly cuts: number[];

  constructor(
    values: number[],
    hasFailed: boolean[],
    private readonly logFactorials: Float64Array,
    private readonly repeatCount: number,
  ) {
    const order = range(values.length).sort((p, q) => values[p] - values[q]);
    this.sorted = order.map((index) => values[index]);
    order.forEach((index, rank) => this.failedBefore.push(this.failedBefore[rank] + Number(hasFailed[index])));
    this.cuts = range(1, values.length).filter((rank) => this.sorted[rank] > this.sorted[rank - 1]);
  }

  /** Nothing if all its values are the same. */
  bestRegion(): { region: Region; logP: number } | undefined {
    const { cuts, sorted } = this;
    if (cuts.length === 0) return undefined;
    const tried = [...new Set(CUT_SHARES.map((share) => cuts[Math.floor(share * cuts.length)]))];
    const bothWays = (start: number, end: number) => [false, true].map((isOutside) => ({ start, end, isOutside }));
    const kinds = [
      tried.flatMap((cut) => bothWays(cut, sorted.length)),
      tried.flatMap((start) => tried.flatMap((end) => (start < end ? bothWays(start, end) : []))),
    ];
    const scored = kinds.flatMap((regions) =>
      regions.map((region) => ({ region, logP: this.logPOf(region) + logarithm(KIND_COUNT * regions.length) })),
    );
    return greatest(scored, ({ logP }) => -logP);
  }

  /** With each border moved to where it parts the runs best, which the test did not get to choose. */
  describe(tested: Region): Pick<Explanation, 'ranges' | 'runCount' | 'failedCount'> {
    const { cuts, sorted } = this;
    const moved = (region: Region, border: 'start' | 'end'): Region => {
      const others = cuts.map((cut) => ({ ...region, [border]: cut })).filter(({ start, end }) => start < end);
      return greatest([region, ...others], (each) => this.contrastOf(each)) ?? region;
    };
    const region = moved(tested.end < sorted.length ? moved(tested, 'end') : tested, 'start');
    const { start, end, isOutside } = region;
    const ranks = isOutside ? [0, start, end, sorted.length] : [start, end];
    const ranges = range(0, ranks.length, 2)
      .filter((at) => ranks[at] < ranks[at + 1])
      .map((at): [number, number] => [sorted[ranks[at]], sorted[ranks[at + 1] - 1]]);
    const [runCount, failedCount] = this.countsIn(region);
    return { ranges, runCount, failedCount };
  }

  /** The runs and the failures in it, and then those in all. */
  private countsIn({ start, end, isOutside }: Region): number[] {
    const [all, allFailed] = [this.sorted.length, this.failedBefore[this.sorted.length]];
    const [runs, failed] = [end - start, this.failedBefore[end] - this.failedBefore[start]];
    return isOutside ? [all - runs, allFailed - failed, all, allFailed] : [runs, failed, all, allFailed];
  }

  /** The correlation between being in it and failing, but for a factor. */
  private contrastOf(region: Region): number {
    const [runs, failed, all, allFailed] = this.countsIn(region);
    return (failed * all - allFailed * runs) / Math.sqrt(runs * (all - runs));
  }

  /** Of the chance of so many failures in it, or more. */
  private logPOf(region: Region): number {
    const [runs, failed, all, allFailed] = this.countsIn(region);
    if (failed * all <= allFailed * runs) return 0;
    const { logFactorials } = this;
    const logChoices = (of: number, count: number) =>
      logFactorials[of] - logFactorials[count] - logFactorials[of - count];
    const logFirst = logChoices(allFailed, failed) + logChoices(all - allFailed, runs - failed) - logChoices(all, runs);
    let sum = 0;
    for (let [count, term] = [failed, 1]; term > sum * Number.EPSILON; count++) {
      sum += term;
      term *= ((allFailed - count) * (runs - count)) / ((count + 1) * (all - allFailed - runs + count + 1));
    }
    return (logFirst + logarithm(sum)) / this.repeatCount;
  }
}
