import { expect } from 'chai';
import { dot } from '../../src/lab/fit/search/least-squares.js';
import { uncertaintiesOf } from '../../src/lab/fit/uncertainty/uncertainty.js';
import { beside, combined, orthonormal } from '../../src/lab/fit/uncertainty/vectors.js';
import { angleCsv, fitted } from '../support/fits.js';
import { csvOf, gaussianNoise, trueMotion } from '../support/recordings.js';

describe("a fit's uncertainties", () => {
  it('are those of theory under white noise', () => {
    // For a sinusoid of amplitude A at N times over T, σ(ω) = √(24/N)·σ/(A·T), and L goes as 1/ω².
    const small = { length: 62.3, damping: 0.001, angle: 0.05, angularVelocity: 0, seconds: 30 };
    const { length, rms } = fitted(angleCsv(small, { deviation: 0.001 }));
    const frequencyShare = (Math.sqrt(24 / 900) * rms) / (0.05 * 30) / Math.sqrt(981 / 62.3);
    expect(length.uncertainty / (2 * 62.3 * frequencyShare)).to.be.closeTo(1, 0.03);
  });

  it('cover the error that a force which the model lacks makes in the length', () => {
    const { length } = fitted(angleCsv({ drag: 0.05, angle: 1.2, seconds: 20 }, { deviation: 0.001 }));
    expect(length.value).to.be.closeTo(62.3, 2 * length.uncertainty);
  });

  // A small swing, whose fit is linear, so that hundreds cost little.
  const seriesOf = (valueAt) => Float64Array.from({ length: 300 }, (_, at) => valueAt(at / 15, at));
  const [swing, rate] = [Math.cos, Math.sin].map((wave) => seriesOf((t) => 0.15 * Math.exp(-0.03 * t) * wave(4 * t)));
  for (const [name, carrier, other] of [
    ['phase', rate, swing],
    ['amplitude', swing, rate],
  ])
    it(`hold the truth as often as they should where the ${name} alone wanders`, () => {
      const drifts = [carrier, other].map((each) => seriesOf((time, at) => time * each[at]));
      const slopes = [...drifts, swing, rate, seriesOf(() => 1)];
      const [columns, own] = [orthonormal(slopes), beside(slopes[0], orthonormal(slopes.slice(1)))];
      const misses = Array.from({ length: 200 }, (_, seed) => {
        const noise = gaussianNoise(seed, 1);
        let walk = 0;
        const errors = carrier.map((value) => value * (walk += 0.005 * noise()) + 0.001 * noise());
        const solution = { slopes, residuals: combined([beside(errors, columns)], [-1]) };
        const { deviations } = uncertaintiesOf(solution, [combined([swing, errors], [1, 1])]);
        return Math.abs(dot(own, errors) / dot(own, own)) / deviations[0];
      });
      const percentWithin = (count) => misses.filter((miss) => miss <= count).length / 2;
      expect(percentWithin(1)).to.be.within(60, 76);
      expect(percentWithin(2)).to.be.at.least(88);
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

  it('never calls a fraction of a swing good with a start that is far off', () => {
    const fits = Array.from({ length: 6 }, (_, seed) => fitted(angleCsv({ seconds: 0.34 }, { seed, deviation: 0.01 })));
    const farOff = fits.filter(({ angle }) => Math.abs(angle.value - 0.5) > 4 * angle.uncertainty);
    expect(farOff).not.to.have.lengthOf(0);
    for (const { quality, warnings } of farOff) expect([quality, warnings.join()].join()).to.match(/^poor.*too short/);
  });

  it('names slight dry friction that damping has taken in, and allows for it', () => {
    const motion = { angle: 0.14, angularVelocity: 0, frictionRadPerSecond2: 0.011, seconds: 20 };
    const csvs = [1, 2].map((seed) => angleCsv(motion, { seed, deviation: 0.005 }));
    for (const files of [...csvs, csvs]) {
      const { quality, warnings, damping } = fitted(files);
      expect([quality, warnings.join()].join()).to.match(/^imperfect.*dry friction/);
      expect(damping.value)
        .to.be.above(0.09)
        .and.closeTo(0.06, 2 * damping.uncertainty);
    }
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
