import { expect } from 'chai';
import { fit } from '../../src/lab/fit/fit.js';
import { parseRuns } from '../../src/lab/recordings/recording.js';
import { csvOf, gaussianNoise, trueMotion } from './recordings.js';

export function fitted(
  csv,
  { free = ['length', 'damping'], scenario = { pendulums: [{}] }, choice = {}, ...rest } = {},
) {
  const recordings = [csv].flat().flatMap((text) => parseRuns(text, 'data.csv', choice, scenario.pendulums.length));
  const found = fit({ recordings, scenario, free, ...rest });
  return { ...found, ...Object.fromEntries(found.parameters.map((parameter) => [parameter.name, parameter])) };
}

/** Within four of its own uncertainties, which must not be large. */
export function expectNear({ name, value, uncertainty }, truth, mostShare = 0.05) {
  expect(value, name).to.be.closeTo(truth, 4 * uncertainty);
  expect(uncertainty, name).to.be.below(mostShare * Math.abs(truth));
}

export function anglesOf(motion = {}, { seed = 1, deviation = 0.004, zero = 0 } = {}) {
  const noise = gaussianNoise(seed, deviation);
  return trueMotion(motion).map(([time, angle]) => [time, angle + zero + noise()]);
}
export const angleCsv = (...args) => csvOf('t,angle (rad)', anglesOf(...args));
