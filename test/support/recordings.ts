// Made-up recordings. The motion is from an RK4 of its own, so that the engine is not held against itself.
import { seededRandom } from './random.js';

const STEP_SECONDS = 1e-3;

/** `[time, angle, angularVelocity]` at about `rate` Hz. */
export function trueMotion({
  length = 62.3,
  damping = 0.06,
  drag = 0,
  frictionRadPerSecond2 = 0,
  angle = 0.5,
  angularVelocity = 0.2,
  seconds = 12,
  rate = 30,
  jitter = 0,
} = {}) {
  const random = seededRandom(7);
  const slope = ([theta, omega]) => [
    omega,
    (-981 / length) * Math.sin(theta) -
      damping * omega -
      drag * omega * Math.abs(omega) -
      frictionRadPerSecond2 * Math.sign(omega),
  ];
  let [time, state] = [0, [angle, angularVelocity]];
  return Array.from({ length: Math.round(seconds * rate) }, (_, index) => {
    const target = (index + (index > 0 ? jitter * random() : 0)) / rate;
    while (time < target) {
      const step = Math.min(STEP_SECONDS, target - time);
      const at = (rates, share) => slope(state.map((value, axis) => value + share * step * rates[axis]));
      const a = slope(state);
      const b = at(a, 0.5);
      const c = at(b, 0.5);
      const d = at(c, 1);
      state = state.map((value, axis) => value + (step * (a[axis] + 2 * b[axis] + 2 * c[axis] + d[axis])) / 6);
      time += step;
    }
    return [target, ...state];
  });
}

export function gaussianNoise(seed, deviation) {
  const random = seededRandom(seed);
  return () => deviation * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export const degrees = (rad) => (rad * 180) / Math.PI;
export const csvOf = (heading, rows) => `${heading}\n${rows.map((row) => row.join()).join('\n')}\n`;
