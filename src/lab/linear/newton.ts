// Newton's method for a state in which a mechanism stays. Its steps are the shortest that serve, so that whatever
// nothing holds in place, such as a free cart, is left where it is.
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { isPosition, isSpeed } from './names.js';
import type { Plant, Slopes } from './plant.js';

const MOST_STEPS = 100;
const MOST_HALVINGS = 12;
/** Near 90° a full step would leap past several equilibria. */
const LONGEST_TURN_RAD = 0.4;
const RANK_SHARE = 1e-12;
/** Of the terms that make up a rate. */
const REST_SHARE = 1e-13;

interface Point extends Slopes {
  state: number[];
}

export function isNoRate({ rates, byState }: Slopes, state: readonly number[], row: number): boolean {
  const terms = byState[row].reduce((sum, slope, at) => sum + Math.abs(slope) * (1 + Math.abs(state[at])), 1);
  return Math.abs(rates[row]) <= REST_SHARE * terms;
}

export class Newton {
  /** The free variables but the speeds, which are 0. */
  readonly unknowns: number[];
  readonly equations: number[];
  /** Slopes are most of the cost, and several guesses lead to one place. */
  private readonly points = new Map<string, Point | undefined>();

  constructor(private readonly plant: Plant) {
    this.unknowns = plant.where(({ kind, name }) => kind === 'free' && !isSpeed(name));
    this.equations = plant.where(({ kind, name }) => kind === 'free' && !isPosition(name));
  }

  solve(guess: readonly number[]): number[] | undefined {
    if (this.unknowns.length === 0) return [...guess];
    let point = this.pointAt([...guess]);
    for (let count = 0; point && count < MOST_STEPS; count++) {
      const next = this.improved(point);
      if (!next) break;
      point = next;
    }
    return point && this.isAtRest(point) ? this.tidied(point.state) : undefined;
  }

  /** From an equilibrium toward `target`, in the directions in which nothing resists. */
  slidToward(state: readonly number[], target: readonly number[]): number[] {
    const point = this.unknowns.length > 0 ? this.pointAt([...state]) : undefined;
    if (!point) return [...state];
    const way = this.unknowns.map((at) => target[at] - state[at]);
    const rates = point.byState.map((row) => this.unknowns.reduce((sum, at, place) => sum + row[at] * way[place], 0));
    const back = this.stepperAt(point)(rates);
    return this.moved(
      state,
      way.map((length, place) => length + back[place]),
      1,
    );
  }

  staysAt(state: number[]): boolean {
    const point = this.pointAt(state);
    return point !== undefined && this.isAtRest(point);
  }

  private isAtRest(point: Point): boolean {
    return this.equations.every((row) => isNoRate(point, point.state, row));
  }

  /** A step is good if the next, by the same slopes, would be shorter. That test needs no common unit for the rates. */
  private improved(point: Point): Point | undefined {
    const stepFor = this.stepperAt(point);
    const step = stepFor(point.rates);
    const length = Math.hypot(...step);
    if (length < Number.EPSILON) return undefined;
    const turns = step.filter((_, place) => this.plant.variables[this.unknowns[place]].field === 'angle');
    let share = Math.min(1, LONGEST_TURN_RAD / Math.max(0, ...turns.map(Math.abs)));
    for (let tries = this.isAtRest(point) ? 1 : MOST_HALVINGS; tries > 0; tries--, share /= 2) {
      const next = this.pointAt(this.moved(point.state, step, share));
      if (next && Math.hypot(...stepFor(next.rates)) < (1 - share / 8) * length) return next;
    }
    return undefined;
  }

  /** Gives the shortest step that cancels those rates, or as much of them as any can. */
  private stepperAt({ byState }: Point): (rates: readonly number[]) => number[] {
    const rows = this.equations.map((row) => this.unknowns.map((at) => byState[row][at]));
    const sizes = rows.map((row) => Math.max(...row.map(Math.abs)) || 1);
    const svd = new SingularValueDecomposition(new Matrix(rows).divColumnVector(sizes));
    const inverses = svd.diagonal.map((value) => (value > RANK_SHARE * svd.norm2 ? 1 / value : 0));
    const inverse = svd.rightSingularVectors.mulRowVector(inverses).mmul(svd.leftSingularVectors.transpose());
    return (rates) =>
      inverse.mmul(Matrix.columnVector(this.equations.map((row, place) => -rates[row] / sizes[place]))).to1DArray();
  }

  moved(state: readonly number[], step: readonly number[], share: number): number[] {
    const next = [...state];
    this.unknowns.forEach((at, place) => (next[at] += share * step[place]));
    return next;
  }

  /** With 0 and π, and what was given, in place of what is only a rounding away. */
  private tidied(state: number[]): number[] {
    return state.map((value, at) => {
      const neat = [this.plant.start[at], Math.PI * Math.round(value / Math.PI) + 0];
      return neat.find((each) => Math.abs(each - value) <= 8 * Number.EPSILON * (1 + Math.abs(value))) ?? value;
    });
  }

  private pointAt(state: number[]): Point | undefined {
    const key = state.join();
    if (!this.points.has(key)) {
      const slopes = this.plant.slopesIfAnyAt(state);
      this.points.set(key, slopes && { ...slopes, state });
    }
    return this.points.get(key);
  }
}
