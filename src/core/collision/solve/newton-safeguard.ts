// Dry friction makes the gaps a kinked function of the resting forces: flat while the joints stick, and steep once they
// slip. Newton's method alone would creep along a flat, or leap to and fro across a steep part.
//
// The function is still monotonic, so each trial rules out all forces beyond it on the side that its residuals point to.
// A move toward what is ruled out goes half the way there, and one that follows a move in vain goes further.
import type { Row } from './jacobian.js';

/** Levers change from trial to trial, so what an older one ruled out may no longer be so. */
const TRIALS_KEPT = 3;
const GROWTH = 8;
/** A move was in vain if it has left more than this share of the residuals along it. */
const VAIN_SHARE = 0.75;
/** A move that covers more than this share of the way to what is ruled out is cut short. */
const NEAREST_SHARE = 0.9;

interface Trial {
  multipliers: number[];
  residuals: number[];
  changes: number[];
}

const dot = (p: readonly number[], q: readonly number[]): number => p.reduce((sum, value, i) => sum + value * q[i], 0);

export class NewtonGuard {
  private trials: Trial[] = [];
  private reach = 1;

  /** Has `solve` move the rows' multipliers, and then lengthens or shortens that move. */
  move(rows: readonly Row[], solve: () => void): void {
    const multipliers = rows.map(({ multiplier }) => multiplier);
    const residuals = rows.map(({ residual }) => residual);
    solve();
    const changes = rows.map(({ change }) => change);
    const last = this.trials.at(-1);
    const wasInVain = last && dot(last.changes, residuals) < VAIN_SHARE * dot(last.changes, last.residuals);
    this.reach = wasInVain ? GROWTH * this.reach : 1;

    let share = changes.reduce(
      (most, change, i) => (change < 0 ? Math.min(most, multipliers[i] / -change) : most),
      this.reach,
    );
    for (const trial of this.trials) {
      const room = dot(trial.residuals, trial.multipliers) - dot(trial.residuals, multipliers);
      const approach = dot(trial.residuals, changes);
      if (room > 0 && share * approach > NEAREST_SHARE * room) share = room / approach / 2;
    }
    rows.forEach((row, i) => (row.multiplier = Math.max(0, multipliers[i] + share * changes[i])));
    this.trials = [...this.trials, { multipliers, residuals, changes }].slice(-TRIALS_KEPT);
  }
}
