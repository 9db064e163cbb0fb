// Finds where a formula rises through 0: it has been below 0, or has rested at exactly 0, and comes to be above. Below
// and above are by more than rounding. So one that only touches 0, or that leaves it at the very start, does not count.
import { type Subject, valueAt } from '../formula-values.js';
import type { Formula } from '../read-formulas.js';
import { enclose } from './enclosure.js';
import { landmarksOf, type Piece, smoothPieces } from './smooth-pieces.js';

/** An enclosure is itself rounded. */
const CLEAR_OF_ZERO = 1e-9;
const MOST_ROUNDS = 200;
/** Rounding alone can hold a formula that touches 0 at exactly 0, but for less than this. */
const SHORTEST_REST_SECONDS = 1e-6;

const restsAtZero = ({ fit, fromSeconds, toSeconds }: Piece): boolean =>
  fit.middle === 0 && fit.reach === 0 && toSeconds - fromSeconds >= SHORTEST_REST_SECONDS;

/**
 * A piece's `noise` allows for states of ordinary size. A tiny motion is known far better, as its fit shows, and would
 * clear that noise only some ticks after its root, to which the run cannot go back.
 */
const noiseAtRootIn = ({ fit, noise }: Piece): number => Math.min(noise, Math.max(1e-6 * fit.reach, 1e3 * fit.doubt));

export class RiseFinder {
  /** It was 0 at the start and rose at once, which is no crossing. */
  hasRisenFromStart = false;
  private place: 'unseen' | 'starting-at-zero' | 'ready-to-rise' | 'above' = 'unseen';

  constructor(
    private readonly formula: Formula,
    private readonly subject: Subject,
  ) {}

  /** In seconds into the tick, up to so many; nothing if there are none. It must be shown every stretch, in order. */
  risesIn(fromSeconds: number, toSeconds: number, mostCount: number): number[] | undefined {
    const { formula, subject } = this;
    const { least, most } = enclose(formula, subject, fromSeconds, toSeconds);
    const isAllBelow = most < -CLEAR_OF_ZERO && least > -Infinity;
    if (isAllBelow) this.place = 'ready-to-rise';
    if (isAllBelow || (this.place === 'above' && least > CLEAR_OF_ZERO && most < Infinity)) return undefined;
    const rises: number[] = [];
    for (const piece of smoothPieces(formula, subject, fromSeconds, toSeconds)) {
      let [before, valueBefore] = [piece.fromSeconds, piece.startValue];
      for (const seconds of [before, ...landmarksOf(piece)]) {
        const value = valueAt(formula, subject, seconds);
        if (value < -piece.noise) this.place = 'ready-to-rise';
        else if (this.place === 'ready-to-rise' && value > (valueBefore < 0 ? noiseAtRootIn(piece) : piece.noise)) {
          this.place = 'above';
          rises.push(valueBefore >= 0 ? before : this.rootBetween(before, valueBefore, seconds, value));
          if (rises.length >= mostCount) return rises;
        } else if (value > piece.noise) {
          this.hasRisenFromStart ||= this.place === 'starting-at-zero';
          this.place = 'above';
        } else if (this.place === 'unseen') this.place = 'starting-at-zero';
        [before, valueBefore] = [seconds, value];
      }
      if (restsAtZero(piece)) this.place = 'ready-to-rise';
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
