import { expect } from 'chai';
import { KEPT } from '../../src/core/basics/limits.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

async function watchable(scenario) {
  const cluster = await virtualCluster({ maxTime: 0, onCollision: 'bounce', ...scenario });
  const watch = (method, request) => {
    const updates = cluster.master.watch(method, request, new AbortController().signal)[Symbol.asyncIterator]();
    return async () => (await cluster.clock.resultOf(updates.next())).value;
  };
  return { ...cluster, watch };
}

describe('watching', () => {
  it('gives the state at the rate asked, and tells a slow reader what it missed', async () => {
    const { call, clock, watch } = await watchable({ pendulums: PAIR });
    await call('Start');
    const next = watch('WatchState', { rate: 4 });
    for (const time of [0, 0.25, 0.5, 0.75]) {
      const { state, missed } = await next();
      expect(state.time).to.be.closeTo(time, 0.02);
      expect(missed).to.equal(0);
    }
    await clock.pass(10_100);
    const { state, missed } = await next();
    expect(state.time).to.be.closeTo(10.85, 0.02);
    expect(missed).to.equal(39);
  });

  it('resumes collisions after a given one, and counts those that a Reset took away', async () => {
    const { call, watch } = await watchable({ pendulums: PAIR });
    await call('Start', { manual: true });
    const { collisions, state } = await call('AdvanceTime', { seconds: 20 });
    const next = watch('WatchCollisions', { after: 3 });
    expect(await next()).to.deep.equal({ collision: collisions[3], missed: 0, timeline: state.timeline });
    await call('Reset');
    await call('Start');
    const afterReset = { collision: collisions[0], missed: collisions.length - 4, timeline: state.timeline + 1 };
    expect(await next()).to.deep.equal(afterReset);
    expect(await watch('WatchCollisions', { after: 4, timeline: state.timeline })()).to.deep.equal(afterReset);
    expect(await watch('WatchCollisions', { after: 4 })().catch(String)).to.match(/after is 4; it must be at most 1/);
  });

  it('keeps nothing for a stalled reader, which is told how many collisions expired', async () => {
    const walls = [-2.05, 2.05].map((x) => ({ vertices: [{ x, y: 0 }] }));
    const { call, watch, logs } = await watchable({ pendulums: [{ angularVelocity: 20 }], obstacles: walls });
    const next = watch('WatchCollisions', {});
    await call('Start', { manual: true });
    const { collisionCount } = (await call('AdvanceTime', { seconds: 10.5 })).state;
    const { collision, missed } = await next();
    expect(missed)
      .to.equal(collisionCount - KEPT.collisions)
      .and.be.above(0);
    expect(collision.number).to.equal(missed + 1);
    expect(logs.length).to.be.below(1100);
  });
});
