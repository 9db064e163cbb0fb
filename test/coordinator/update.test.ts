import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';
import { expectBalanced } from '../support/whole-ledger.js';

const SCENE = {
  maxTime: 2,
  onCollision: 'bounce',
  carts: [{ id: 'c', mass: 2, maxPosition: 90 }],
  pendulums: [{ cart: 'c', angle: 0.4 }, { parent: 0 }, { pivotX: 300, angle: 0.2, angularVelocity: 1 }],
  springs: [{ id: 's', pendulum: 2, anchor: { x: 350, y: 0 }, stiffness: 5 }],
};

async function advancedBy(seconds, scenario = SCENE) {
  const cluster = await virtualCluster(scenario, { instanceCount: 2 });
  await cluster.call('Start', { manual: true });
  await cluster.call('AdvanceTime', { seconds });
  return { ...cluster, scenario: async () => (await cluster.call('GetScenario')).scenario };
}

describe('UpdateScenario', () => {
  it('changes a field in the scenario and the run, and leaves the start and the motion', async () => {
    const { call, state, scenario } = await advancedBy(0.5);
    const [before, given] = [await state(), await scenario()];
    await call('UpdateScenario', { pendulums: [{ id: 2, mass: 3 }], carts: [{ id: 'c', damping: 1 }] });
    expect((await state()).pendulums).to.eql(before.pendulums.with(2, { ...before.pendulums[2], mass: 3 }));
    expect((await state()).carts).to.eql(before.carts);
    const pendulums = given.pendulums.with(2, { ...given.pendulums[2], mass: 3 });
    expect(await scenario()).to.eql({ ...given, pendulums, carts: [{ ...given.carts[0], damping: 1 }] });
  });

  it('puts a body back to its start for a starting value', async () => {
    const { call } = await advancedBy(0.5);
    const { state } = await call('UpdateScenario', {
      pendulums: [{ id: 2, angle: -0.1 }],
      carts: [{ id: 'c', position: 5 }],
    });
    expect([state.pendulums[2].angle, state.pendulums[2].angularVelocity]).to.eql([-0.1, 1]);
    expect(state.carts).to.eql([{ id: 'c', position: 5, velocity: 0 }]);
  });

  it('rebuilds a running scene, which balances, replays and rewinds', async () => {
    const { call, state, scenario, exported } = await advancedBy(0.51);
    await call('UpdateScenario', {
      pendulums: [
        { id: 4, parent: 3 },
        { id: 3, cart: 'd', pivotX: -300, angle: 1 },
        { id: 2, parent: 4 },
      ],
      carts: [{ id: 'd', mass: 1 }],
      springs: [{ id: 's', otherPendulum: 3 }],
      obstacles: [{ id: 'peg', vertices: [{ x: -340, y: 10 }], radius: 3 }],
      removePendulums: [0, 1],
      unset: ['cart.c.mass', 'cart.c.maxPosition', 'spring.s.restLength'],
    });
    const { carts, springs } = await call('GetScene');
    expect([carts[0].mass, carts[0].maxPosition, springs[0].anchor, springs[0].restLength]).to.eql([
      undefined,
      undefined,
      undefined,
      100,
    ]);
    expect(springs).to.eql((await scenario()).springs);
    const { stateHash } = (await call('AdvanceTime', { seconds: 1 })).state;
    expectBalanced(await state());
    expect(replayRunFile(await exported())).to.include({ stateHash });
    await call('Rewind', { time: 0.75 });
    expect((await call('SetTime', { time: 1.51 })).state.stateHash).to.equal(stateHash);
  });

  it('lets a finished run go on to a later end', async () => {
    const { call } = await advancedBy(5);
    await call('UpdateScenario', { maxTime: 3 });
    expect((await call('Start', { manual: true })).state.time).to.equal(2);
    expect((await call('AdvanceTime', { seconds: 5 })).state).to.include({ time: 3, isFinished: true });
  });

  it('is refused whole, with the cause', async () => {
    const { refuses, call } = await advancedBy(0.5);
    await call('AddEvents', { events: [{ addPendulum: { id: 7, pivotX: 900 } }] });
    for (const [request, code, message] of [
      [{ pendulums: [{ id: 0, parent: 1 }] }, 'INVALID_ARGUMENT', /^pendulum \d's parent .* cycle/],
      [{ removePendulums: [0] }, 'INVALID_ARGUMENT', /^pendulum 1's parent is 0/],
      [{ removeCarts: ['x'] }, 'INVALID_ARGUMENT', /cart "x", which the scenario does not have/],
      [{ springs: [{ id: 'new' }] }, 'INVALID_ARGUMENT', /must have a pendulum/],
      [{ unset: ['0.mass'] }, 'INVALID_ARGUMENT', /^unset\[0\] is "0\.mass"/],
      [{ maxTime: 0.25 }, 'INVALID_ARGUMENT', /the run is at 0\.5 s/],
      [{ pendulums: [{ id: 7 }] }, 'FAILED_PRECONDITION', /there is already a pendulum 7/],
    ])
      await refuses('UpdateScenario', { carts: [{ id: 'c', force: 1 }], ...request }, code, message);
  });
});

describe('GetSwing', () => {
  it('gives the exact period, and none that spans an edit', async () => {
    const { call } = await advancedBy(4, { maxTime: 0, pendulums: [{ angle: 1.5 }] });
    expect((await call('GetSwing', { pendulum: 0 })).period).to.be.closeTo(exactPeriodSeconds(1.5), 1e-10);
    await call('UpdateScenario', { pendulums: [{ id: 0, angle: 0.3, length: 20 }] });
    await call('AdvanceTime', { seconds: 0.8 });
    expect((await call('GetSwing', { pendulum: 0 })).motion).to.equal('no-whole-swing');
    await call('AdvanceTime', { seconds: 0.2 });
    expect((await call('GetSwing', { pendulum: 0 })).period).to.be.closeTo(exactPeriodSeconds(0.3, 20), 1e-10);
  });

  it('gives none that spans the removal of a spring', async () => {
    const springs = [{ id: 's', pendulum: 0, anchor: { x: 30, y: -50 }, stiffness: 5 }];
    const { call } = await advancedBy(4, { maxTime: 0, pendulums: [{ angle: 0.3 }], springs });
    await call('UpdateScenario', { removeSprings: ['s'] });
    expect((await call('GetSwing', { pendulum: 0 })).motion).to.equal('no-whole-swing');
  });

  it('gives none that spans a stop-and-reset', async () => {
    const { call } = await advancedBy(5, { maxTime: 0, onCollision: 'stop-and-reset', pendulums: PAIR });
    expect((await call('GetSwing', { pendulum: 0 })).motion).to.equal('no-whole-swing');
  });
});
