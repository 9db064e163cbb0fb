// How well the data fix each value: (JᵀJ)⁻¹·JᵀΣJ·(JᵀJ)⁻¹, for the slopes J and the errors' covariance Σ. Under white noise
// that is the usual s²·(JᵀJ)⁻¹.
import { sum } from 'd3-array';
import { directionsOf, dot, LEAST_EIGENVALUE, type Solution } from '../search/least-squares.js';
import { errorsOf, type TraceErrors } from './trace-errors.js';
import { orthonormalCombinations } from './vectors.js';

/** An unknown with more than this share in a combination that has no effect is not fixed either. */
const LEAST_SHARE = 0.02;

export interface Uncertainties {
  /** One standard deviation; Infinity for what the data do not fix. */
  deviations: number[];
  /** The indices of the unknowns that can only be found together. One that stands alone has no effect. */
  inseparable: number[][];
  correlationOf(first: number, second: number): number;
  /** By trace. */
  errors: TraceErrors[];
}

/** `measurements` has each trace's values, in the residuals' order. Traces' errors are taken as independent. */
export function uncertaintiesOf({ slopes, residuals }: Solution, measurements: ArrayLike<number>[]): Uncertainties {
  const combinations = orthonormalCombinations(slopes);
  let end = 0;
  const errors = measurements.map((measured) => {
    const start = (end += measured.length) - measured.length;
    const rows = slopes.map((column) => column.subarray(start, end));
    return errorsOf({ measured, residuals: residuals.subarray(start, end), slopes: rows, combinations });
  });
  const covarianceOf = (first: number, second: number) =>
    sum(errors, ({ covariance }) =>
      sum(covariance, (row, a) => combinations[a][first] * sum(row, (each, b) => each * combinations[b][second])),
    );

  const idle = [...slopes.keys()].filter((index) => dot(slopes[index], slopes[index]) === 0);
  const slack = directionsOf(slopes).directions.filter(({ eigenvalue }) => eigenvalue <= LEAST_EIGENVALUE);
  const loose = [...slopes.keys()].filter(
    (index) => !idle.includes(index) && slack.some(({ vector }) => Math.abs(vector[index]) > LEAST_SHARE),
  );
  const deviations = slopes.map((_, index) =>
    idle.includes(index) || loose.includes(index) ? Infinity : Math.sqrt(Math.max(0, covarianceOf(index, index))),
  );
  return {
    deviations,
    inseparable: [...idle.map((index) => [index]), ...(loose.length > 0 ? [loose] : [])],
    correlationOf: (first, second) => covarianceOf(first, second) / (deviations[first] * deviations[second]) || 0,
    errors,
  };
}
