import { expect } from 'chai';
import { angleCsv, fitted } from '../support/fits.js';
import { csvOf, gaussianNoise, trueMotion } from '../support/recordings.js';

const TRUTH = { length: 62.3, damping: 0.06 };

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

describe("a fit's uncertainties", () => {
  const motion = trueMotion({ ...TRUTH, seconds: 15 });

  for (const [name, share] of Object.entries({ 'white noise': 0, 'noise with a memory': 0.9 })) {
    it(`hold the truth as often as they should, over 200 recordings with ${name}`, () => {
      const fits = Array.from({ length: 200 }, (_, seed) =>
        fitted(noisyCsv(motion, noiseWithMemory(seed, 0.01, share))),
      );
      for (const [field, truth] of Object.entries(TRUTH)) {
        const percentWithin = (count) =>
          fits.filter(({ [field]: { value, uncertainty } }) => Math.abs(value - truth) <= count * uncertainty).length /
          2;
        expect(percentWithin(1), field).to.be.within(60, 76);
        expect(percentWithin(2), field).to.be.at.least(90);
      }
      const usual = fits.filter(
        ({ quality, warnings }) => quality === (share ? 'imperfect' : 'good') && !warnings.length,
      );
      expect(usual.length).to.be.at.least(190);
    });
  }

  it('are those of theory under white noise', () => {
    // For a sinusoid of amplitude A at N times over T, σ(ω) = √(24/N)·σ/(A·T), and L goes as 1/ω².
    const small = trueMotion({ length: 62.3, damping: 0.001, angle: 0.05, angularVelocity: 0, seconds: 30 });
    const { length, rms } = fitted(noisyCsv(small, gaussianNoise(1, 0.001)));
    const frequencyShare = (Math.sqrt(24 / 900) * rms) / (0.05 * 30) / Math.sqrt(981 / 62.3);
    expect(length.uncertainty / (2 * 62.3 * frequencyShare)).to.be.closeTo(1, 0.03);
  });

  it('cover the error that a force which the model lacks makes in the length', () => {
    const { length } = fitted(angleCsv({ drag: 0.05, angle: 1.2, seconds: 20 }, { deviation: 0.001 }));
    expect(length.value).to.be.closeTo(62.3, 2 * length.uncertainty);
  });
});

describe("a fit's verdict", () => {
  it('is good under loud noise, and poor for a model that does not follow', () => {
    expect(fitted(angleCsv({}, { deviation: 0.15 }))).to.deep.include({ quality: 'good', warnings: [] });
    const { quality, warnings } = fitted(angleCsv(), { free: [] });
    expect(quality).to.equal('poor');
    expect(warnings.join()).to.match(/the model does not follow angle/);
  });

  it('is poor for a swing that is read three times too wide', () => {
    const rows = trueMotion({ seconds: 20 }).map(([time, angle]) => [time, 3 * angle]);
    expect(fitted(csvOf('t,angle (rad)', rows)).quality).to.equal('poor');
  });

  const losses = {
    friction: [{ frictionRadPerSecond2: 0.03 }, 'dry friction'],
    drag: [{ drag: 0.03, angle: 1 }, 'air drag'],
  };
  for (const [field, [motion, words]] of Object.entries(losses)) {
    it(`points to ${words}, until that is freed`, () => {
      const csv = angleCsv({ ...motion, seconds: 20 }, { deviation: 0.002 });
      expect(fitted(csv)).to.deep.include({
        quality: 'imperfect',
        warnings: [`the residuals point to ${words}, of which the model has too little; add ${field} to --free`],
      });
      expect(fitted(csv, { free: ['length', 'damping', field] })).to.deep.include({ quality: 'good', warnings: [] });
    });
  }
});
