// From x alone, in pixels, a swing that is half as wide at twice the scale looks nearly the same. That valley is a
// hyperbola, along which a search creeps. It is straight in the start times the scale, and in 1/scale², which is as the
// square of the swing's width, and so as its effect on the period.
import { extent } from 'd3-array';
import { CM_PER_METRE } from '../../../core/basics/physics/unit-factors.js';
import { isStart } from '../parameters.js';
import type { Model } from '../readings/readings.js';
import { hasScale, type Trace } from '../residual-model.js';
import { combined } from '../uncertainty/vectors.js';
import { leastSquares, type Problem } from './least-squares.js';
import { dominantPeriodOf } from './signal-estimates.js';

/** rad. The valley ends here, since no narrower swing has a period that differs by 0.01%. */
const LEAST_AMPLITUDE = 0.03;
/** m/s². Only for the size of that end. */
const USUAL_GRAVITY = 9.81;

/** The least squares that suit these traces. */
export function solverFor({ unknowns }: Model, traces: Trace[]): typeof leastSquares {
  if (!hasScale(traces) || traces.some(({ kind }) => kind === 'y')) return leastSquares;
  const last = unknowns.length + traces.length;
  const starts = [...unknowns.keys()].filter((index) => isStart(unknowns[index]));
  const [least = 0, most = 0] = extent(traces[0].values);
  const lengthCm = CM_PER_METRE * USUAL_GRAVITY * (dominantPeriodOf(traces[0]) / (2 * Math.PI)) ** 2;
  const mostScale = (most - least) / (2 * lengthCm * LEAST_AMPLITUDE);
  const withStarts = (values: readonly number[], factor: number) =>
    values.map((value, index) => (starts.includes(index) ? value * factor : value));
  const straight = (values: readonly number[]) => withStarts(values, values[last]).with(last, values[last] ** -2);
  const plain = (values: readonly number[]) => withStarts(values, values[last] ** 0.5).with(last, values[last] ** -0.5);

  return (problem, start, ...limits) => {
    const straightened: Problem = {
      ...problem,
      ranges: problem.ranges.map((range, index) => {
        if (index === last) return [mostScale ** -2, Infinity];
        return starts.includes(index) ? [-Infinity, Infinity] : range;
      }),
      at(tried) {
        const values = plain(tried);
        const evaluation = problem.at(values);
        if (!evaluation) return undefined;
        const slopes = () => {
          const columns = evaluation.slopes();
          const scale = values[last];
          const weights = [...starts.map((index) => values[index]), -scale].map((each) => (each * scale ** 2) / 2);
          return columns
            .map((column, index) => (starts.includes(index) ? combined([column], [1 / scale]) : column))
            .with(
              last,
              combined(
                [...starts, last].map((index) => columns[index]),
                weights,
              ),
            );
        };
        return { residuals: evaluation.residuals, slopes };
      },
    };
    const solution = leastSquares(straightened, straight(start), ...limits);
    if (!solution) return undefined;
    const values = plain(solution.values);
    const slopes = problem.at(values)?.slopes();
    return slopes && { ...solution, values, slopes };
  };
}
