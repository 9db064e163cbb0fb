// A trace in blocks of neighbouring samples, as long as its slopes allow. A noise's memory is then counted in parts of a
// swing, however fast the sensor is, and a long recording costs little.
import { sum } from 'd3-array';
import { dot } from '../search/least-squares.js';

const LEAST_BLOCKS = 200;
/** Of the slopes' sum of squares: about ten blocks a swing. */
const LEAST_KEPT_SHARE = 0.97;

export interface Samples {
  /** As the model has it. */
  motion: Float64Array;
  residuals: Float64Array;
  /** Its rows of the fit's orthonormal columns. */
  columns: Float64Array[];
}

/** Scaled so that white noise keeps its variance. A last, odd value is left out. */
function paired(series: Float64Array): Float64Array {
  const pairs = new Float64Array(series.length >> 1);
  for (let at = 0; at < pairs.length; at++) pairs[at] = (series[2 * at] + series[2 * at + 1]) * Math.SQRT1_2;
  return pairs;
}

export function inBlocks(samples: Samples): Samples {
  const sizeOf = (columns: Float64Array[]) => sum(columns, (column) => dot(column, column));
  const leastSize = LEAST_KEPT_SHARE * sizeOf(samples.columns);
  let blocks = samples;
  while (blocks.residuals.length >= 2 * LEAST_BLOCKS) {
    const columns = blocks.columns.map(paired);
    if (sizeOf(columns) < leastSize) break;
    blocks = { motion: paired(blocks.motion), residuals: paired(blocks.residuals), columns };
  }
  return blocks;
}
