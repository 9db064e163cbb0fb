import { expect } from 'chai';
import { inLanes } from '../../scripts/lanes.js';
import { Motion } from '../../src/core/basics/physics/body-motion.js';
import { fly } from '../../src/core/dynamics/lone/flight.js';
import { sinCos } from '../../src/core/basics/physics/trig.js';
import { EngineRun } from '../support/engine.js';
import { seededRandom } from '../support/random.js';

describe("the kernel's two lanes", () => {
  it('give each pendulum the bits that it has alone, whatever is beside it', () => {
    const random = seededRandom(3);
    const pendulums = Array.from({ length: 101 }, () => ({
      length: random.pick([50, 50, 2]),
      angle: random.pick([0.3, 3, 100]) * random.between(-1, 1),
      angularVelocity: random.pick([0, 1, 40]) * random.between(-1, 1),
      damping: random.pick([0, 0, 3]),
      torque: random.pick([0, 0, 0.001]),
    }));
    const endsOf = (some) =>
      EngineRun.start({ pendulums: some, onCollision: 'pass-through' })
        .to(0.51)
        .state()
        .pendulums.map(({ angle, angularVelocity }) => [angle, angularVelocity]);
    expect(endsOf(pendulums)).to.deep.equal(pendulums.flatMap((pendulum) => endsOf([pendulum])));
  });

  it('give the sine and cosine that JavaScript does from the same source', () => {
    const random = seededRandom(4);
    const edges = [0, -0, 1, 2, 3, 4, 5].flatMap((count) =>
      [-1, 0, 1].map((way) => (count * Math.PI) / 4 + way * 2e-16),
    );
    const others = [1e-3, 1, 10, 1e6].flatMap((size) =>
      Array.from({ length: 2000 }, () => random.between(-size, size)),
    );
    for (const angle of [...edges, ...others]) {
      const motion = Object.assign(new Motion(), { angle, velocity: 0 });
      fly(motion, 0, 0, 0, 0);
      expect(motion, `at ${angle}`).to.include(sinCos({ angle, sin: NaN, cos: NaN }));
    }
  });

  it('are refused an operation that they cannot do', () => {
    for (const body of ['x % 2', 'Math.sin(x)', 'x += x', '~x'])
      expect(() => inLanes('a.ts', `'use lanes'; function f(x: number) { return ${body}; }`)).to.throw(
        /^a\.ts: .* cannot be done in lanes/,
      );
  });
});
