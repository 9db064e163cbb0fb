// Levenberg and Marquardt's method, within bounds. Each unknown is measured by its own effect on the residuals, so that
// their units do not matter, and a combination of them that has no effect stays where it began.
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';

const MOST_ITERATIONS = 60;
const FIRST_DAMPING = 1e-6;
const MOST_DAMPING = 1e8;
const MOST_SHRINKING = 2;
/** Of the normal matrix, whose diagonal is 1. Below it, slopes that come from differences say nothing. */
export const LEAST_EIGENVALUE = 1e-9;

export interface Evaluation {
  residuals: Float64Array;
  /** Of the residuals, by unknown; all 0 for one that has no effect. */
  slopes(): Float64Array[];
}

export interface Problem {
  /** Nothing, where the model cannot be run. */
  at(values: readonly number[]): Evaluation | undefined;
  ranges: (readonly [least: number, most: number])[];
  /** Residuals that are this small are rounding. */
  noiseFloor: number;
}

export interface Solution {
  values: number[];
  residuals: Float64Array;
  slopes: Float64Array[];
  hasConverged: boolean;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export const rmsOf = (values: Float64Array): number => Math.sqrt(dot(values, values) / values.length);

/** The normal matrix of slopes that are each scaled to a length of 1, as its eigenvalues and their vectors. */
export function directionsOf(slopes: Float64Array[]): {
  sizes: number[];
  directions: { eigenvalue: number; vector: number[] }[];
} {
  const lower = slopes.map((a, row) => slopes.slice(0, row + 1).map((b) => dot(a, b)));
  const sizes = lower.map((products, row) => Math.sqrt(products[row]) || 1);
  const normal = sizes.map((a, row) =>
    sizes.map((b, column) => lower[Math.max(row, column)][Math.min(row, column)] / (a * b)),
  );
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(normal), {
    assumeSymmetric: true,
  });
  return {
    sizes,
    directions: realEigenvalues.map((eigenvalue, index) => ({
      eigenvalue,
      vector: eigenvectorMatrix.getColumn(index),
    })),
  };
}

interface Shortcuts {
  mostIterations?: number;
  /**
   * In uncertainties. A shorter step that gains just what the slopes foretold is the last, which spares finding them again:
   * the solution has those from before it.
   */
  trustedStep?: number;
}

/** It has converged once the best step left is under `tolerance` of the values' uncertainty. */
export function leastSquares(
  problem: Problem,
  start: readonly number[],
  tolerance: number,
  { mostIterations = MOST_ITERATIONS, trustedStep = 0 }: Shortcuts = {},
): Solution | undefined {
  let values = [...start];
  let tried = problem.at(values);
  if (!tried) return undefined;
  const { length: count } = tried.residuals;
  const varianceAt = (cost: number) => Math.max(cost / count, problem.noiseFloor ** 2);
  let damping = FIRST_DAMPING;
  for (let iteration = 1; ; iteration++) {
    const [here, present]: [number[], Float64Array] = [values, tried.residuals];
    const cost = dot(present, present);
    const slopes = tried.slopes();
    const { gain, stepWith } = stepsFrom(problem, here, present, slopes);
    const variance = varianceAt(cost);
    const solution = { values, residuals: present, slopes, hasConverged: gain <= tolerance ** 2 * variance };
    if (solution.hasConverged || iteration === mostIterations) return solution;
    for (; ; damping *= 10) {
      // No step at all is better, so what is left is a corner of the model's, such as where friction sticks.
      if (damping > MOST_DAMPING) return { ...solution, hasConverged: gain <= variance };
      values = stepWith(damping);
      tried = problem.at(values);
      if (tried && dot(tried.residuals, tried.residuals) < cost) break;
    }
    const { residuals } = tried;
    const newCost = dot(residuals, residuals);
    const wasForetold = Math.abs(cost - gain - newCost) <= tolerance ** 2 * varianceAt(newCost);
    if (wasForetold && gain < trustedStep ** 2 * variance) return { values, residuals, slopes, hasConverged: true };
    damping /= 30;
  }
}

/** `gain` is what the best step would take off the sum of squares, were the model linear. */
function stepsFrom({ ranges }: Problem, values: number[], residuals: Float64Array, slopes: Float64Array[]) {
  const gradient = slopes.map((column) => dot(column, residuals));
  const isPinned = (index: number) => values[index] === ranges[index][gradient[index] > 0 ? 0 : 1];
  const free = [...values.keys()].filter((index) => !isPinned(index));
  const { sizes, directions } = directionsOf(free.map((index) => slopes[index]));
  const pulls = directions
    .filter(({ eigenvalue }) => eigenvalue > LEAST_EIGENVALUE)
    .map((direction) => ({
      ...direction,
      pull: -free.reduce((sum, index, at) => sum + (direction.vector[at] * gradient[index]) / sizes[at], 0),
    }));
  return {
    gain: pulls.reduce((sum, { pull, eigenvalue }) => sum + pull ** 2 / eigenvalue, 0),
    stepWith: (damping: number): number[] => {
      const moved = [...values];
      free.forEach((index, at) => {
        const step = pulls.reduce(
          (sum, { pull, eigenvalue, vector }) => sum + (vector[at] * pull) / (eigenvalue + damping),
          0,
        );
        const [least, most] = ranges[index];
        // What must stay above 0, such as a length, is slow to simulate near there, and gets there only by degrees.
        const lowest = least > 0 ? Math.max(least, values[index] / MOST_SHRINKING) : least;
        moved[index] = Math.max(lowest, Math.min(most, values[index] + step / sizes[at]));
      });
      return moved;
    },
  };
}
