import { expect } from 'chai';
import { anglesOf, bounce, BOX, expectAllClose, wall } from '../../support/contact-scenes.js';
import { EngineRun } from '../../support/engine.js';
import { flyOnInstances } from '../../support/on-instances.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const start = (scenario) => EngineRun.start({ onCollision: 'bounce', ...scenario });

const servo = (velocity, limits = {}) => [{ id: 'servo', position: 0, velocity, ...limits }];

const BUSY = {
  restitution: 0.5,
  carts: servo(6, { maxPosition: 9 }),
  pendulums: [
    { cart: 'servo', pivotX: -12 },
    { length: 30, angle: -0.1 },
    { parent: 1, length: 20, angle: -0.1, friction: 0.01 },
    { pivotX: 5.5 },
    { pivotX: 10, vertices: BOX, torque: -0.4 },
    { pivotX: 200, angle: 0.3, driveTorque: 0.5, driveFrequency: 1.1 },
    { parent: 5, length: 20 },
  ],
  events: [
    { time: 0.71, push: { pendulum: 3, angularVelocity: -0.5 } },
    { time: 1.3, set: { pendulum: 6, mass: 2 } },
  ],
};

describe('a mechanism in the pipeline', () => {
  it('collides from a steady pivot as a still one does with a wall that the bob meets as fast', () => {
    const run = start({ carts: servo(20), pendulums: [{ cart: 'servo' }], obstacles: [wall('wall', 7)] }).to(0.3);
    expect(run.collisions).to.have.length(1);
    expectAllClose([run.collisions[0].time, run.collisions[0].closingSpeed], [0.25, 20], 1e-9);
    expectAllClose(
      anglesOf(run.state()),
      anglesOf(
        bounce({ pendulums: [{ angularVelocity: -0.8 }] })
          .to(0.05)
          .state(),
      ),
      1e-9,
    );
    expectBalanced(run.state());
  });

  it('rests, with the force that statics gives', () => {
    const angle = Math.asin(0.2);
    const run = start({ pendulums: [{ angle, rodMass: 2 }], obstacles: [wall('wall', 8)] }).to(2);
    const { restingContacts } = run.state();
    expect([run.collisions.length, restingContacts.length]).to.deep.equal([0, 1]);
    expect(restingContacts[0].force).to.be.closeTo(9.81 * 2 * Math.tan(angle), 1e-6);
    expectAllClose(anglesOf(run.state()), [angle], 1e-10);
  });

  it('drags a bob along a wall, and books the work to the drive', () => {
    const state = start({
      restitution: 0,
      carts: servo(5),
      pendulums: [{ cart: 'servo' }],
      obstacles: [wall('wall', 3)],
    })
      .to(3)
      .state();
    expect(state.pendulums[0].x).to.be.closeTo(1, 1e-6);
    expect(Math.abs(state.energy.restingLoss)).to.be.below(1e-3 * state.energy.servoWork);
    expectBalanced(state);
  });

  it('meets an end stop at its own instant', () => {
    const run = start({ carts: servo(-8, { minPosition: -3.1 }), pendulums: [{ cart: 'servo' }] }).to(1);
    expect(run.collisions).to.have.length(1);
    expectAllClose([run.collisions[0].time, run.collisions[0].closingSpeed], [3.1 / 8, 8], 1e-9);
    const swung = bounce({ pendulums: [{ pivotX: -3.1, angularVelocity: -8 / 50 }] })
      .to(1 - 3.1 / 8)
      .state();
    expect(run.state().pendulums[0].x).to.be.closeTo(swung.pendulums[0].x, 1e-8);
    expectBalanced(run.state());
  });

  it('is moved out of an overlap as a whole', () => {
    const pendulums = [{ length: 30 }, { parent: 0, length: 20, rodMass: 1, radius: 3 }];
    const state = start({ pendulums, obstacles: [wall('wall', 2.5)] }).state();
    expect(state.pendulums[1].x).to.be.closeTo(-0.5, 1e-9);
    expect(anglesOf(state)).not.to.include(0);
    expectBalanced(state);
  });

  it('returns home whole', () => {
    const run = start({
      onCollision: 'stop-and-reset',
      carts: servo(20),
      pendulums: [{ cart: 'servo' }],
      obstacles: [wall('wall', 7)],
    }).to(0.6);
    expectAllClose(
      run.collisions.map(({ time }) => time),
      [0.25, 0.5],
      1e-9,
    );
    expectBalanced(run.state());
  });

  for (const onCollision of ['bounce', 'pass-through']) {
    const straight = () => start({ ...BUSY, onCollision }).to(3);

    it(`goes on to the same bits from snapshots in mid-tick, under ${onCollision}`, () => {
      let run = start({ ...BUSY, onCollision });
      for (let time = 0.0137; time < 3; time += 0.0731) run = run.to(time).restored();
      const { collisionCount } = straight().state();
      expect(run.to(3).state()).to.deep.equal(straight().state());
      expect(collisionCount > 5).to.equal(onCollision === 'bounce');
      expectBalanced(run.state());
    });

    it(`is flown whole by one instance, to the same bits, under ${onCollision}`, () => {
      const run = start({ ...BUSY, onCollision });
      const { nodes, usedCount } = flyOnInstances(run, 180);
      expect(run.state()).to.deep.equal(straight().state());
      // More than the two lone pendulums could account for.
      expect(usedCount).to.be.within(3 * 180, 7 * 180 - 1);
      expect(nodes.map((node) => node.state('').pendulums.map(({ id }) => id))).to.deep.equal([
        [0, 4],
        [1, 2, 3, 5, 6],
      ]);
    });
  }

  it('is flown on by the master when an instance finds it running away, which an event then prevents', () => {
    const scene = {
      pendulums: [{ rodMass: 1, length: 10, gravity: 0, torque: 1.5e4 }],
      events: [{ time: 0.001, set: { pendulum: 0, torque: 0 } }],
    };
    const run = start(scene);
    flyOnInstances(run, 8);
    expect(run.state()).to.deep.equal(
      start(scene)
        .to(8 / 60)
        .state(),
    );
  });
});
