import { Matrix } from 'ml-matrix';

/**
 * The same system in units that make each state's row and column about as large, so that a fast pole does not drown a
 * slow one in rounding. A state is its scale times the balanced one. The scales are powers of 2, and so exact.
 */
export function balanced(given: Matrix): { matrix: Matrix; scales: number[] } {
  const matrix = given.clone();
  const scales = Array.from({ length: matrix.rows }, () => 1);
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const at of scales.keys()) {
      const [column, row] = [Math.hypot(...matrix.getColumn(at)), Math.hypot(...matrix.getRow(at))];
      const factor = 2 ** Math.trunc(Math.log2(row / column) / 2);
      if (!(column * factor + row / factor < 0.95 * (column + row))) continue;
      matrix.mulColumn(at, factor).mulRow(at, 1 / factor);
      scales[at] *= factor;
      isSettled = false;
    }
  }
  return { matrix, scales };
}
