import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

describe('the scene', () => {
  it('has the shapes and obstacles that events have left, under a new revision', async () => {
    const vertices = [
      { x: 70, y: -10 },
      { x: 70, y: 40 },
    ];
    const peg = { id: 'peg', vertices: [{ x: 90, y: 1 }], radius: 1 };
    const bar = [
      { x: -1, y: 0 },
      { x: 1, y: 0 },
    ];
    const events = [{ time: 1, removeObstacle: { obstacle: 'wall' } }];
    const { call } = await virtualCluster({
      pendulums: [{}, { pivotX: 20, vertices: bar }],
      obstacles: [{ id: 'wall', vertices }, peg],
      events,
    });
    const before = (await call('Start', { manual: true })).state;
    expect(await call('GetScene')).to.deep.include({
      shapes: [{ id: 1, vertices: bar, radius: 0 }],
      obstacles: [{ id: 'wall', vertices, radius: 0 }, peg],
    });
    expect((await call('SetTime', { time: 1 })).state.sceneRevision).to.not.equal(before.sceneRevision);
    expect((await call('GetScene')).obstacles).to.deep.equal([peg]);
  });
});

describe('the rules', () => {
  it('change in mid-tick, replay, and stay through a Reset', async () => {
    const { call, exported, refuses } = await virtualCluster({ pendulums: PAIR });
    await call('Start', { manual: true });
    await call('SetTime', { time: 0.417 });
    await call('SetRules', { onCollision: 'pass-through' });
    expect((await call('SetTime', { time: 1.405 })).collisions).to.deep.equal([]);
    await call('SetRules', { onCollision: 'bounce', restitution: 0.5 });
    const { collisions, state } = await call('SetTime', { time: 3 });
    expect(collisions[0].energyLost).to.be.above(0);
    expect([state.lastStop, state.pauseSeconds]).to.deep.equal([undefined, 5]);
    expect(replayRunFile(await exported()))
      .to.include({ stateHash: state.stateHash })
      .and.not.have.property('mismatch');
    await refuses(
      'SetRules',
      { restitution: 2 },
      'INVALID_ARGUMENT',
      /restitution is 2; it must be a number from 0 to 1/,
    );
    expect((await call('Reset')).state).to.include({ onCollision: 'bounce', restitution: 0.5 });
  });
});
