// A system's eigenvalues and eigenvectors.
import { EigenvalueDecomposition, Matrix, SingularValueDecomposition } from 'ml-matrix';
import type { Complex } from '../types.js';
import { balanced } from './balance.js';

/** Of the balanced matrix's norm. A smaller number is taken for rounding. */
const ZERO_SHARE = 1e-13;
/** Of its size. Rounding parts a double pole by about 1e-8, and a fourfold one by 1e-4. */
const WIDEST_SPLIT_SHARE = 1e-3;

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
    if (isSplitByRounding(a, { real, imaginary }, least)) {
      const longer = Math.hypot(...next) > vector.norm('frobenius') ? next : vector.getColumn(0);
      return [0, 1].map(() => ({ value: { real, imaginary: 0 }, vector: new Matrix(a.rows, 2).setColumn(0, longer) }));
    }
    return { value: { real: isUndamped ? 0 : real, imaginary }, vector: vector.setColumn(1, next) };
  });
}

/** As at critical damping, where two poles share one vector: halfway to the real axis is then as good a pole. */
function isSplitByRounding(a: Matrix, { real, imaginary }: Complex, least: number): boolean {
  if (imaginary > WIDEST_SPLIT_SHARE * Math.abs(real)) return false;
  const shifted = Matrix.sub(a, Matrix.eye(a.rows, a.rows, real));
  return leastSingularValueOf(withImaginaryDiagonal(shifted, -imaginary / 2)) <= least;
}

export const sizeOf = ({ real, imaginary }: Complex): number => Math.hypot(real, imaginary);

/** `real` + i·`imaginary`·I, as a real matrix of twice the size. */
export function withImaginaryDiagonal(real: Matrix, imaginary: number): Matrix {
  const { rows, columns } = real;
  const whole = new Matrix(2 * rows, 2 * columns).setSubMatrix(real, 0, 0).setSubMatrix(real, rows, columns);
  for (let at = 0; at < rows; at++) whole.set(at, columns + at, -imaginary).set(rows + at, at, imaginary);
  return whole;
}

export function leastSingularValueOf(tall: Matrix): number {
  const options = { computeLeftSingularVectors: false, computeRightSingularVectors: false };
  return Math.min(...new SingularValueDecomposition(tall, options).diagonal);
}
