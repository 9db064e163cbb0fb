// A formula's greatest value, its least, or its root mean square, over all the stretches that it is shown.
import { type Subject, valueAt } from '../formula-values.js';
import type { Total } from '../read-formulas.js';
import { enclose } from './enclosure.js';
import { landmarksOf, smoothPieces } from './smooth-pieces.js';

export class RunningTotal {
  /** The greatest value, or the negative of the least. */
  private peak = -Infinity;
  private squares = 0;
  private seconds = 0;

  constructor(
    readonly total: Total,
    private readonly subject: Subject,
  ) {}

  /** Not finite, if it has seen nothing. */
  get value(): number {
    const { kind } = this.total;
    if (kind === 'rms') return Math.sqrt(Math.max(0, this.squares) / this.seconds);
    return kind === 'max' ? this.peak : -this.peak;
  }

  see(fromSeconds: number, toSeconds: number): void {
    const { subject } = this;
    const { kind, of: formula } = this.total;
    const sign = kind === 'min' ? -1 : 1;
    if (kind !== 'rms') {
      const { least, most } = enclose(formula, subject, fromSeconds, toSeconds);
      if (Math.max(sign * least, sign * most) <= this.peak) return;
    }
    for (const piece of smoothPieces(formula, subject, fromSeconds, toSeconds)) {
      const seconds = piece.toSeconds - piece.fromSeconds;
      this.seconds += seconds;
      if (kind === 'rms') this.squares += seconds * piece.fit.meanSquare();
      else
        for (const at of [piece.fromSeconds, ...landmarksOf(piece)])
          this.peak = Math.max(this.peak, sign * valueAt(formula, subject, at));
    }
  }
}
