// Each operation's terms against Cauchy's integral of its closed form, and its derivative against differences of that.
import { expect } from 'chai';
import {
  lessProducts,
  minus,
  negative,
  over,
  plus,
  root,
  squared,
  times,
} from '../../src/core/series/operations/arithmetic.js';
import {
  Integral,
  provisional,
  rate,
  SecondIntegral,
  State,
  Unknown,
} from '../../src/core/series/operations/calculus.js';
import { atStart, literal, ONE, ZERO } from '../../src/core/series/operations/constants.js';
import { Direction } from '../../src/core/series/operations/link-sine-cosine.js';
import { Wave } from '../../src/core/series/operations/wave.js';
import { differentiator } from '../../src/core/series/series.js';
import { expectAllClose } from '../support/contact-scenes.js';
import {
  add,
  cos,
  divide,
  FORMS,
  laneOf,
  multiply,
  polynomial,
  scale,
  sin,
  sqrt,
  taylorTermsOf,
  termsIn,
} from './support.js';

const P = 0.7;
const time = () => new Integral(ZERO, ONE);

/** Two functions of time and of a parameter p, with no root within the circle of radius 1.3. */
const a = (p) => plus(literal(2), times(time(), plus(p, times(time(), literal(0.5)))));
const b = (p) => plus(times(p, literal(4)), times(time(), minus(times(p, time()), ONE)));
const aAt = (p, t) => polynomial([2, p, 0.5], t);
const bAt = (p, t) => polynomial([4 * p, -1, p], t);

/** θ = p + p·t + p²·t²/2. Its variables' derivatives are seeds. */
function direction(p, seeds) {
  const acceleration = squared(p);
  const speed = new State(p);
  speed.define(acceleration);
  const angle = new Integral(p, speed);
  const ofSpeed = plus(ONE, times(times(literal(2), p), time()));
  seeds.set(speed, ofSpeed).set(angle, new Integral(ONE, ofSpeed));
  return new Direction({ angle, speed, acceleration }, literal(Math.sin(P)), literal(Math.cos(P)));
}
const angleAt = (p, t) => polynomial([p, p, (p * p) / 2], t);
const armAt = (p, t, along, across) =>
  add(scale(p * p, along), multiply(multiply(polynomial([p, p * p], t), polynomial([p, p * p], t)), across));

const OPERATIONS = {
  sum: [(p) => plus(a(p), b(p), p), (p, t) => add(add(aAt(p, t), bAt(p, t)), [p, 0])],
  negative: [(p) => negative(a(p)), (p, t) => scale(-1, aAt(p, t))],
  product: [(p) => times(root(a(p)), root(b(p))), (p, t) => multiply(sqrt(aAt(p, t)), sqrt(bAt(p, t)))],
  'product with constants': [(p) => times(times(p, a(p)), p), (p, t) => scale(p * p, aAt(p, t))],
  quotient: [(p) => over(a(p), b(p)), (p, t) => divide(aAt(p, t), bAt(p, t))],
  'quotient of a constant, and by one': [
    (p) => over(over(p, a(p)), squared(p)),
    (p, t) => divide([1 / p, 0], aAt(p, t)),
  ],
  'less products': [
    (p) => lessProducts(a(p), [p, squared(p)], [b(p), a(p)]),
    (p, t) => add(scale(1 - p * p, aAt(p, t)), scale(-p, bAt(p, t))),
  ],
  root: [(p) => root(b(p)), (p, t) => sqrt(bAt(p, t))],
  start: [(p) => times(atStart(b(p)), a(p)), (p, t) => scale(4 * p, aAt(p, t))],
  rate: [(p) => rate(root(a(p)), p), (p, t) => divide(polynomial([(p * p) / 2, p / 2], t), sqrt(aAt(p, t)))],
  wave: [
    (p) => new Wave(p, squared(p), times(literal(3), p)),
    (p, t) => add(scale(p, cos(scale(3 * p, t))), scale(p * p, sin(scale(3 * p, t)))),
  ],
  sine: [(p, seeds) => direction(p, seeds).sin, (p, t) => sin(angleAt(p, t))],
  cosine: [(p, seeds) => direction(p, seeds).cos, (p, t) => cos(angleAt(p, t))],
  'arm along x': [
    (p, seeds) => direction(p, seeds).arm.x,
    (p, t) => armAt(p, t, cos(angleAt(p, t)), scale(-1, sin(angleAt(p, t)))),
  ],
  'arm along y': [
    (p, seeds) => direction(p, seeds).arm.y,
    (p, t) => armAt(p, t, sin(angleAt(p, t)), cos(angleAt(p, t))),
  ],
};

describe('an operation on series', () => {
  for (const [name, [seriesOf, closedForm]] of Object.entries(OPERATIONS)) {
    it(`has the terms and the derivative of its closed form, in every form of program: ${name}`, () => {
      const [first, ...others] = FORMS.map((form) => {
        const lane = laneOf(
          [P],
          (p) => {
            const seeds = new Map([[p, ONE]]);
            const series = seriesOf(p, seeds);
            return [series, differentiator(seeds)(series)];
          },
          form,
        );
        return [termsIn(lane, 0), termsIn(lane, 1)];
      });
      const termsAt = (legs) => taylorTermsOf((t) => closedForm(P + legs * 1e-3, t));
      const [farBelow, below, above, farAbove] = [-2, -1, 1, 2].map(termsAt);
      const differences = above.map((_, k) => (8 * (above[k] - below[k]) - (farAbove[k] - farBelow[k])) / 12e-3);
      expectAllClose(first[0], termsAt(0), 1e-14);
      expectAllClose(first[1], differences, 1e-9);
      for (const other of others) expect(other).to.deep.equal(first);
    });
  }

  it('solves an implicit equation with provisional terms: (2 + t)·x″ = −x′ has x′ = 2/(2 + t)', () => {
    const lane = laneOf([1], (startSpeed) => {
      const [acceleration, speed, position] = [
        new Unknown(),
        new State(startSpeed),
        new SecondIntegral(ZERO, startSpeed),
      ];
      speed.define(acceleration);
      position.define(acceleration);
      const residual = minus(negative(speed), times(plus(literal(2), time()), acceleration));
      acceleration.define(over(provisional(residual), literal(2)));
      return [speed, rate(position)];
    });
    for (const port of [0, 1])
      expectAllClose(
        termsIn(lane, port),
        taylorTermsOf((t) => divide([2, 0], add([2, 0], t))),
        1e-15,
      );
  });

  it('is refused if it needs an acceleration of a later round', () => {
    expect(() => laneOf([], () => [rate(new Unknown())])).to.throw('before the accelerations');
  });
});
