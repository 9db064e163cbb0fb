import { expect } from 'chai';
import { instantOf, later, secondsOf, secondsOfThirds, thirdsReaching, TIME_ZERO } from '../../src/core/basics/time.js';
import { seededRandom } from '../support/random.js';

describe('simulated time', () => {
  it('adds ten tenths up to exactly 1', () => {
    const sum = Array.from({ length: 10 }).reduce((time) => later(time, instantOf(0.1)), TIME_ZERO);
    expect(sum).to.deep.equal({ tick: 60, thirds: 0 });
    expect(secondsOf(sum)).to.equal(1);
  });

  it('takes 1/60 for a tick, and keeps decimal times', () => {
    expect(instantOf(1 / 60)).to.deep.equal({ tick: 1, thirds: 0 });
    for (const seconds of [0.5037, 2.0001, 3599.999999999, 1e-9])
      expect(secondsOf(instantOf(seconds))).to.equal(seconds);
  });

  it('dates a contact no earlier than it is, and only rounding later', () => {
    const random = seededRandom(2);
    const late = Array.from({ length: 10_000 }, () => random() / 60).map(
      (seconds) => secondsOfThirds(thirdsReaching(seconds)) / seconds - 1,
    );
    expect(Math.min(...late)).to.be.at.least(0);
    expect(Math.max(...late)).to.be.at.most(2 * Number.EPSILON);
  });
});
