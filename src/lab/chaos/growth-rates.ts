// Mean rates of growth over a run, from the logarithms of the growth so far, and how far they can be trusted.

export interface Exponent {
  /** 1/s. */
  value: number;
  uncertainty: number;
}

/** The start of a run is left out: the motion has yet to settle there, and the changes to find their directions. */
const SETTLING_SHARE = 0.1;
const BLOCK_COUNT = 12;
const MOST_MARKS = 512;
/**
 * Regular motion shears neighbours apart in proportion to time, which over the last nine tenths of a run is ln 10 of
 * growth that is no exponent. Where in a swing the run ends adds a little more.
 */
const GROWTH_OF_NO_EXPONENT = 3;

interface Mark {
  seconds: number;
  logarithms: readonly number[];
}

export class GrowthRates {
  private marks: Mark[] = [];
  private leastGapSeconds = 0;

  /** Few are wanted, and only those are worked out. */
  note(seconds: number, logarithmsNow: () => readonly number[]): void {
    if (seconds < (this.marks.at(-1)?.seconds ?? -Infinity) + this.leastGapSeconds) return;
    if (this.marks.push({ seconds, logarithms: logarithmsNow() }) <= MOST_MARKS) return;
    this.marks = this.marks.filter((_, at) => at % 2 === 0);
    this.leastGapSeconds = seconds / this.marks.length;
  }

  /** Nothing if too little was noted. The uncertainty is the standard error of the blocks' rates, plus what no exponent adds. */
  exponents(latest: Mark): Exponent[] | undefined {
    const ends = Array.from({ length: BLOCK_COUNT }, (_, block) => {
      const seconds = latest.seconds * (SETTLING_SHARE + ((1 - SETTLING_SHARE) * block) / BLOCK_COUNT);
      return this.marks.find((mark) => mark.seconds >= seconds && mark.seconds < latest.seconds) ?? latest;
    });
    const marks = [...new Set([...ends, latest])];
    if (marks.length < 3) return undefined;
    return latest.logarithms.map((_, direction) => {
      const rateOf = (from: Mark, to: Mark): number =>
        (to.logarithms[direction] - from.logarithms[direction]) / (to.seconds - from.seconds);
      const value = rateOf(marks[0], latest);
      const misses = marks.slice(1).map((mark, at) => rateOf(marks[at], mark) - value);
      const variance = misses.reduce((sum, miss) => sum + miss * miss, 0) / (misses.length - 1);
      const ofNoExponent = GROWTH_OF_NO_EXPONENT / (latest.seconds - marks[0].seconds);
      return { value, uncertainty: Math.sqrt(variance / misses.length) + ofNoExponent };
    });
  }
}
