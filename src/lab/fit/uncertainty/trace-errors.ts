// How far one trace's errors move a fit. The fit's columns Q are orthonormal, so it moves by their products with the
// errors, whose covariance is Qᵀ·Σ·Q. Σ is that of the sensor's noise, which may have a memory, and of a wander.
import { sum } from 'd3-array';
import { dot } from '../search/least-squares.js';
import { covarianceTimes, noiseBehind } from './autoregression.js';
import { inBlocks, overlapsOf, type Samples } from './blocks.js';
import { beside, orthonormal, productsOf } from './vectors.js';
import { Wander } from './wander.js';

/** In standard deviations: by how much blocks may vary more, or less, than white noise's would. */
const WHITE_LEEWAY = 3.5;

export interface TraceErrors {
  covariance: number[][];
  isWhite: boolean;
  /** Of the residuals' sum of squares, the slow changes of the swing's amplitude and phase; 0 if noise explains them. */
  wanderShare: number;
  /** False only where the swing shows not even a hint of straying from the model. */
  mayStray: boolean;
}

export function errorsOf(samples: Samples): TraceErrors {
  const overlaps = overlapsOf(samples);
  const size = sum(overlaps, (row, index) => row[index]);
  const blocks = inBlocks(samples, size);
  const { residuals, columns } = blocks;
  const [count, blockCount] = [samples.residuals.length, residuals.length];
  const [squares, blockSquares] = [dot(samples.residuals, samples.residuals), dot(residuals, residuals)];
  const blockOverlaps = productsOf(columns, columns);

  const wander = new Wander(blocks.motion, orthonormal(columns));
  const { probes } = wander;
  const noiseBeside = noiseBehind(beside(residuals, probes), [...columns, ...probes]);
  const { isClear: isWandering, isHinted, covariance: ofWander } = wander.effectOn(columns, residuals, noiseBeside);
  const noise = isWandering ? noiseBeside : noiseBehind(residuals, columns);

  const variance = squares / Math.max(1, count - size);
  const isVarianceOdd = Math.abs(noise.newVariance / variance - 1) > WHITE_LEEWAY * Math.sqrt(2 / blockCount);
  if (!isWandering && noise.weights.length === 0 && !isVarianceOdd)
    return {
      covariance: overlaps.map((row) => row.map((each) => each * variance)),
      isWhite: true,
      wanderShare: 0,
      mayStray: isHinted || probes.length === 0,
    };

  const varianceWithinBlocks = (squares - blockSquares) / Math.max(1, count - blockCount);
  const ofNoise = productsOf(
    columns,
    columns.map((column) => covarianceTimes(noise, column)),
  );
  return {
    covariance: ofNoise.map((row, a) =>
      row.map((each, b) => each + ofWander[a][b] + varianceWithinBlocks * (overlaps[a][b] - blockOverlaps[a][b])),
    ),
    isWhite: false,
    mayStray: true,
    wanderShare: isWandering ? sum(probes, (probe) => dot(probe, residuals) ** 2) / squares : 0,
  };
}
