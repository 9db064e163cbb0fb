// Finds where a formula rises through 0: it has been below 0 and comes to be above, both by more than rounding. So one
// that starts at or above 0 must first go below, and one that only touches 0, or stays there, does not count.
import { type Subject, valueAt } from '../formula-values.js';
import type { Formula } from '../read-formulas.js';
import { enclose } from './enclosure.js';
import { landmarksOf, smoothPieces } from './smooth-pieces.js';

/** An enclosure is itself rounded. */
const CLEAR_OF_ZERO = 1e-9;
const MOST_ROUNDS = 200;

export class RiseFinder {
  private isBelow = false;

  constructor(
    private readonly formula: Formula,
    private readonly subject: Subject,
  ) {}

  /** In seconds into the tick, up to so many; nothing if there are none. It must be shown every stretch, in order. */
  risesIn(fromSeconds: number, toSeconds: number, mostCount: number): number[] | undefined {
    const { formula, subject } = this;
    const { least, most } = enclose(formula, subject, fromSeconds, toSeconds);
    const isAllBelow = most < -CLEAR_OF_ZERO && least > -Infinity;
    this.isBelow ||= isAllBelow;
    if (isAllBelow || (!this.isBelow && least > CLEAR_OF_ZERO && most < Infinity)) return undefined;
    const rises: number[] = [];
    for (const piece of smoothPieces(formula, subject, fromSeconds, toSeconds)) {
      let [before, valueBefore] = [piece.fromSeconds, piece.startValue];
      for (const seconds of [before, ...landmarksOf(piece)]) {
        const value = valueAt(formula, subject, seconds);
        if (value < -piece.noise) this.isBelow = true;
        else if (this.isBelow && value > piece.noise) {
          this.isBelow = false;
          rises.push(valueBefore >= 0 ? before : this.rootBetween(before, valueBefore, seconds, value));
          if (rises.length >= mostCount) return rises;
        }
        [before, valueBefore] = [seconds, value];
      }
    }
    return rises.length > 0 ? rises : undefined;
  }

  /** A moment at which it has just ceased to be negative, by false position with Illinois' halving. */
  private rootBetween(early: number, low: number, late: number, high: number): number {
    for (
      let round = 0, side = 0;
      round < MOST_ROUNDS && high > 0 && late - early > 2 * Number.EPSILON * late;
      round++
    ) {
      const guess = early + ((late - early) * low) / (low - high);
      const seconds = guess > early && guess < late ? guess : (early + late) / 2;
      const value = valueAt(this.formula, this.subject, seconds);
      if (value < 0) [early, low, high, side] = [seconds, value, side < 0 ? high / 2 : high, -1];
      else [late, high, low, side] = [seconds, value, side > 0 ? low / 2 : low, 1];
    }
    return late;
  }
}
