// How well the data fix each value, were the residuals noise: the usual s²·(JᵀJ)⁻¹.
import { directionsOf, dot, LEAST_EIGENVALUE, type Solution } from './least-squares.js';

/** An unknown with more than this share in a combination that has no effect is not fixed either. */
const LEAST_SHARE = 0.02;

export interface Uncertainties {
  /** One standard deviation; Infinity for what the data do not fix. */
  deviations: number[];
  /** The indices of the unknowns that can only be found together. One that stands alone has no effect. */
  inseparable: number[][];
  correlationOf(first: number, second: number): number;
}

export function uncertaintiesOf({ slopes, residuals }: Solution): Uncertainties {
  const idle = [...slopes.keys()].filter((index) => dot(slopes[index], slopes[index]) === 0);
  const { sizes, directions } = directionsOf(slopes);
  const fixed = directions.filter(({ eigenvalue }) => eigenvalue > LEAST_EIGENVALUE);
  const variance = dot(residuals, residuals) / Math.max(1, residuals.length - fixed.length);
  const spreadOf = (first: number, second: number) =>
    fixed.reduce((sum, { eigenvalue, vector }) => sum + (vector[first] * vector[second]) / eigenvalue, 0);
  const loose = [...slopes.keys()].filter(
    (index) =>
      !idle.includes(index) &&
      directions.some(
        ({ eigenvalue, vector }) => eigenvalue <= LEAST_EIGENVALUE && Math.abs(vector[index]) > LEAST_SHARE,
      ),
  );
  return {
    deviations: sizes.map((size, index) =>
      idle.includes(index) || loose.includes(index) ? Infinity : Math.sqrt(variance * spreadOf(index, index)) / size,
    ),
    inseparable: [...idle.map((index) => [index]), ...(loose.length > 0 ? [loose] : [])],
    correlationOf: (first, second) =>
      spreadOf(first, second) / Math.sqrt(spreadOf(first, first) * spreadOf(second, second)),
  };
}
