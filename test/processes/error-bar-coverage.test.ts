// These need no process, but make too many fits for `npm test`.
import { expect } from 'chai';
import { fitted } from '../support/fits.js';
import { csvOf, gaussianNoise, trueMotion } from '../support/recordings.js';

const TRUTH = { length: 62.3, damping: 0.06 };
const SHARES = { 'white noise': 0, 'noise with a memory': 0.9 };

/** Each value keeps that share of the one before. */
function noiseWithMemory(seed, deviation, share) {
  const next = gaussianNoise(seed, deviation);
  let value = next();
  return () => (value = share * value + Math.sqrt(1 - share ** 2) * next());
}

const noisyCsv = (motion, noise) =>
  csvOf(
    't,angle (rad)',
    motion.map(([time, angle]) => [time, angle + noise()]),
  );

function expectCoverage(fits, truths) {
  for (const [field, truth] of Object.entries(truths)) {
    const percentWithin = (count) =>
      (100 *
        fits.filter(({ [field]: { value, uncertainty } }) => Math.abs(value - truth) <= count * uncertainty).length) /
      fits.length;
    expect(percentWithin(1), field).to.be.within(60, 76);
    expect(percentWithin(2), field).to.be.at.least(90);
  }
}

describe("a fit's uncertainties", () => {
  for (const [name, share] of Object.entries(SHARES)) {
    it(`hold the truth as often as they should, over 200 recordings with ${name}`, () => {
      const motion = trueMotion({ ...TRUTH, seconds: 15 });
      const fits = Array.from({ length: 200 }, (_, seed) =>
        fitted(noisyCsv(motion, noiseWithMemory(seed, 0.01, share))),
      );
      expectCoverage(fits, TRUTH);
      const usual = fits.filter(
        ({ quality, warnings }) => quality === (share ? 'imperfect' : 'good') && !warnings.length,
      );
      expect(usual.length).to.be.at.least(190);
    });

    it(`do so for 200 pairs of runs, one twice as noisy, with ${name}`, () => {
      const motions = [0.5, 0.3].map((angle) => trueMotion({ ...TRUTH, angle, seconds: 8, rate: 20 }));
      const fits = Array.from({ length: 200 }, (_, seed) =>
        fitted(
          motions.map((motion, run) => noisyCsv(motion, noiseWithMemory(2 * seed + run, 0.005 * (run + 1), share))),
        ),
      );
      expectCoverage(fits, { ...TRUTH, 'run1.angle': 0.5, 'run2.angle': 0.3 });
    });
  }
});
