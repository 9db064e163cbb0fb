// Which of a system's poles its inputs reach. Powers of A would lose the slow ones.
import { EigenvalueDecomposition, Matrix, SingularValueDecomposition } from 'ml-matrix';
import type { Complex } from '../types.js';
import { balanced } from './balance.js';
import { leastSingularValueOf, withImaginaryDiagonal } from './poles.js';

/** These are of a balanced matrix, and of inputs, whose norms are 1. */
const UNREACHED = 1e-11;
const SAME_POLE = 1e-13;
/** Over the distance to the next pole, it bounds an eigenvector's error. */
const VECTOR_ROUNDING = 1e-14;
/** Unit eigenvectors that span less than this are taken for one. */
const LEAST_SPAN = 1e-3;

/** Hautus's test: the inputs reach a pole λ if [A − λI, B] has full rank. */
export function reachTest(a: Matrix, b: Matrix): (pole: Complex) => boolean {
  if (b.columns === 0) return () => false;
  const { matrix, scales } = balanced(a);
  const norm = matrix.norm('frobenius') || 1;
  matrix.div(norm);
  const inputs = b.clone().divColumnVector(scales);
  for (let at = 0; at < b.columns; at++) inputs.mulColumn(at, 1 / (Math.hypot(...inputs.getColumn(at)) || 1));
  const left = new EigenvalueDecomposition(matrix.transpose());
  const known: { pole: Complex; isReached: boolean }[] = [];
  return ({ real, imaginary }) => {
    const pole = { real: real / norm, imaginary: imaginary / norm };
    const same = known.find((each) => distanceBetween(each.pole, pole) <= SAME_POLE);
    if (same) return same.isReached;
    const isReached = reachByVectors(left, inputs, pole) ?? reachByRank(matrix, inputs, pole);
    known.push({ pole, isReached });
    return isReached;
  };
}

const distanceBetween = (p: Complex, q: Complex): number => Math.hypot(p.real - q.real, p.imaginary - q.imaginary);

/** No left eigenvector may be at right angles to every input. Undefined where rounding leaves the vectors in doubt. */
function reachByVectors(left: EigenvalueDecomposition, inputs: Matrix, pole: Complex): boolean | undefined {
  const { realEigenvalues, imaginaryEigenvalues } = left;
  const distances = realEigenvalues.map((real, at) =>
    distanceBetween({ real, imaginary: imaginaryEigenvalues[at] }, pole),
  );
  const places = distances.flatMap((distance, at) => (distance <= SAME_POLE ? at : []));
  if (places.length === 0 || places.some((at) => imaginaryEigenvalues[at] < 0)) return undefined;
  const vectors = new Matrix(places.flatMap((at) => unitVectorAndItsTurn(left, at))).transpose();
  const { diagonal, leftSingularVectors: basis } = new SingularValueDecomposition(vectors);
  const span = Math.min(...diagonal);
  if (!(span > LEAST_SPAN)) return undefined;
  if (places.length > inputs.columns) return false;
  const { rows, columns } = inputs;
  const twice = new Matrix(2 * rows, 2 * columns).setSubMatrix(inputs, 0, 0).setSubMatrix(inputs, rows, columns);
  const reach = leastSingularValueOf(twice.transpose().mmul(basis));
  if (reach <= UNREACHED) return false;
  const gap = Math.min(...distances.filter((distance) => distance > SAME_POLE));
  return reach > VECTOR_ROUNDING / (gap * span) ? true : undefined;
}

/** The vector, and i times it, each as its real part and then its imaginary one. */
function unitVectorAndItsTurn({ eigenvectorMatrix, imaginaryEigenvalues }: EigenvalueDecomposition, at: number) {
  const real = eigenvectorMatrix.getColumn(at);
  const imaginary = imaginaryEigenvalues[at] > 0 ? eigenvectorMatrix.getColumn(at + 1) : real.map(() => 0);
  const length = Math.hypot(...real, ...imaginary);
  return [
    [...real, ...imaginary],
    [...imaginary.map((part) => -part), ...real],
  ].map((parts) => parts.map((part) => part / length));
}

/** Sure of any pole, but as costly for one as the eigenvectors are for all. */
function reachByRank(a: Matrix, inputs: Matrix, { real, imaginary }: Complex): boolean {
  const pencil = new Matrix(a.rows, a.rows + inputs.columns)
    .setSubMatrix(Matrix.sub(a, Matrix.eye(a.rows, a.rows, real)), 0, 0)
    .setSubMatrix(inputs, 0, a.rows);
  return (
    leastSingularValueOf((imaginary === 0 ? pencil : withImaginaryDiagonal(pencil, -imaginary)).transpose()) > UNREACHED
  );
}
