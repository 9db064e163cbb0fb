// Noise in which each value is a weighted sum of the last few, and something new.
import { least, range, sum } from 'd3-array';
import { combined, productsOf } from './vectors.js';

const MOST_ORDER = 24;
const LEAST_VALUES_FOR_A_WEIGHT = 12;
const PUTTING_BACK_ROUNDS = 4;

export interface Autoregression {
  /** Of the last value, the one before, and so on. White noise has none. */
  weights: number[];
  newVariance: number;
}

/** The sum of products of two series, with either one `lag` places ahead, as the mean of the two ways. */
function laggedProduct(a: Float64Array, b: Float64Array, lag: number): number {
  let total = 0;
  for (let at = lag; at < a.length; at++) total += a[at - lag] * b[at] + b[at - lag] * a[at];
  return total / 2;
}

/**
 * By Levinson's recursion on the covariances at lags 0, 1, …. Schwarz's strict criterion says whether there is a memory at
 * all, and Akaike's, which estimates a spectrum better, how long it is.
 */
function fromCovariances(covariances: number[], count: number): Autoregression {
  const models: Autoregression[] = [{ weights: [], newVariance: covariances[0] }];
  for (let order = 1; order < covariances.length; order++) {
    const { weights, newVariance } = models[order - 1];
    const foreseen = sum(weights, (weight, index) => weight * covariances[order - 1 - index]);
    const reflection = (covariances[order] - foreseen) / newVariance;
    if (!(Math.abs(reflection) < 1)) break;
    models.push({
      weights: [...weights.map((weight, index) => weight - reflection * weights[order - 2 - index]), reflection],
      newVariance: newVariance * (1 - reflection ** 2),
    });
  }
  const bestAt = (costOfWeight: number) =>
    least(models, ({ weights, newVariance }) => count * Math.log(newVariance) + weights.length * costOfWeight) ??
    models[0];
  return bestAt(Math.log(count)) === models[0] ? models[0] : bestAt(2);
}

/**
 * Residuals lack just the noise that matters, since the fit of these columns has taken it in. What it would have taken of the
 * present estimate is therefore put back, and the estimate made again.
 */
export function noiseBehind(residuals: Float64Array, columns: Float64Array[]): Autoregression {
  const count = residuals.length;
  const lags = range(Math.min(MOST_ORDER, Math.floor(count / LEAST_VALUES_FOR_A_WEIGHT)) + 1);
  const seen = lags.map((lag) => laggedProduct(residuals, residuals, lag) / count);
  let noise = fromCovariances(seen, count);
  for (let round = 0; round < PUTTING_BACK_ROUNDS; round++) {
    const spread = columns.map((column) => covarianceTimes(noise, column));
    // With P = Q·Qᵀ, the residuals' covariance is Σ less P·Σ + Σ·P − P·Σ·P.
    const taken = productsOf(spread, columns).map((row, index) =>
      combined([spread[index], ...columns], [2, ...row.map((each) => -each)]),
    );
    const whole = lags.map(
      (lag) => seen[lag] + sum(columns, (column, index) => laggedProduct(column, taken[index], lag)) / count,
    );
    noise = fromCovariances(whole, count);
  }
  return noise;
}

/** The noise's covariance matrix times a series: its filter backward, on into a past as long as the series, and then forward. */
export function covarianceTimes({ weights, newVariance }: Autoregression, series: Float64Array): Float64Array {
  const filtered = new Float64Array(2 * series.length);
  filtered.set(series, series.length);
  for (let pass = 0; pass < 2; pass++) {
    filtered.reverse();
    for (let at = 1; at < filtered.length; at++)
      for (let lag = Math.min(at, weights.length); lag > 0; lag--)
        filtered[at] += weights[lag - 1] * filtered[at - lag];
  }
  return combined([filtered.subarray(series.length)], [newVariance]);
}
