import { expect } from 'chai';
import { sinCos } from '../../src/core/basics/physics/trig.js';
import { seededRandom } from '../support/random.js';

const of = (angle) => {
  const out = { angle, sin: 0, cos: 0 };
  sinCos(out);
  return out;
};

describe('sine and cosine', () => {
  const random = seededRandom(1);
  const angles = [1e-3, 1, 10, 1e3, 1e6].flatMap((size) =>
    Array.from({ length: 4000 }, () => random.between(-size, size)),
  );

  it('agree with the platform to the last places, up to a million radians', () => {
    const errors = angles.flatMap((angle) => [of(angle).sin - Math.sin(angle), of(angle).cos - Math.cos(angle)]);
    expect(Math.max(...errors.map(Math.abs))).to.be.below(2.3e-16);
  });

  it('are exactly odd and even', () => {
    expect(
      angles.filter((angle) => of(-angle).sin !== -of(angle).sin || of(-angle).cos !== of(angle).cos),
    ).to.deep.equal([]);
  });
});
