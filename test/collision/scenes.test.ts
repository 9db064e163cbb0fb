import { expect } from 'chai';
import {
  anglesOf,
  bounce,
  cradle,
  energyOf,
  expectAllClose,
  expectBalanced,
  G,
  L,
  points,
  quarterPeriod,
  row,
  velocitiesOf,
  wall,
} from '../support/contact-scenes.js';

const lift = (angle) => G * L * (1 - Math.cos(angle));
const speedFrom = (angle) => Math.sqrt(2 * lift(angle));

describe('impacts', () => {
  for (const gapCm of [0, 0.001]) {
    it(`keep the energy of an elastic cradle with gaps of ${gapCm} cm for 600 s`, () => {
      const run = bounce({ pendulums: cradle(5, gapCm) });
      for (let time = 60; time <= 600; time += 60) {
        expect(energyOf(run.to(time).state()) / lift(0.5), `at ${time} s`).to.be.closeTo(1, 1e-9);
      }
      expect(run.collisions.length).to.be.at.least(4 * Math.floor(600 / (2 * quarterPeriod(0.5))));
      expect(run.state().warnings).to.deep.equal([]);
    });
  }

  for (const restitution of [0, 0.5, 0.9]) {
    it(`leave a touching cradle at restitution ${restitution} swinging as one by 60 s`, () => {
      const run = bounce({ restitution, pendulums: cradle(5) });
      for (const time of [60, 60.2, 60.4, 60.6]) {
        const angles = anglesOf(run.to(time).state());
        expect(Math.max(...angles) - Math.min(...angles)).to.be.below(1e-6);
      }
      // Five balls share the momentum of one, which leaves a fifth of the energy; exactly so if they stick at once.
      expect(energyOf(run.state()) / lift(0.5)).to.be.closeTo(0.2, restitution === 0 ? 1e-7 : 0.01);
      expectBalanced(run.state());
      expect(run.state().warnings).to.deep.equal([]);
    });
  }

  it('keep the energy of an elastic row of masses 1000, 1, 1, 1, 1000', () => {
    const masses = [1000, 1, 1, 1, 1000];
    const run = bounce({ pendulums: cradle(5).map((pendulum, id) => ({ ...pendulum, mass: masses[id] })) });
    const justAfter = velocitiesOf(run.to(quarterPeriod(0.5) + 1e-8).state());
    const momentum = justAfter.reduce((sum, velocity, id) => sum + masses[id] * L * velocity, 0);
    expect(momentum / (1000 * speedFrom(0.5))).to.be.closeTo(1, 1e-9);
    expect(energyOf(run.to(10).state()) / (1000 * lift(0.5))).to.be.closeTo(1, 1e-9);
    expect(run.state().warnings).to.deep.equal([]);
  });

  it('pass through a row of 200 touching bobs, and lift only the last', () => {
    const run = bounce({ pendulums: cradle(200) }).to(2 * quarterPeriod(0.5));
    expectAllClose(anglesOf(run.state()), [...Array(199).fill(0), 0.5], 1e-7);
    expect(run.collisions.map(({ pendulum }) => pendulum)).to.deep.equal([...Array(199).keys()]);
    expectBalanced(run.state());
  });

  for (const restitution of [0, 0.5, 1]) {
    it(`stop a moving bob that is wedged between two walls, at restitution ${restitution}`, () => {
      const obstacles = [wall('left', -2), wall('right', 2)];
      // An elastic scene would pause rather than lose the energy.
      const allowance = restitution === 1 ? { maxImpactsPerTick: 5000 } : {};
      const state = bounce({ restitution, ...allowance, pendulums: [{ angularVelocity: 2 }], obstacles })
        .to(2)
        .state();
      expectAllClose([...anglesOf(state), ...velocitiesOf(state)], [0, 0], 1e-9);
      expect(state.energy.impactLoss + state.energy.restingLoss).to.be.closeTo((2 * L) ** 2 / 2, 1e-9);
    });
  }

  it('are each counted for a bob that rattles between walls 0.1 cm from it', () => {
    const obstacles = [wall('left', -2.1), wall('right', 2.1)];
    const run = bounce({ pendulums: [{ angularVelocity: 2 }], obstacles }).to(1);
    // At 100 cm/s: the first after 1 ms, and then one every 2 ms.
    expect(run.collisions.map(({ obstacle }) => obstacle)).to.deep.equal(
      Array.from({ length: 500 }, (_, index) => (index % 2 === 0 ? 'right' : 'left')),
    );
    expect(energyOf(run.state())).to.be.closeTo(0.5, 1e-10);
  });
});

describe("a collision's record", () => {
  const numbersOf = ({ time, point, normal, closingSpeed, impulse, energyLost }) => [
    time,
    point.x,
    point.y,
    normal.x,
    normal.y,
    closingSpeed,
    impulse,
    energyLost,
  ];
  const restitution = 0.5;
  const speed = speedFrom(0.6);

  it('matches a head-on impact of unequal masses', () => {
    const pendulums = row(2, 4).with(0, { pivotX: 0, angle: -0.6, mass: 2 });
    const run = bounce({ restitution, pendulums }).to(0.5);
    const reducedMass = (2 * 1) / (2 + 1);
    const loss = ((1 - restitution ** 2) * reducedMass * speed ** 2) / 2;
    expect(run.collisions).to.have.lengthOf(1);
    expect(run.collisions[0]).to.include({ number: 1, pendulum: 0, otherPendulum: 1, obstacle: undefined });
    expectAllClose(
      numbersOf(run.collisions[0]),
      [quarterPeriod(0.6), 2, 0, 1, 0, 100 * speed, (1 + restitution) * reducedMass * speed, loss],
      1e-8,
    );
    expect(run.state().energy.impactLoss).to.be.closeTo(loss, 1e-10);
  });

  it('matches an oblique impact on a peg, of which the rod takes a part', () => {
    const [x, y] = [0.8, -0.6];
    const obstacles = [{ id: 'peg', vertices: points([3 * x, 3 * y]), radius: 1 }];
    const run = bounce({ restitution, pendulums: [{ angle: -0.6, mass: 3 }], obstacles }).to(0.5);
    const impulse = ((1 + restitution) * 3 * speed) / x;
    const loss = ((1 - restitution ** 2) * 3 * speed ** 2) / 2;
    expect(run.collisions).to.have.lengthOf(1);
    expect(run.collisions[0]).to.include({ pendulum: 0, otherPendulum: undefined, obstacle: 'peg' });
    expectAllClose(
      numbersOf(run.collisions[0]),
      [quarterPeriod(0.6), 2 * x, 2 * y, x, y, 100 * speed * x, impulse, loss],
      1e-8,
    );
  });
});
