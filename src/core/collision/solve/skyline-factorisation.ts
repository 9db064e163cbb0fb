import { COST, spend } from '../../basics/work-budget.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { coupling, type Row } from './jacobian.js';
import { REDUNDANT_SHARE } from '../tolerances.js';

/**
 * The changes of multiplier that bring the rows' residuals to 0, by an LDLᵀ factorisation that keeps each row only
 * from its first neighbour on. For a chain listed in order that is linear work.
 *
 * A redundant row that the others already satisfy is left unchanged. One that contradicts them gets a very large
 * change, along the direction that trades force between them, for the caller to cut short.
 */
export function solveEqualities(bodies: Bodies, rows: readonly Row[], tolerance: number): number[] {
  const { inverseInertia } = bodies;
  const firstRowOf = new Map<number, number>();
  const firsts: number[] = [];
  const lower: number[][] = [];
  const pivots: number[] = [];
  const reduced: number[] = [];

  rows.forEach((row, i) => {
    let first = i;
    for (const slot of [row.a, row.b]) {
      if (inverseInertia[slot] === 0) continue;
      const seen = firstRowOf.get(bodies.leadOf(slot));
      if (seen === undefined) firstRowOf.set(bodies.leadOf(slot), i);
      else first = Math.min(first, seen);
    }
    spend(COST.equation + (COST.row + (COST.product * (i - first)) / 2) * (i - first));
    const diagonal = coupling(inverseInertia, row, row);
    const factors: number[] = [];
    let pivot = diagonal;
    let rest = -row.residual;
    for (let j = first; j < i; j++) {
      let entry = coupling(inverseInertia, row, rows[j]);
      for (let k = Math.max(first, firsts[j]); k < j; k++)
        entry -= factors[k - first] * pivots[k] * lower[j][k - firsts[j]];
      const factor = entry / pivots[j];
      factors.push(factor);
      pivot -= factor * entry;
      rest -= factor * reduced[j];
    }
    const isRedundant = pivot < REDUNDANT_SHARE * diagonal;
    firsts.push(first);
    lower.push(factors);
    pivots.push(isRedundant ? REDUNDANT_SHARE * diagonal : pivot);
    reduced.push(isRedundant && Math.abs(rest) <= tolerance ? 0 : rest);
  });

  const changes = reduced.map((value, i) => value / pivots[i]);
  for (let i = rows.length - 1; i > 0; i--) {
    for (let j = firsts[i]; j < i; j++) changes[j] -= lower[i][j - firsts[i]] * changes[i];
  }
  return changes;
}
