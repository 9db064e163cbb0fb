import { directionsOf, dot, LEAST_EIGENVALUE } from '../search/least-squares.js';

export function combined(columns: Float64Array[], weights: readonly number[]): Float64Array {
  const total = new Float64Array(columns[0].length);
  columns.forEach((column, index) => {
    const weight = weights[index];
    for (let at = 0; at < total.length; at++) total[at] += weight * column[at];
  });
  return total;
}

export const productsOf = (rows: Float64Array[], columns: Float64Array[]): number[][] =>
  rows.map((row) => columns.map((column) => dot(row, column)));

/** Each combination of the columns is one of a set that is orthonormal, and spans what they do. */
export function orthonormalCombinations(columns: Float64Array[]): number[][] {
  const { sizes, directions } = directionsOf(columns);
  return directions
    .filter(({ eigenvalue }) => eigenvalue > LEAST_EIGENVALUE)
    .map(({ eigenvalue, vector }) => vector.map((share, index) => share / (sizes[index] * Math.sqrt(eigenvalue))));
}

export const orthonormal = (columns: Float64Array[]): Float64Array[] =>
  orthonormalCombinations(columns).map((weights) => combined(columns, weights));

/** What is left of a series beside orthonormal columns. */
export const beside = (series: Float64Array, columns: Float64Array[]): Float64Array =>
  combined([series, ...columns], [1, ...columns.map((column) => -dot(column, series))]);
