import { expect } from 'chai';
import { plus, times } from '../../src/core/series/operations/arithmetic.js';
import { Integral } from '../../src/core/series/operations/calculus.js';
import { literal, ONE, ZERO } from '../../src/core/series/operations/constants.js';
import { firstNegative, productIntegral } from '../../src/core/series/polynomial.js';
import { laneOf } from './support.js';

const seriesOf = (terms) =>
  terms.reduceRight((sum, term) => plus(times(sum, new Integral(ZERO, ONE)), literal(term)), ZERO);

describe('polynomials', () => {
  const first = (terms, seconds) =>
    firstNegative(
      laneOf([], () => [seriesOf(terms)]),
      0,
      1,
      0,
      terms.length,
      seconds,
    );

  it('turn negative at their first root, however brief the dip', () => {
    expect(first([0.5 * 0.500001, -1.000001, 1], 1)).to.be.closeTo(0.5, 1e-9);
    expect(first([6, -11, 6, -1], 4)).to.be.closeTo(1, 1e-15);
    expect(first([0.2501, -1, 1], 1)).to.equal(Infinity);
    expect(first([6, -11, 6, -1], 0.9)).to.equal(Infinity);
  });

  it('go by their first term that is not 0', () => {
    expect(first([0, 0, 1, -2], 1)).to.be.closeTo(0.5, 1e-15);
    expect(first([0, 0, -1, 200], 1)).to.equal(0);
    expect(first([0, 0, 0], 1)).to.equal(Infinity);
  });

  it('have the integral of their product', () => {
    const [a, b] = [seriesOf([1, 2, 3]), seriesOf([0, 1, 1])];
    const lane = laneOf([], () => [a, b, times(a, b)]);
    expect(productIntegral(lane, { a: 0, b: 1, product: 2 }, 3, 2)).to.be.closeTo(2 + 8 + 20 + 19.2, 1e-13);
  });
});
