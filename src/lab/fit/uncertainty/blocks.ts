// A trace in blocks of neighbouring samples, as long as its slopes allow. A noise's memory is then counted in parts of a
// swing, however fast the sensor is, and a long recording costs little.
import { sum } from 'd3-array';
import { dot } from '../search/least-squares.js';
import { combined, productsOf } from './vectors.js';

const LEAST_BLOCKS = 200;
/** Of the slopes' sum of squares: about ten blocks a swing. */
const LEAST_KEPT_SHARE = 0.97;

export interface Samples {
  /** The model has these plus the residuals. */
  measured: ArrayLike<number>;
  residuals: Float64Array;
  /** Its rows of the fit's slopes. */
  slopes: Float64Array[];
  /** The weights that make the fit's orthonormal columns of those. */
  combinations: number[][];
}

interface Blocks {
  /** As the model has it. */
  motion: Float64Array;
  residuals: Float64Array;
  /** Of the fit's orthonormal columns. */
  columns: Float64Array[];
}

/** Scaled so that white noise keeps its variance. A last, short block is left out. */
function summed(series: ArrayLike<number>, blockLength: number): Float64Array {
  const sums = new Float64Array(Math.floor(series.length / blockLength));
  for (let block = 0, at = 0; block < sums.length; block++) {
    let total = 0;
    for (const end = at + blockLength; at < end; at++) total += series[at];
    sums[block] = total / Math.sqrt(blockLength);
  }
  return sums;
}

/** The products of its rows of the orthonormal columns, which are too long to be worth making. */
export function overlapsOf({ slopes, combinations }: Samples): number[][] {
  const products = productsOf(slopes, slopes);
  return combinations.map((a) =>
    combinations.map((b) => sum(products, (row, first) => a[first] * sum(row, (each, second) => each * b[second]))),
  );
}

/** `size` is the sum of squares of its rows of the orthonormal columns. The longest blocks are tried first. */
export function inBlocks({ measured, residuals, slopes, combinations }: Samples, size: number): Blocks {
  const mostDoublings = Math.max(0, Math.floor(Math.log2(residuals.length / LEAST_BLOCKS)));
  for (let blockLength = 2 ** mostDoublings; ; blockLength /= 2) {
    const blockSlopes = slopes.map((column) => summed(column, blockLength));
    const columns = combinations.map((weights) => combined(blockSlopes, weights));
    if (blockLength > 1 && sum(columns, (column) => dot(column, column)) < LEAST_KEPT_SHARE * size) continue;
    const blockResiduals = summed(residuals, blockLength);
    const motion = combined([summed(measured, blockLength), blockResiduals], [1, 1]);
    return { motion, residuals: blockResiduals, columns };
  }
}
