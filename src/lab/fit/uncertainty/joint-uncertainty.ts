// The uncertainties of several runs' values: the shared ones', and then each run's own, which move with the shared too.
import { range, sum } from 'd3-array';
import type { JointSolution } from '../search/joint-search.js';
import { dot } from '../search/least-squares.js';
import { type Uncertainties, uncertaintiesOf } from './uncertainty.js';
import { combined, orthonormalCombinations } from './vectors.js';

/** `motions` has, for each run, each trace as the model has it. */
export function jointUncertaintiesOf({ shared, solutions }: JointSolution, motions: Float64Array[][]): Uncertainties {
  const sharedCount = shared.values.length;
  const ofShared = sharedCount > 0 ? uncertaintiesOf(shared, motions.flat()) : undefined;
  const deviations = [...(ofShared?.deviations ?? [])];
  const inseparable = [...(ofShared?.inseparable ?? [])];
  const correlationOf = (first: number, second: number) => ofShared?.correlationOf(first, second) ?? 0;
  const known = range(sharedCount).filter((index) => deviations[index] < Infinity);
  const errors = solutions.flatMap((solution, run) => {
    const slopes = solution.slopes.slice(sharedCount);
    const own = uncertaintiesOf({ ...solution, slopes }, motions[run]);
    const combinations = orthonormalCombinations(slopes);
    const columns = combinations.map((weights) => combined(slopes, weights));
    const overlaps = known.map((index) => columns.map((column) => dot(column, solution.slopes[index])));
    const first = deviations.length;
    inseparable.push(...own.inseparable.map((group) => group.map((index) => first + index)));
    own.deviations.forEach((deviation, index) => {
      const moves = known.map((each, at) => deviations[each] * sum(combinations, (weights, c) => weights[index] * overlaps[at][c]));
      const variance = sum(known, (a, atA) => sum(known, (b, atB) => moves[atA] * moves[atB] * correlationOf(a, b)));
      deviations.push(Math.sqrt(deviation ** 2 + Math.max(0, variance)));
    });
    return own.errors;
  });
  return { deviations, inseparable, correlationOf, errors };
}
