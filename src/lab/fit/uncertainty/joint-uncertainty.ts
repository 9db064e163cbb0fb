// The uncertainties of several runs' values: the shared ones', and then each run's own, which move with the shared too.
import { range, sum } from 'd3-array';
import type { JointSolution } from '../search/joint-search.js';
import { dot, type Solution } from '../search/least-squares.js';
import { type Uncertainties, uncertaintiesOf } from './uncertainty.js';
import { combined, orthonormalCombinations } from './vectors.js';

/** In standard deviations: by how much runs may disagree more than their noise would have them. */
const SCATTER_LEEWAY = 3.5;

/** Each shared value's deviation, as the runs' pulls on it tell: the error of a mean, whatever the noise within a run. */
function scattersOf({ slopes, residuals }: Solution, runs: Solution[]): number[] {
  const combinations = orthonormalCombinations(slopes);
  const columns = combinations.map((weights) => combined(slopes, weights));
  let end = 0;
  const pulls = runs.map(({ residuals: { length } }) => {
    const start = (end += length) - length;
    return columns.map((column) => dot(column.subarray(start, end), residuals.subarray(start, end)));
  });
  return slopes.map((_, index) => {
    const squares = sum(pulls, (pull) => sum(combinations, (weights, at) => weights[index] * pull[at]) ** 2);
    return Math.sqrt((squares * runs.length) / (runs.length - 1));
  });
}

/** `measurements` has, for each run, each trace's values. */
export function jointUncertaintiesOf(
  { shared, measurements: weighted, solutions }: JointSolution,
  measurements: ArrayLike<number>[][],
): Uncertainties {
  const sharedCount = shared.values.length;
  const ofShared = sharedCount > 0 ? uncertaintiesOf(shared, weighted) : undefined;
  const scatters = ofShared ? scattersOf(shared, solutions) : [];
  const leeway = Math.sqrt(1 + SCATTER_LEEWAY * Math.sqrt(2 / (solutions.length - 1)));
  const deviations = (ofShared?.deviations ?? []).map((each, index) =>
    scatters[index] > leeway * each ? scatters[index] : each,
  );
  const inseparable = [...(ofShared?.inseparable ?? [])];
  const correlationOf = (first: number, second: number) => ofShared?.correlationOf(first, second) ?? 0;
  const known = range(sharedCount).filter((index) => deviations[index] < Infinity);
  const errors = solutions.flatMap((solution, run) => {
    const slopes = solution.slopes.slice(sharedCount);
    const own = uncertaintiesOf({ ...solution, slopes }, measurements[run]);
    const combinations = orthonormalCombinations(slopes);
    const columns = combinations.map((weights) => combined(slopes, weights));
    const overlaps = known.map((index) => columns.map((column) => dot(column, solution.slopes[index])));
    const first = deviations.length;
    inseparable.push(...own.inseparable.map((group) => group.map((index) => first + index)));
    own.deviations.forEach((deviation, index) => {
      const moves = known.map(
        (each, at) => deviations[each] * sum(combinations, (weights, c) => weights[index] * overlaps[at][c]),
      );
      const variance = sum(known, (a, atA) => sum(known, (b, atB) => moves[atA] * moves[atB] * correlationOf(a, b)));
      deviations.push(Math.sqrt(deviation ** 2 + Math.max(0, variance)));
    });
    return own.errors;
  });
  return { deviations, inseparable, correlationOf, errors };
}
