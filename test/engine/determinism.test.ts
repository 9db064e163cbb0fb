import { expect } from 'chai';
import { PHYSICS_VERSION } from '../../src/core/dynamics/physics-version.js';
import { EngineRun } from '../support/engine.js';
import { seededRandom } from '../support/random.js';

const box = [
  [-2, -1.5],
  [2, -1.5],
  [2, 1.5],
  [-2, 1.5],
].map(([x, y]) => ({ x, y }));

/** Impacts, chatter, leaning, shapes, an overlap, a bob with no damping, and every kind of event. */
const BUSY = {
  restitution: 0.6,
  defaults: { damping: 0.2 },
  pendulums: [
    { id: 0, pivotX: 0, angle: -0.5 },
    { id: 1, pivotX: 3.8, mass: 3 },
    { id: 2, pivotX: 7.5, vertices: box },
    { id: 3, pivotX: 11, angle: 0.1, torque: 0.3, vertices: box, radius: 0.5 },
  ],
  obstacles: [
    {
      id: 'wall',
      vertices: [
        { x: 20, y: -10 },
        { x: 20, y: 30 },
      ],
    },
  ],
  events: [
    { time: 0.7013, push: { pendulum: 1, angularVelocity: 1 } },
    { time: 1.2, addPendulum: { id: 9, pivotX: -6, angle: -0.3, damping: 0 } },
    { time: 1.5071, removeObstacle: { obstacle: 'wall' } },
    { time: 1.91, addObstacle: { id: 'peg', vertices: [{ x: 16, y: 0 }], radius: 1 } },
    { time: 2.2049, removePendulum: { pendulum: 1 } },
    { time: 2.5, set: { pendulum: 2, length: 49 } },
  ],
};

describe('one input, one result', () => {
  const whole = EngineRun.start(BUSY).to(4);

  it('has a pinned hash, which changes only with the physics version', () => {
    expect([PHYSICS_VERSION, whole.state().stateHash]).to.deep.equal([2, '42586f7b6ba93ad2']);
  });

  it('does not depend on the order in which pendulums are listed', () => {
    const reversed = EngineRun.start({ ...BUSY, pendulums: BUSY.pendulums.toReversed() }).to(4);
    expect(reversed.state().stateHash).to.equal(whole.state().stateHash);
  });

  for (const onCollision of ['stop-and-resume', 'stop-and-reset']) {
    it(`survives being sliced, looked at and restored anywhere, under ${onCollision}`, () => {
      const random = seededRandom(3);
      const undisturbed = EngineRun.start({ ...BUSY, onCollision }).to(4);
      let run = EngineRun.start({ ...BUSY, onCollision });
      const collisions = [];
      for (let seconds = 0; seconds < 4; seconds += random() * 0.02) {
        const before = run.to(seconds).state();
        collisions.push(...run.collisions);
        run = run.restored();
        expect(JSON.stringify(run.state())).to.equal(JSON.stringify(before));
      }
      expect(JSON.stringify(run.to(4).state())).to.equal(JSON.stringify(undisturbed.state()));
      expect([...collisions, ...run.collisions]).to.deep.equal(undisturbed.collisions);
    });
  }

  it('is not touched by an event that fails or changes nothing', () => {
    const idle = [
      { time: 0.333, push: { pendulum: 77, angularVelocity: 1 } },
      { time: 0.444, set: { pendulum: 0, mass: 1 } },
    ];
    expect(
      EngineRun.start({ ...BUSY, events: [...BUSY.events, ...idle] })
        .to(4)
        .state().stateHash,
    ).to.equal(whole.state().stateHash);
  });

  it('has a hash that tells the last bit, but not the sign of zero', () => {
    const hashAt = (angle) => EngineRun.start({ pendulums: [{ angle }] }).state().stateHash;
    expect(hashAt(1)).to.not.equal(hashAt(1 + Number.EPSILON));
    expect(hashAt(-0)).to.equal(hashAt(0));
  });
});
