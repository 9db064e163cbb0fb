import { expect } from 'chai';
import { paceOf, PIECE_PHASE } from '../../src/core/dynamics/lone/speed-bounds.js';
import { fly } from '../../src/core/dynamics/lone/flight.js';
import { Motion } from '../../src/core/basics/physics/body-motion.js';
import { seededRandom } from '../support/random.js';

/** The exact period, from the arithmetic–geometric mean. */
function periodSeconds(stiffness, amplitude) {
  let [a, b] = [1, Math.cos(amplitude / 2)];
  for (let round = 0; round < 12; round++) [a, b] = [(a + b) / 2, Math.sqrt(a * b)];
  return (2 * Math.PI) / Math.sqrt(stiffness) / a;
}

describe('free flight', () => {
  for (const [stiffness, amplitude] of [
    [19.62, 0.01],
    [19.62, 1.5],
    [19.62, 3],
    [1962, 1.2],
    [0.5, 2],
  ]) {
    it(`is back after ten exact periods, at stiffness ${stiffness} and amplitude ${amplitude}`, () => {
      const motion = new Motion().set(amplitude, 0);
      fly(motion, stiffness, 0, 0, 10 * periodSeconds(stiffness, amplitude));
      expect(motion.angle).to.be.closeTo(amplitude, 1e-11);
      expect(motion.velocity / Math.sqrt(stiffness)).to.be.closeTo(0, 1e-10);
    });
  }

  it('follows the closed form under damping and torque without gravity, with ∫ω²dt', () => {
    const [damping, drive, start, seconds] = [0.7, 3, -2, 4];
    const [terminal, decay] = [drive / damping, Math.exp(-damping * seconds)];
    const excess = start - terminal;
    const motion = new Motion().set(0, start);
    fly(motion, 0, damping, drive, seconds);
    expect(motion.velocity).to.be.closeTo(terminal + excess * decay, 1e-13);
    expect(motion.angle).to.be.closeTo(terminal * seconds + (excess * (1 - decay)) / damping, 1e-13);
    const squares =
      terminal ** 2 * seconds + (2 * terminal * excess * (1 - decay) + (excess ** 2 * (1 - decay ** 2)) / 2) / damping;
    expect(motion.squares).to.be.closeTo(squares, 1e-12);
  });

  it('ends where the general step does when it takes the short one for no damping and no drive', () => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 1000; trial++) {
      const [angle, velocity, stiffness] = [random.between(-4, 4), random.between(-30, 30), random.between(0, 400)];
      const seconds = (0.999 * PIECE_PHASE) / paceOf(velocity, stiffness, 0, 0);
      // A drive that is lost in rounding still takes the general step.
      const [ideal, general] = [0, Number.MIN_VALUE].map((drive) => {
        const motion = new Motion().set(angle, velocity);
        fly(motion, stiffness, 0, drive, seconds);
        return motion;
      });
      expect(ideal.angle).to.be.closeTo(general.angle, 1e-15);
      expect(ideal.velocity).to.be.closeTo(general.velocity, 1e-14);
    }
  });

  it('gives up on motion whose work would be unbounded', () => {
    const motion = new Motion().set(0, 1e9);
    fly(motion, 19.62, 0, 0, 1);
    expect(motion.angle).to.deep.equal(NaN);
  });
});
