import { expect } from 'chai';
import { measurePeriod, smallSwingSeconds } from '../../src/dashboard/panels/period.js';
import { ellipticK } from '../support/elliptic.js';

const PENDULUM = { length: 50, gravity: 9.81 };
const OMEGA_RAD_PER_SECOND = Math.sqrt(PENDULUM.gravity / (PENDULUM.length / 100));
/** As often as the page gets a state. */
const SAMPLE_RATE_HZ = 30;
const STEPS_IN_SAMPLE = 200;

function sampled(angle, angularVelocity, seconds) {
  const stepSeconds = 1 / SAMPLE_RATE_HZ / STEPS_IN_SAMPLE;
  return Array.from({ length: seconds * SAMPLE_RATE_HZ }, (_, index) => {
    for (let step = 0; step < STEPS_IN_SAMPLE; step++) {
      angle += (angularVelocity * stepSeconds) / 2;
      angularVelocity -= OMEGA_RAD_PER_SECOND ** 2 * Math.sin(angle) * stepSeconds;
      angle += (angularVelocity * stepSeconds) / 2;
    }
    return { time: (index + 1) / SAMPLE_RATE_HZ, angle, angularVelocity };
  });
}

describe('the measured period', () => {
  for (const amplitudeRad of [0.01, 0.5, 1.5, 3]) {
    it(`is the exact period, to the last digit shown, at ${amplitudeRad} rad`, () => {
      const period = measurePeriod(sampled(amplitudeRad, 0, 10));
      expect(period.seconds).to.be.closeTo((4 * ellipticK(Math.sin(amplitudeRad / 2))) / OMEGA_RAD_PER_SECOND, 1e-4);
      expect(period.amplitudeRad).to.be.closeTo(amplitudeRad, 1e-4);
    });
  }

  for (const radPerSecond of [10, -10]) {
    it(`is the time of one turn over the top, at ${radPerSecond} rad/s`, () => {
      const modulus = (2 * OMEGA_RAD_PER_SECOND) / Math.abs(radPerSecond);
      const period = measurePeriod(sampled(0, radPerSecond, 5));
      expect(period.seconds).to.be.closeTo((2 * modulus * ellipticK(modulus)) / OMEGA_RAD_PER_SECOND, 1e-4);
      expect(period.amplitudeRad).to.equal(undefined);
    });
  }

  it('is absent before a whole swing, at rest, and once the bob has stopped', () => {
    const stopped = [...sampled(0.5, 0, 4), { time: 10, angle: 0, angularVelocity: 0 }];
    for (const motions of [[], sampled(0.5, 0, 1), sampled(0, 0, 5), stopped]) {
      expect(measurePeriod(motions)).to.equal(undefined);
    }
  });

  it('is compared with the period of a small swing', () => {
    expect(smallSwingSeconds(PENDULUM)).to.be.closeTo((2 * Math.PI) / OMEGA_RAD_PER_SECOND, 1e-12);
    expect(smallSwingSeconds({ length: 50, gravity: 0 })).to.equal(Infinity);
  });
});
