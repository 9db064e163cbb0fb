// Derives the LQR's gains from the plant of scenario.yaml. `node gains.js` prints them.
// In SI units, the state is the cart's position and velocity, the pole's lean from upright toward +x and its rate, and
// the two commands that are still on their way through the actuator's delay.
import { pathToFileURL } from 'node:url';

const [CART_KG, POLE_KG, POLE_M, GRAVITY] = [1, 0.5, 1, 9.81];
const SAMPLE_SECONDS = 0.01;
/** Bryson's rule: each weight is 1 / (what is acceptable)², which is 0.2 m, 5° and 3 N. */
const STATE_WEIGHTS = [1 / 0.2 ** 2, 0, 1 / ((5 * Math.PI) / 180) ** 2, 0, 0, 0];
const FORCE_WEIGHT = 1 / 3 ** 2;

const matrix = (size, entry) =>
  Array.from({ length: size }, (_, row) => Array.from({ length: size }, (_, column) => entry(row, column)));
const dot = (p, q) => p.reduce((sum, value, index) => sum + value * q[index], 0);
const transposed = (a) => matrix(a.length, (row, column) => a[column][row]);
const times = (a, b) => a.map((row) => transposed(b).map((column) => dot(row, column)));

/** Linearised about upright: (M + m)·ẍ + m·l·φ̈ = F and m·l·ẍ + J·φ̈ = m·g·l·φ, with l = L/2 and J = m·L²/3. */
function rates() {
  const [mass, moment, inertia] = [CART_KG + POLE_KG, (POLE_KG * POLE_M) / 2, (POLE_KG * POLE_M ** 2) / 3];
  const determinant = mass * inertia - moment ** 2;
  return [
    [0, 1, 0, 0, 0],
    [0, 0, (-(moment ** 2) * GRAVITY) / determinant, 0, inertia / determinant],
    [0, 0, 0, 1, 0],
    [0, 0, (mass * moment * GRAVITY) / determinant, 0, -moment / determinant],
    [0, 0, 0, 0, 0],
  ];
}

/** One sample with the force held, by the series of the exponential. The newer waiting command becomes the older. */
function transition() {
  let term = matrix(5, (row, column) => Number(row === column));
  let sum = term;
  for (let order = 1; order <= 12; order++) {
    term = times(term, rates()).map((row) => row.map((value) => (value * SAMPLE_SECONDS) / order));
    sum = matrix(5, (row, column) => sum[row][column] + term[row][column]);
  }
  return matrix(6, (row, column) => (row < 4 ? (sum[row][column] ?? 0) : Number(row === 4 && column === 5)));
}

/** Iterates the discrete Riccati equation until it stands still. A new command enters as the last of the state. */
function solve() {
  const a = transition();
  let cost = matrix(6, () => 0);
  for (;;) {
    const costA = times(cost, a);
    const gains = costA[5].map((value) => value / (FORCE_WEIGHT + cost[5][5]));
    const aCostA = times(transposed(a), costA);
    const weightOf = (row, column) => (row === column ? STATE_WEIGHTS[row] : 0);
    const next = matrix(
      6,
      (row, column) => weightOf(row, column) + aCostA[row][column] - costA[5][row] * gains[column],
    );
    if (next.every((row, index) => Math.abs(row[index] - cost[index][index]) < 1e-9)) return gains;
    cost = matrix(6, (row, column) => (next[row][column] + next[column][row]) / 2);
  }
}

/** The force is −GAINS · state. */
export const GAINS = solve();

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href)
  console.log(GAINS.map((gain) => gain.toFixed(3)).join(' '));
