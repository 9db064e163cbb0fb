import { expect } from 'chai';
import { leastSquares } from '../../src/lab/fit/search/least-squares.js';
import { gaussianNoise } from '../support/recordings.js';

const TOLERANCE = 0.02;
const TIMES = Float64Array.from({ length: 200 }, (_, index) => index / 100);

/** Of a decay at 1.5/s. */
function solved(startingRate, shortcuts) {
  const noise = gaussianNoise(1, 0.01);
  const measured = TIMES.map((time) => Math.exp(-1.5 * time) + noise());
  let slopeCount = 0;
  const at = ([rate]) => ({
    residuals: TIMES.map((time, index) => Math.exp(-rate * time) - measured[index]),
    slopes() {
      slopeCount++;
      return [TIMES.map((time) => -time * Math.exp(-rate * time))];
    },
  });
  const solution = leastSquares({ at, ranges: [[0, Infinity]], noiseFloor: 0 }, [startingRate], TOLERANCE, shortcuts);
  return { rate: solution.values[0], uncertainty: 0.01 / Math.hypot(...solution.slopes[0]), slopeCount };
}

describe('least squares that trust a short step', () => {
  it('find the same value and uncertainty from any start, with fewer slopes', () => {
    const spared = [0.1, 0.5, 1, 1.4, 1.49, 2, 4].map((start) => {
      const [strict, trusting] = [solved(start, {}), solved(start, { trustedStep: 1 })];
      expect(trusting.rate).to.be.closeTo(strict.rate, TOLERANCE * strict.uncertainty);
      expect(trusting.uncertainty / strict.uncertainty).to.be.closeTo(1, 0.01);
      return strict.slopeCount - trusting.slopeCount;
    });
    expect(spared).to.include(1).and.not.include(-1);
  });
});
