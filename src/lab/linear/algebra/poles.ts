// A system's eigenvalues and eigenvectors, and which of them its inputs reach.
import { EigenvalueDecomposition, Matrix, SingularValueDecomposition } from 'ml-matrix';
import type { Complex } from '../types.js';
import { balanced } from './balance.js';

/** Shares of the balanced matrix's norm, below which a number is taken for rounding. */
const ZERO_SHARE = 1e-13;
const UNREACHED_SHARE = 1e-11;

/** One stands for a complex pair, and has the positive imaginary part. */
export interface Pole {
  value: Complex;
  /** Two columns: the real part and the imaginary one. */
  vector: Matrix;
}

export interface Spectrum {
  poles: Pole[];
  /** A free body has two, and only one vector. */
  zeroCount: number;
}

export function spectrumOf(a: Matrix): Spectrum {
  const { matrix, scales } = balanced(a);
  const { poles, zeroCount } = deflated(matrix, ZERO_SHARE * matrix.norm('frobenius'));
  return { poles: poles.map(({ value, vector }) => ({ value, vector: vector.mulColumnVector(scales) })), zeroCount };
}

/** Takes out the zeros first: rounding would split a free body's two into a slow swing, or a slow growth. */
function deflated(a: Matrix, least: number): Spectrum {
  const { diagonal, rightSingularVectors: basis } = new SingularValueDecomposition(a);
  const rank = diagonal.filter((value) => value > least).length;
  if (rank === a.rows) return { poles: polesOf(a, least), zeroCount: 0 };
  const zeros = diagonal.slice(rank).map((_, at) => ({
    value: { real: 0, imaginary: 0 },
    vector: new Matrix(a.rows, 2).setColumn(0, basis.getColumn(rank + at)),
  }));
  if (rank === 0) return { poles: zeros, zeroCount: zeros.length };
  const kept = basis.subMatrix(0, a.rows - 1, 0, rank - 1);
  const lift = a.mmul(kept);
  const rest = deflated(kept.transpose().mmul(lift), least);
  const moving = rest.poles.flatMap(({ value, vector }) =>
    sizeOf(value) > 0 ? { value, vector: lift.mmul(vector) } : [],
  );
  return { poles: [...zeros, ...moving], zeroCount: zeros.length + rest.zeroCount };
}

function polesOf(a: Matrix, least: number): Pole[] {
  const { realEigenvalues, imaginaryEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(a);
  return realEigenvalues.flatMap((real, at) => {
    const imaginary = imaginaryEigenvalues[at];
    if (imaginary < 0) return [];
    const vector = new Matrix(a.rows, 2).setColumn(0, eigenvectorMatrix.getColumn(at));
    if (imaginary === 0) return { value: { real, imaginary }, vector };
    const isUndamped = Math.abs(real) <= least;
    const next = eigenvectorMatrix.getColumn(at + 1);
    // Rounding can make a pair of two real poles that are equal.
    if (imaginary <= least)
      return [vector, new Matrix(a.rows, 2).setColumn(0, next)].map((each) => ({
        value: { real, imaginary: 0 },
        vector: each,
      }));
    return { value: { real: isUndamped ? 0 : real, imaginary }, vector: vector.setColumn(1, next) };
  });
}

export const sizeOf = ({ real, imaginary }: Complex): number => Math.hypot(real, imaginary);

/** `real` + i·`imaginary`·I, as a real matrix of twice the size. */
export function withImaginaryDiagonal(real: Matrix, imaginary: number): Matrix {
  const { rows, columns } = real;
  const whole = new Matrix(2 * rows, 2 * columns).setSubMatrix(real, 0, 0).setSubMatrix(real, rows, columns);
  for (let at = 0; at < rows; at++) whole.set(at, columns + at, -imaginary).set(rows + at, at, imaginary);
  return whole;
}

/** Hautus's test: the inputs reach a pole λ if [A − λI, B] has full rank. Powers of A would lose the slow poles. */
export function reachTest(a: Matrix, b: Matrix): (pole: Complex) => boolean {
  if (b.columns === 0) return () => false;
  const { matrix, scales } = balanced(a);
  const norm = matrix.norm('frobenius') || 1;
  const inputs = b.clone().divColumnVector(scales);
  for (let at = 0; at < b.columns; at++) inputs.mulColumn(at, norm / (Math.hypot(...inputs.getColumn(at)) || 1));
  return ({ real, imaginary }) => {
    const pencil = new Matrix(a.rows, a.rows + b.columns)
      .setSubMatrix(Matrix.sub(matrix, Matrix.eye(a.rows, a.rows, real)), 0, 0)
      .setSubMatrix(inputs, 0, a.rows);
    const { diagonal } = new SingularValueDecomposition(withImaginaryDiagonal(pencil, -imaginary).transpose(), {
      computeLeftSingularVectors: false,
      computeRightSingularVectors: false,
    });
    return Math.min(...diagonal) > UNREACHED_SHARE * norm;
  };
}
