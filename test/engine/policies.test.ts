import { expect } from 'chai';
import { EngineRun } from '../support/engine.js';
import { PAIR } from '../support/virtual-cluster.js';

describe('collision policies', () => {
  const run = (onCollision, pendulums = PAIR, seconds = 5) => EngineRun.start({ onCollision, pendulums }).to(seconds);

  it('give stop-and-resume the bits of bounce, plus a stop for each collision', () => {
    const [stopping, bouncing] = [run('stop-and-resume'), run('bounce')];
    expect(stopping.state().stateHash).to.equal(bouncing.state().stateHash);
    expect(stopping.stops.flat()).to.deep.equal(bouncing.collisions).and.not.deep.equal([]);
    expect(bouncing.stops).to.deep.equal([]);
  });

  it('make one stop of all the impacts at one instant', () => {
    const { stops } = run(
      'stop-and-resume',
      [-0.5, 0, 0.5].map((angle, i) => ({ pivotX: 4 * i, angle })),
      0.5,
    );
    expect(stops.map((stop) => stop.map(({ pendulum }) => pendulum))).to.deep.equal([[0, 1]]);
  });

  it('make no stop of a collision at the very start', () => {
    const { collisions, stops } = run('stop-and-resume', [{ angularVelocity: 1 }, { pivotX: 4 }], 0.1);
    expect(collisions.map(({ time }) => time)).to.deep.equal([0]);
    expect(stops).to.deep.equal([]);
  });

  it('end a run in which every reset is followed at once by a collision', () => {
    const { stops } = run('stop-and-reset', [{ angularVelocity: 2 }, { pivotX: 4.000001 }], 0.1);
    expect(stops).to.have.length(16);
  });

  it('find no contact under pass-through, even in an overlap', () => {
    const passing = run('pass-through', [{ angle: 0.01 }, {}]);
    expect(passing.state()).to.deep.include({ collisionCount: 0, warnings: [] });
  });
});
