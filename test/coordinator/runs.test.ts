import { expect } from 'chai';
import { EngineRun } from '../support/engine.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

describe('a run on the cluster', () => {
  it('starts empty, and lists only what has been configured', async () => {
    const { call, state } = await virtualCluster();
    expect(await state()).to.deep.include({ pendulums: [], time: 0, isRunning: false, phase: 'idle' });
    expect(await call('ConfigurePendulum', { pendulum: { id: 8, pivotX: 10, angle: 0.5 } })).to.include({
      instanceId: 3,
    });
    const [pendulum, ...others] = (await state()).pendulums;
    expect(others).to.deep.equal([]);
    expect(pendulum).to.include({ id: 8, pivotX: 10, pivotY: 50, length: 50, angle: 0.5 });
    expect(pendulum.x).to.be.closeTo(10 + 50 * Math.sin(0.5), 1e-13);
    expect(pendulum.y).to.be.closeTo(50 * (1 - Math.cos(0.5)), 1e-13);
    expect((await call('ListInstances')).instances.map(({ configured }) => configured)).to.deep.equal([
      false,
      false,
      false,
      true,
      false,
    ]);
  });

  it('collides unwatched, stands still at the contact for 5 s, and finishes at maxTime', async () => {
    const { call, state, clock, on, logs } = await virtualCluster({ maxTime: 1, pendulums: PAIR });
    await call('Start');
    await clock.pass(3000);
    const held = await state();
    expect(held).to.include({ collisionDetected: true, phase: 'stopped', isRunning: true, collisionCount: 1 });
    expect(held.time).to.be.closeTo(0.4173330148063677, 1e-12);
    expect(held.pauseRemainingSeconds).to.be.closeTo(5.43 - 3, 0.02);
    expect(
      Math.hypot(held.pendulums[1].x - held.pendulums[0].x, held.pendulums[1].y - held.pendulums[0].y),
    ).to.be.closeTo(4, 1e-11);
    expect(logs.find(({ message }) => message.startsWith('collision'))).to.include({
      pendulum: 0,
      otherPendulum: 1,
      time: held.time,
    });

    await clock.pass(4000);
    expect(on('pendulum/collision/restart')[0].atMs - on('pendulum/collision/stop')[0].atMs).to.be.closeTo(5000, 1);
    expect(await state()).to.include({
      time: 1,
      isFinished: true,
      isRunning: false,
      collisionDetected: false,
      phase: 'finished',
    });
    expect((await call('Start')).state).to.include({ time: 0, isRunning: true, collisionCount: 0 });
  });

  it('shows the contact during a stop-and-reset, and the starting state after it', async () => {
    const { call, state, clock } = await virtualCluster({ onCollision: 'stop-and-reset', pendulums: PAIR });
    await call('Start');
    await clock.pass(1000);
    const held = await state();
    expect(held.pendulums[0].angle).to.be.above(0);
    const { state: stopped } = await call('Stop');
    expect(stopped.time).to.equal(held.time);
    expect(stopped.pendulums.map(({ angle }) => angle)).to.deep.equal([-0.6, 0.3]);
  });

  it('takes changes in mid-run and mid-tick, with the bits of the engine alone, and Reset keeps them', async () => {
    const { call } = await virtualCluster({ pendulums: PAIR });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 0.71 });
    await call('ConfigurePendulum', { pendulum: { id: 2, pivotX: 45, angle: 0.1 } });
    await call('AdvanceTime', { seconds: 2 });
    await call('RemovePendulum', { id: 0 });
    const { state } = await call('AdvanceTime', { seconds: 2 });
    const events = [
      { time: 0.71, addPendulum: { id: 2, pivotX: 45, angle: 0.1 } },
      { time: 2.71, removePendulum: { pendulum: 0 } },
    ];
    expect(state.stateHash).to.equal(EngineRun.start({ pendulums: PAIR, events }).to(4.71).state().stateHash);
    expect((await call('Reset')).state.pendulums.map(({ id, angle }) => [id, angle])).to.deep.equal([
      [1, 0.3],
      [2, 0.1],
    ]);
    expect((await call('Clear')).state).to.deep.include({ pendulums: [], time: 0 });
  });

  for (const method of ['Stop', 'Reset', 'Clear']) {
    it(`lets ${method} end a stop at once, with the closing restart`, async () => {
      const { call, clock, on } = await virtualCluster({ pendulums: PAIR, participants: ['absent'] });
      await call('Start');
      await clock.pass(1000);
      expect((await call(method)).state).to.include({ isRunning: false, collisionDetected: false });
      await clock.pass(1);
      expect(on('pendulum/collision/restart').map(({ stopId }) => stopId)).to.deep.equal([
        on('pendulum/collision/stop')[0].stopId,
      ]);
    });
  }

  it('pages and filters the pendulums, with one hash for the whole', async () => {
    const { call, state } = await virtualCluster({ pendulums: [0, 1, 2, 3].map((i) => ({ pivotX: 10 * i })) });
    const page = (await call('GetState', { filter: { fromId: 1, limit: 2 } })).state;
    expect(page.pendulums.map(({ id }) => id)).to.deep.equal([1, 2]);
    expect(page).to.include({ nextId: 3, pendulumCount: 4, stateHash: (await state()).stateHash });
    expect((await call('GetState', { filter: { pendulums: [3] } })).state.pendulums).to.have.length(1);
  });

  it('warns of gravity in cm/s²', async () => {
    const { call } = await virtualCluster();
    const { warnings } = await call('LoadScenario', { scenario: { pendulums: [{ gravity: 981 }] } });
    expect(warnings).to.deep.equal([
      "pendulums[0].gravity is 981, which looks like cm/s²; the unit is m/s², in which Earth's is 9.81",
    ]);
  });

  const BAD_SCENARIOS = [
    [{ pendulums: [{ lenght: 3 }] }, /pendulums\[0\]\.lenght \(3\) is an unknown field; .* length,/],
    [{ pendulums: [{ angle: NaN }] }, /pendulums\[0\]\.angle is NaN; it must be a number from .* rad/],
    [{ pendulums: [{}, { length: 0 }] }, /pendulums\[1\]\.length is 0; it must be a number from 0.001 to 1000000 cm/],
    [{ defaults: { mass: -1 } }, /defaults\.mass is -1; it must be a number from 0 to/],
    [{ pendulums: [{ id: 1 }, {}] }, /pendulums\[1\]\.id is 1, as is pendulums\[0\]\.id; each must be different/],
    [{ onCollision: 'explode' }, /onCollision is "explode"; it must be one of "stop-and-resume"/],
    [{ pendulums: [{ torque: 1e9, mass: 1e-6 }] }, /pendulums\[0\]: .*torque 1000000000.* at most 20000 rad\/s/],
    [{ pendulums: Array.from({ length: 100 }, () => ({})) }, /overlaps more than 64 other bodies; give .* pivotX/],
  ];
  for (const [scenario, message] of BAD_SCENARIOS) {
    it(`refuses ${message.source.replaceAll('\\', '').slice(0, 40)}…, and keeps the run`, async () => {
      const { call, refuses } = await virtualCluster({ pendulums: PAIR });
      await call('Start', { manual: true });
      await refuses('LoadScenario', { scenario }, 'INVALID_ARGUMENT', message);
    });
  }
});
