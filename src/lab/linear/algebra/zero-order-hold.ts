import { Matrix } from 'ml-matrix';
import { balanced } from './balance.js';

/** Enough for rounding, at a norm of 1/2. */
const TERM_COUNT = 16;

/** From one sample to the next, with the inputs held: the exponential of [[A, B], [0, 0]] times the period. */
export function sampled(a: Matrix, b: Matrix, periodSeconds: number): { a: Matrix; b: Matrix } {
  const size = a.rows + b.columns;
  const whole = new Matrix(size, size).setSubMatrix(a, 0, 0).setSubMatrix(b, 0, a.rows);
  const { matrix, scales } = balanced(whole.mul(periodSeconds));
  const halvings = Math.max(0, Math.ceil(Math.log2(2 * matrix.norm('frobenius'))));
  matrix.div(2 ** halvings);
  // Less the identity, which would round away the slow poles' small steps.
  let [term, change] = [matrix, matrix.clone()];
  for (let order = 2; order <= TERM_COUNT; order++) change.add((term = term.mmul(matrix).div(order)));
  for (let count = 0; count < halvings; count++) change = change.mmul(change).add(change).add(change);
  const step = change.mulColumnVector(scales).divRowVector(scales).add(Matrix.eye(size));
  const places = [...scales.keys()];
  const [states, inputs] = [places.slice(0, a.rows), places.slice(a.rows)];
  return { a: step.selection(states, states), b: step.selection(states, inputs) };
}
