import { expect } from 'chai';
import { PendulumError } from '../../src/core/basics/errors.js';
import { EngineRun } from '../support/engine.js';
import { PAIR } from '../support/virtual-cluster.js';
import { FaultyCluster } from './faulty-cluster.js';

const SCENARIO = { maxTime: 0, onCollision: 'stop-and-resume', pauseSeconds: 5, pendulums: PAIR };
const FIRST_COLLISION_SECONDS = 0.41733;
const undisturbedHashAt = (seconds) => EngineRun.start(SCENARIO).to(seconds).state().stateHash;

describe('a cluster under scripted faults', () => {
  let cluster;
  let clock;

  beforeEach(async () => {
    cluster = new FaultyCluster({ instanceCount: 2 });
    ({ clock } = cluster);
    await clock.until(() => cluster.isHealthy);
    await cluster.call('LoadScenario', { scenario: SCENARIO });
  });

  afterEach(() => {
    cluster.close();
    expect(cluster.violations).to.deep.equal([]);
  });

  const publishedOn = (channel) =>
    cluster.broker.published
      .filter(({ topic }) => topic === `pendulum/${channel}`)
      .map(({ payload }) => JSON.parse(payload));
  const untilPhase = (phase) => {
    const earlierCount = publishedOn('status').length;
    return clock.until(() => publishedOn('status').slice(earlierCount).at(-1)?.phase === phase);
  };
  const pendulumCounts = async () => (await cluster.call('ListInstances')).instances.map((one) => one.pendulumCount);
  const expectUndisturbedAt = async (time) =>
    expect((await cluster.call('SetTime', { time })).state.stateHash).to.equal(undisturbedHashAt(time));

  it('holds a stop for an instance killed before its ack, and goes on once it is back', async () => {
    await cluster.call('Start', { manual: true });
    const { process, node } = cluster.instances[1];
    const advance = cluster.master.coordinator.call('AdvanceTime', { seconds: 1 });
    await untilPhase('stopping');
    process.kill();
    await clock.pass(2_000);
    expect(node.state().isStopped).to.equal(false);
    expect(await cluster.state()).to.deep.include({ phase: 'stopping', waitingFor: ['instance 1'] });
    expect(publishedOn('collision/restart')).to.deep.equal([]);

    cluster.startInstance(1);
    const { state } = await clock.resultOf(advance, 2_000);
    expect(state.stateHash).to.equal(undisturbedHashAt(1));
    const [first] = (await cluster.call('ListStops')).stops;
    expect(first.acks.find(({ instanceId }) => instanceId === 1).stoppedMs).to.be.above(2_000);
  });

  it("ignores an earlier collision's stop, restart and acks in every phase of a later one", async () => {
    await cluster.call('Start');
    await untilPhase('restarting');
    await untilPhase('running');
    const earlier = [...cluster.broker.published];
    expect(new Set(earlier.map(({ topic }) => topic)).size).to.equal(5);
    const [steady, slow] = cluster.instances;
    const expectNoEffect = async (phase, waitingFor) => {
      await clock.pass(10);
      const wasStopped = steady.node.state().isStopped;
      expect(wasStopped).to.equal(phase !== 'restarting');
      for (const message of earlier) {
        cluster.broker.deliver(message);
        await clock.pass(10);
        expect(await cluster.state()).to.deep.include({ phase, waitingFor });
        expect(steady.node.state().isStopped).to.equal(wasStopped);
      }
    };

    await untilPhase('stopping');
    slow.process.freeze();
    await expectNoEffect('stopping', ['instance 1']);
    slow.process.thaw();
    await untilPhase('stopped');
    await expectNoEffect('stopped', []);
    await untilPhase('restarting');
    slow.process.freeze();
    await expectNoEffect('restarting', ['instance 1']);
    slow.process.thaw();
    await untilPhase('running');
    expect((await cluster.call('ListStops')).stops).to.have.length(2);
    await expectUndisturbedAt(4);
  });

  it('swings on while the broker is away, and holds a collision until it is back', async () => {
    cluster.broker.stop();
    await cluster.call('Start');
    await clock.pass(300);
    expect((await cluster.state()).time).to.be.closeTo(0.3, 0.05);
    await clock.pass(30_000);
    const held = await cluster.state();
    expect(held).to.deep.include({ phase: 'stopping', waitingFor: ['broker'] });
    expect(held.time).to.be.closeTo(FIRST_COLLISION_SECONDS, 1e-5);

    cluster.broker.start();
    await untilPhase('running');
    await expectUndisturbedAt(2);
  });

  it('holds the restart when the broker is down through a pause', async () => {
    await cluster.call('Start');
    await untilPhase('stopped');
    cluster.broker.stop();
    await clock.pass(30_000);
    expect(await cluster.state()).to.deep.include({ phase: 'restarting', waitingFor: ['broker'] });

    cluster.broker.start();
    await untilPhase('running');
    await expectUndisturbedAt(2);
  });

  const ABSENCES = {
    dead: { leave: ({ process }) => process.kill(), comeBack: () => cluster.startInstance(1) },
    frozen: { leave: ({ process }) => process.freeze(), comeBack: ({ process }) => process.thaw() },
  };
  for (const [absence, { leave, comeBack }] of Object.entries(ABSENCES)) {
    it(`moves the pendulums of a ${absence} instance after 3 s, and back when it returns`, async () => {
      await cluster.call('Start', { manual: true });
      await expectUndisturbedAt(0.2);
      leave(cluster.instances[1]);
      await clock.until(() => !cluster.isHealthy, 2_000);
      await clock.pass(2_900);
      expect(await pendulumCounts()).to.deep.equal([1, 1]);
      expect(cluster.logs.join()).to.include('instance 1 is away');
      await clock.pass(500);
      expect(await pendulumCounts()).to.deep.equal([2, 0]);
      await expectUndisturbedAt(2);

      comeBack(cluster.instances[1]);
      await clock.until(() => cluster.isHealthy, 1_000);
      await expectUndisturbedAt(4);
      await clock.pass(10);
      expect(cluster.instances.map(({ node }) => node.state().pendulums.map(({ id }) => id))).to.deep.equal([[0], [1]]);
    });
  }

  it('answers reads with no instance left, and says what a call waited for at its deadline', async () => {
    await cluster.call('Start', { manual: true });
    for (const { process } of cluster.instances) process.kill();
    const controller = new AbortController();
    clock.after(10_000, () => controller.abort(new PendulumError('DEADLINE_EXCEEDED', 'the deadline passed')));
    const advance = cluster.master.coordinator.call('AdvanceTime', { seconds: 1 }, controller.signal).catch((e) => e);
    await clock.pass(9_000);
    const state = await cluster.state();
    expect(state).to.deep.include({ time: 0, waitingFor: ['instance 0', 'instance 1'] });
    expect(state.problems.join()).to.match(/instance 0 at .*instance 1 at /);

    const error = await clock.resultOf(advance, 1_100);
    expect(error.code).to.equal('DEADLINE_EXCEEDED');
    expect(error.message).to.include('waiting for instance 0, instance 1');
    cluster.startInstance(0);
    await expectUndisturbedAt(1);
  });

  it('serves the rest of a pause after the master crashes in it, on a higher timeline', async () => {
    await cluster.call('Start');
    await untilPhase('stopped');
    const pausedAtMs = clock.nowMs;
    await clock.pass(2_000);
    const before = await cluster.state();
    cluster.master.process.kill();
    await clock.pass(1_000);
    cluster.startMaster();

    const after = await cluster.state();
    expect(after).to.include({ phase: 'stopped', mode: 'real-time', stateHash: before.stateHash });
    expect(after.timeline).to.be.above(before.timeline);
    expect(after.pauseRemainingSeconds).to.be.closeTo(2, 0.01);
    await untilPhase('restarting');
    expect(clock.nowMs - pausedAtMs).to.be.closeTo(5_000, 10);
    expect(publishedOn('collision/restart')[0].stopId).to.equal(before.lastStop.stopId);
    await clock.pass(200);
    expect((await cluster.state()).time).to.be.closeTo(before.time + 0.2, 0.05);
    await expectUndisturbedAt(2);
  });
});
