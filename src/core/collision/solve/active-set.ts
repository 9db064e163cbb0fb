import { COST, spend } from '../../basics/work-budget.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { Push } from '../../dynamics/mechanism.js';
import { along, coupling, responseOf, type Row } from './jacobian.js';
import { solveEqualities } from './skyline-factorisation.js';
import { REDUNDANT_SHARE, SHORTEST_LEVER_CM } from '../tolerances.js';

/**
 * Finds multipliers ≥ 0 that leave every residual ≥ 0, and at 0 wherever the multiplier is positive.
 *
 * It solves the active rows as equalities and moves toward that answer until a multiplier reaches 0, which leaves the
 * set; after a whole move, the violated rows join. Each move lowers the same convex function, so it cannot cycle.
 */
export class ActiveSetSolver {
  linearSolveCount = 0;
  /** By slot; all 0 between uses. */
  private turns = new Float64Array(0);

  constructor(private readonly bodies: Bodies) {}

  /** Starts from the rows' multipliers, and updates them, their residuals and `change`. */
  solve(allRows: readonly Row[], tolerance: number, push: Push = 'impulse'): void {
    for (const row of allRows) row.change = 0;
    if (isSatisfied(allRows, tolerance)) return;
    this.findResponses(allRows, push);
    const rows = allRows.filter((row) => this.canAct(row));
    if (rows.length === 1) {
      this.solveAlone(rows[0]);
      return;
    }

    // From cold, guess that all press: a chain then takes one solve, not one for each link.
    const isCold = rows.every((row) => row.multiplier === 0);
    let active = rows.filter((row) => row.multiplier > 0 || row.residual < (isCold ? tolerance : -tolerance));
    for (let round = 0; round < 16 + 4 * rows.length; round++) {
      spend(COST.row * rows.length);
      const blocked = this.moveToward(active, rows, tolerance);
      const wasActive = new Set(active);
      if (blocked.size > 0) {
        active = active.filter((row) => !blocked.has(row));
      } else {
        active = rows.filter((row) => wasActive.has(row) || row.residual < -tolerance);
        if (active.length === wasActive.size) return;
      }
    }
  }

  /** Calls `visit` once for each coordinate that the rows' `amountOf` turns, with the turn. */
  forEachTurn<R extends Row>(
    rows: readonly R[],
    amountOf: (row: R) => number,
    visit: (slot: number, turn: number) => void,
    push: Push = 'impulse',
  ): void {
    this.findResponses(rows, push);
    const turns = this.spread(rows, rows.map(amountOf));
    for (const { a, b, response } of rows) {
      for (const slot of response?.slots ?? [a, b]) {
        if (turns[slot] !== 0) visit(slot, turns[slot]);
        turns[slot] = 0;
      }
    }
  }

  /** The most that the latest solve's changes move any one coordinate's bob, or cart. */
  greatestChangeCm(rows: readonly Row[]): number {
    const acting = rows.filter(({ change }) => change !== 0);
    const turns = this.spread(
      acting,
      acting.map(({ change }) => change),
    );
    let greatest = 0;
    for (const { a, b, response } of acting) {
      for (const slot of response?.slots ?? [a, b]) {
        greatest = Math.max(greatest, Math.abs(turns[slot]) * this.bodies.length[slot]);
        turns[slot] = 0;
      }
    }
    return greatest;
  }

  private findResponses(rows: readonly Row[], push: Push): void {
    for (const row of rows) if (row.levers && !row.keepsResponse) row.response = responseOf(this.bodies, row, push);
  }

  private canAct(row: Row): boolean {
    const { b, leverA, leverB, levers, response } = row;
    if (!levers) return Math.abs(leverA) + (this.bodies.isFixed(b) ? 0 : Math.abs(leverB)) > SHORTEST_LEVER_CM;
    // Within one mechanism, levers that each act can also cancel.
    let leverCm = 0;
    let uncancelled = 0;
    for (let place = 0; place < levers.slots.length; place++) {
      const lever = levers.values[place];
      const term = Math.abs(lever * (response?.get(levers.slots[place]) ?? 0));
      if (term > 0) leverCm += Math.abs(lever);
      uncancelled += term;
    }
    return (
      leverCm > SHORTEST_LEVER_CM && coupling(this.bodies.inverseInertia, row, row) > REDUNDANT_SHARE * uncancelled
    );
  }

  private solveAlone(row: Row): void {
    const stiffness = coupling(this.bodies.inverseInertia, row, row);
    this.linearSolveCount++;
    row.change = Math.max(-row.residual / stiffness, -row.multiplier);
    row.multiplier += row.change;
    row.residual += row.change * stiffness;
  }

  /** Returns the rows whose multipliers, by reaching 0, cut the move short. */
  private moveToward(active: readonly Row[], rows: readonly Row[], tolerance: number): Set<Row> {
    this.linearSolveCount++;
    const wanted = solveEqualities(this.bodies, active, tolerance);
    const shares = active.map((row, i) => (wanted[i] < 0 ? row.multiplier / -wanted[i] : Infinity));
    const share = shares.reduce((least, next) => Math.min(least, next), 1);
    const blocked = new Set(active.filter((_, i) => share < 1 && shares[i] === share));
    const changes = active.map((row, i) =>
      blocked.has(row) ? -row.multiplier : Math.max(share * wanted[i], -row.multiplier),
    );
    active.forEach((row, i) => {
      row.multiplier += changes[i];
      row.change += changes[i];
    });

    const turns = this.spread(active, changes);
    const turnOf = (slot: number): number => turns[slot];
    for (const row of rows) row.residual += along(row, turnOf);
    for (const { a, b, response } of active) {
      turns[a] = turns[b] = 0;
      if (response) for (const slot of response.slots) turns[slot] = 0;
    }
    return blocked;
  }

  private spread(rows: readonly Row[], amounts: readonly number[]): Float64Array {
    const { inverseInertia } = this.bodies;
    if (this.turns.length < inverseInertia.length) this.turns = new Float64Array(inverseInertia.length);
    rows.forEach(({ a, b, leverA, leverB, response }, i) => {
      if (response) {
        const { slots, values } = response;
        for (let place = 0; place < slots.length; place++) this.turns[slots[place]] += values[place] * amounts[i];
        return;
      }
      this.turns[a] += inverseInertia[a] * leverA * amounts[i];
      this.turns[b] += inverseInertia[b] * leverB * amounts[i];
    });
    return this.turns;
  }
}

export function isSatisfied(rows: readonly Row[], tolerance: number): boolean {
  return rows.every(
    ({ residual, multiplier }) => residual >= -tolerance && (multiplier === 0 || residual <= tolerance),
  );
}
