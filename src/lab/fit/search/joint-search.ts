// Fits several runs that share some unknowns. For any shared values, each run's own (its start and its sensors') are
// found apart. What is left is a problem in the shared ones alone, whose slopes are those that the runs' own cannot make
// up for. So the cost is that of the runs one by one, and no matrix grows with their number.
import { range, sum } from 'd3-array';
import { badInput } from '../../../core/basics/errors.js';
import type { Model } from '../readings/readings.js';
import { problemOf } from '../residual-model.js';
import { beside, orthonormal } from '../uncertainty/vectors.js';
import { FINAL_TOLERANCE } from './growing-window-search.js';
import { dot, leastSquares, type Problem, rmsOf, type Solution } from './least-squares.js';
import type { SolvedRun } from './solve-run.js';
import { solverFor } from './straight-valley.js';

export interface JointSolution {
  /** Of the shared unknowns. Its residuals are all runs', each in units of its own noise. */
  shared: Solution;
  /** Each trace's values, in the units of those residuals. */
  measurements: number[][];
  /** By run, of all its unknowns. */
  solutions: Solution[];
  /** Slopes by another shared unknown, for each run, as `shared` would have them. */
  sharedSlopesOf: (slopes: Float64Array[]) => Float64Array;
}

/** The model's first `sharedCount` unknowns are shared. */
export function solveTogether(model: Model, runs: SolvedRun[], sharedCount: number, onRun: () => void): JointSolution {
  const problems = runs.map(({ traces }) => problemOf(model, traces, onRun));
  const solvers = runs.map(({ traces }) => solverFor(model, traces));
  const noises = runs.map(({ solution }, run) => Math.max(rmsOf(solution.residuals), problems[run].noiseFloor));
  const weighted = (byRun: Float64Array[]): Float64Array => {
    const whole = new Float64Array(sum(byRun, ({ length }) => length));
    let at = 0;
    byRun.forEach((series, run) => series.forEach((value) => (whole[at++] = value / noises[run])));
    return whole;
  };
  const projectionAt = (solutions: Solution[]) => {
    const ownColumns = solutions.map(({ slopes }) => orthonormal(slopes.slice(sharedCount)));
    return (slopes: Float64Array[]) => weighted(slopes.map((column, run) => beside(column, ownColumns[run])));
  };

  // A step is taken only if it lowers the cost, so the best so far is where the search stands.
  let best = { cost: Infinity, solutions: runs.map(({ solution }) => solution) };
  const problem: Problem = {
    at(values) {
      const solutions = problems.flatMap(
        (own, run) => withShared(solvers[run], own, values, best.solutions[run].values) ?? [],
      );
      if (solutions.length < runs.length) return undefined;
      const residuals = weighted(solutions.map((solution) => solution.residuals));
      const cost = dot(residuals, residuals);
      if (cost < best.cost) best = { cost, solutions };
      const slopes = () => {
        const project = projectionAt(solutions);
        return range(sharedCount).map((index) => project(solutions.map((solution) => solution.slopes[index])));
      };
      return { residuals, slopes };
    },
    ranges: problems[0].ranges.slice(0, sharedCount),
    noiseFloor: 1,
  };
  const middle = best.solutions.toSorted((a, b) => a.values[0] - b.values[0])[runs.length >> 1];
  const start = middle.values.slice(0, sharedCount);
  const unshared = () => {
    const residuals = problem.at([])?.residuals;
    return residuals && { values: [], residuals, slopes: [], hasConverged: true };
  };
  const shared = sharedCount > 0 ? leastSquares(problem, start, FINAL_TOLERANCE) : unshared();
  if (!shared) throw badInput('the scenario cannot follow all the runs with the same values; fit them one by one');
  const measurements = runs.flatMap(({ traces }, run) =>
    traces.map(({ values }) => values.map((value) => value / noises[run])),
  );
  return { shared, measurements, solutions: best.solutions, sharedSlopesOf: projectionAt(best.solutions) };
}

function withShared(
  solve: typeof leastSquares,
  problem: Problem,
  shared: readonly number[],
  start: number[],
): Solution | undefined {
  const ranges = problem.ranges.map((own, at) => (at < shared.length ? ([shared[at], shared[at]] as const) : own));
  // Well within the outer tolerance, or what is left here would pass for a gain there.
  return solve({ ...problem, ranges }, [...shared, ...start.slice(shared.length)], FINAL_TOLERANCE / 10);
}
