import { expect } from 'chai';
import { compareStopIds } from '../../src/cluster/interlock/messages.js';
import { slowestAckMs } from '../../src/core/scenario/expect/slowest-ack.js';
import { rejectionOf } from '../support/rpc-server.js';
import { PAIR } from '../support/virtual-cluster.js';
import { FaultyCluster } from './faulty-cluster.js';
import { leftStopped } from './stop-button.js';

const SCENARIO = { maxTime: 0, pauseSeconds: 2, pendulums: PAIR };
const [STOP, RESTART] = ['stop', 'restart'].map((type) => `pendulum/collision/${type}`);
const RELEASE = 'pendulum/emergency/release';

describe('stops under scripted faults', () => {
  let cluster, clock, broker;

  beforeEach(async () => {
    cluster = new FaultyCluster({ instanceCount: 2 });
    ({ clock, broker } = cluster);
    await clock.until(() => cluster.isHealthy);
  });

  afterEach(() => {
    cluster.close();
    expect(cluster.violations).to.deep.equal([]);
  });

  async function start(changes = {}) {
    await cluster.call('LoadScenario', { scenario: { ...SCENARIO, ...changes } });
    await cluster.call('Start');
  }
  async function replaceMaster(awayMs = 1_000) {
    cluster.master.process.kill();
    await clock.pass(awayMs);
    cluster.startMaster();
  }
  const publishedOn = (wanted) =>
    broker.published.filter(({ topic }) => topic === wanted).map(({ payload }) => JSON.parse(payload));
  const untilStopIsOut = () => clock.until(() => publishedOn(STOP).length > 0);
  const send = (topic, payload) => broker.deliver({ topic, payload, qos: 0, retain: false });
  const stops = async () => (await cluster.call('ListStops')).stops;

  for (const payload of ['STOP', 'true', '{"type":"STOP"}', '{"stopId":1}', '{}\0']) {
    it(`take ${JSON.stringify(payload)} for a stop, and log that it is no restart`, async () => {
      await start();
      broker.press(STOP, payload);
      await clock.pass(100);
      send(RESTART, payload);
      await clock.pass(100);
      expect(await cluster.state()).to.deep.include({ phase: 'stopped', waitingFor: ['emergency release'] });
      expect(cluster.logs.at(-1)).to.include(`${RESTART} had ${JSON.stringify(payload)}, which did not count: it`);
    });
  }

  it("complete a stop-and-reset's return that a full disk has undone", async () => {
    const scenario = { ...SCENARIO, onCollision: 'stop-and-reset' };
    await cluster.call('LoadScenario', { scenario });
    await cluster.call('Start', { manual: true });
    const request = { seconds: 1, untilCollision: true, requestId: 'once' };
    const advance = rejectionOf(cluster.master.coordinator.call('AdvanceTime', request));
    await clock.until(() => publishedOn(RESTART).length > 0);
    cluster.isDiskFull = true;
    expect(await clock.resultOf(advance)).to.include({ code: 'RESOURCE_EXHAUSTED' });
    cluster.isDiskFull = false;
    const { state } = await cluster.call('AdvanceTime', request);
    expect(state.pendulums.map(({ angle }) => angle)).to.deep.equal(PAIR.map(({ angle }) => angle));
  });

  it('log a stop for no simulation, and take a numbered one that no master gave for an emergency', async () => {
    broker.press('pendulum/sim/nobody/collision/stop');
    await clock.pass(10);
    expect(cluster.logs.at(-1)).to.include('there is no such simulation');
    for (const stopId of ['7-1', '9999999999999-1']) {
      await cluster.call('Reset');
      send(STOP, JSON.stringify({ type: 'stop', stopId }));
      send(RESTART, JSON.stringify({ type: 'restart', stopId }));
      await clock.pass(10);
      expect((await cluster.state()).waitingFor).to.deep.equal(['emergency release']);
    }
  });

  for (const [absence, interrupt] of [
    ['master', () => replaceMaster()],
    ['broker', () => (broker.stop(), broker.start())],
  ]) {
    it(`obey no release or restart that is replayed once the ${absence} is back`, async () => {
      broker.replays = true;
      await start({ onCollision: 'bounce' });
      const stop = async () => (await cluster.call('EmergencyStop')).hold.stopId;
      broker.press(RELEASE, JSON.stringify({ stopId: await stop() }));
      broker.press(RESTART);
      await clock.pass(100);
      const stopId = await stop();
      for (const emergency of ['held', 'released']) {
        await interrupt();
        await clock.pass(1_000);
        expect(await cluster.state()).to.include({ phase: 'stopped', emergency });
        await cluster.call('Release', { stopId });
      }
      expect(publishedOn(RESTART)).to.have.length(1);
      expect(publishedOn('pendulum/errors').map(({ topic }) => topic)).to.deep.equal([
        RELEASE,
        RESTART,
        RELEASE,
        RESTART,
      ]);
    });
  }

  it('move no time after a restart until the broker has been heard, or has stayed away for 5 s', async () => {
    await start({ onCollision: 'bounce' });
    await clock.pass(2_000);
    broker.stop();
    await replaceMaster();
    const { time } = await cluster.state();
    await clock.pass(4_900);
    expect(await cluster.state()).to.deep.include({ time, waitingFor: ['broker'] });
    await clock.pass(1_100);
    expect((await cluster.state()).time).to.be.closeTo(time + 1, 0.05);
  });

  describe('on a full disk', () => {
    it("send a collision's stop at once, and see the round through", async () => {
      await start();
      cluster.isDiskFull = true;
      await clock.pass(450);
      expect(publishedOn(STOP)).to.have.length(1);
      expect(await cluster.state()).to.deep.include({ phase: 'stopped', waitingFor: [] });
      await clock.pass(2_100);
      expect(await cluster.state()).to.include({ phase: 'paused', pauseReason: 'the disk is full' });
      expect(leftStopped(broker.published)).to.deep.equal([]);
    });

    it('hold an emergency stop, and then its release, through restarts of the master', async () => {
      await start();
      cluster.isDiskFull = true;
      broker.press(STOP);
      await clock.pass(10);
      const [{ stopId }] = publishedOn(STOP);
      expect(await cluster.call('Reset').catch(({ code }) => code)).to.equal('RESOURCE_EXHAUSTED');
      await replaceMaster();
      await clock.pass(2_000);
      expect(await cluster.state()).to.deep.include({ phase: 'stopped', waitingFor: ['emergency release'] });
      expect((await stops()).map((stop) => [stop.stopId, stop.reason])).to.deep.equal([[stopId, 'emergency']]);
      broker.press(RELEASE, JSON.stringify({ stopId }));
      await clock.pass(10);
      await replaceMaster();
      await clock.pass(100);
      expect(await cluster.state()).to.include({ phase: 'stopped', emergency: 'released' });
      broker.press(RESTART);
      await clock.pass(10);
      await replaceMaster();
      await clock.pass(100);
      expect((await cluster.state()).waitingFor).to.deep.equal([]);
      expect(leftStopped(broker.published)).to.deep.equal([]);
    });
  });

  it('see a stop through, pause and all, that its master published and never stored', async () => {
    await start();
    cluster.aroundCommit = (commit) => (publishedOn(STOP).length > 0 ? cluster.master.process.kill() : commit());
    await untilStopIsOut();
    cluster.aroundCommit = (commit) => commit();
    await replaceMaster(0);
    await clock.pass(1_900);
    expect(await cluster.state()).to.include({ phase: 'stopped', collisionDetected: true });
    await clock.until(() => publishedOn(RESTART).length > 0);
    expect(publishedOn(RESTART)[0].stopId).to.equal(publishedOn(STOP)[0].stopId);
  });

  const prefix = 'pendulum/sim/side';
  const deleteSide = () => cluster.call('DeleteSimulation', { simulation: 'side' });
  for (const [ending, durable, end] of [
    ['deleted with the broker away', true, () => (broker.stop(), deleteSide())],
    [
      'deleted with the broker away, by a master that is then killed',
      true,
      () => (broker.stop(), deleteSide().then(() => replaceMaster())),
    ],
    ['not durable, and lost with its master', false, () => replaceMaster()],
  ]) {
    it(`keep the hold of a simulation that is ${ending}, and clear its status after the restart`, async () => {
      await cluster.call('CreateSimulation', { simulation: 'side', scenario: SCENARIO, durable });
      broker.press(`${prefix}/collision/stop`);
      await clock.until(() => broker.retained.get(`${prefix}/status`).phase === 'stopped');
      expect(leftStopped(broker.published)).to.deep.equal([prefix]);
      await end();
      await clock.pass(1_000);
      broker.start();
      await clock.pass(500);
      await replaceMaster();
      await clock.pass(60_000);
      const { stopId, ...status } = broker.retained.get(`${prefix}/status`);
      expect(status).to.include({ phase: 'stopped', emergency: 'held' });
      expect(leftStopped(broker.published)).to.deep.equal([prefix]);
      broker.press(`${prefix}/emergency/release`, JSON.stringify({ stopId }));
      broker.press(`${prefix}/collision/restart`);
      await clock.pass(500);
      expect([leftStopped(broker.published), broker.retained.has(`${prefix}/status`)]).to.deep.equal([[], false]);

      // For a device that is slow to reconnect, but not for ever.
      await clock.pass(60_000);
      expect(publishedOn(`${prefix}/collision/restart`)).to.have.length.within(29, 31);
      expect([...cluster.stopNotes.keys()]).to.deep.equal(['default']);
    });
  }

  it("hold a stop for a simulation that is not durable, sent after its master's death, and restart nothing", async () => {
    await cluster.call('CreateSimulation', { simulation: 'side', scenario: SCENARIO, durable: false });
    await cluster.call('Start', { simulation: 'side' });
    await clock.until(() => broker.retained.get(`${prefix}/status`)?.phase === 'stopped');
    cluster.master.process.kill();
    broker.press(`${prefix}/collision/stop`, '{"source":"door"}');
    cluster.startMaster();
    await clock.pass(60_000);
    expect(broker.retained.get(`${prefix}/status`)).to.include({ emergency: 'held', source: 'door' });
    expect(publishedOn(`${prefix}/collision/restart`)).to.deep.equal([]);
  });

  it('give no id twice, though the store has lost its epoch and the wall clock has gone back', async () => {
    const stop = async () => (await cluster.call('EmergencyStop')).hold.stopId;
    const first = await stop();
    cluster.master.process.kill();
    cluster.store.database.run('DELETE FROM master');
    cluster.startMaster(-60_000);
    expect(compareStopIds(await stop(), first)).to.be.above(0);
  });

  for (const hasNote of [true, false]) {
    it(`take up a hold as the first release stored it, ${hasNote ? 'with' : 'without'} its note`, async () => {
      const stop = {
        stopId: '1700000000000-1',
        reason: 'emergency',
        time: 0,
        timestamp: 1_700_000_000_000,
        pauseMs: 0,
      };
      const round = { ...stop, details: {}, acks: [] };
      const interlock = {
        phase: 'stopped',
        round,
        isHeld: true,
        isClosing: false,
        pauseEndsAtWallMs: 0,
        silent: [],
        excused: [],
      };
      cluster.aroundCommit = (commit, batch) => ((batch.head = { ...batch.head, interlock }), commit());
      await start();
      cluster.aroundCommit = (commit) => commit();
      cluster.master.process.kill();
      cluster.stopNotes.clear();
      if (hasNote) cluster.stopNotes.set('default', { phase: 'stopped', isHeld: true, stop });
      cluster.startMaster();
      expect((await cluster.call('Reset')).state.emergency).to.equal('held');
      await cluster.call('Release', { stopId: stop.stopId });
      await clock.pass(1_000);
      expect(publishedOn(RESTART)).to.deep.equal([]);
      await cluster.call('Start');
      await clock.pass(10);
      expect(publishedOn(RESTART)[0]).to.include({ stopId: stop.stopId });
    });
  }

  it('repeat the restart of a stop that was reset during an outage, but never during a newer stop', async () => {
    await start();
    await untilStopIsOut();
    broker.stop();
    await cluster.call('Reset');
    broker.start();
    await clock.pass(3_000);
    const restartCount = publishedOn(RESTART).length;
    expect(restartCount).to.be.above(1);
    broker.press(STOP);
    await clock.pass(5_000);
    expect(publishedOn(RESTART)).to.have.length(restartCount);
  });

  for (const [payload, reason] of [
    ['{"participant":"dor"}', /^"dor" is not among the scenario's participants \(door\)$/],
    ['{"participant":"door","stopId":"1-1"}', /^its stopId is not that of this stop, \d+-1$/],
    ['{"participant":"door","stopId":1}', /^its stopId must be the text that the command had/],
    ['{"participant":"door","status":"fault"}', /^its status must be "stopped", or be left out$/],
    ['{"participant":"door"', /^it is not valid JSON$/],
    ['{"name":"door"}', /^it has no participant/],
  ]) {
    it(`say in the log, the record and the verdict why ${payload} is no ack`, async () => {
      await start({ participants: ['door'] });
      await untilStopIsOut();
      const topic = 'pendulum/ack/stopped';
      for (let count = 0; count < 2; count++) send(topic, payload);
      await clock.pass(10);
      const [{ refusedAcks }] = await stops();
      expect(refusedAcks).to.have.length(1);
      expect(refusedAcks[0]).to.include({ topic, payload, count: 2 }).and.have.property('reason').that.matches(reason);
      for (const text of [cluster.logs.at(-1), slowestAckMs(await stops(), 'door', 100).reason])
        expect(text).to.include(JSON.stringify(payload)).and.include(refusedAcks[0].reason);
    });
  }

  it('say nothing of a repeated ack, and keep a flood of wrong ones out of the log and the record', async () => {
    await start({ participants: ['door', 'arm'] });
    await untilStopIsOut();
    const lineCount = cluster.logs.length;
    for (let count = 0; count < 2; count++) send('pendulum/ack/stopped', '{"participant":"door"}');
    await clock.pass(10);
    expect([cluster.logs.length, (await stops())[0].refusedAcks]).to.deep.equal([lineCount, []]);
    for (let count = 0; count < 1_000; count++) send('pendulum/ack/stopped', `{"participant":"${count}"}`);
    await clock.pass(2_000);
    expect((await stops())[0].refusedAcks).to.have.length(5);
    expect(cluster.logs.slice(lineCount)).to.have.length(101).and.include('900 more MQTT messages did not count');
  });

  for (const [absence, interrupt] of [
    ['master', () => replaceMaster(2_000)],
    ['broker', () => (broker.stop(), clock.pass(2_000).then(() => broker.start()))],
  ]) {
    it(`time a slow ack from the first publication, as an upper bound, when the ${absence} has been away`, async () => {
      await start({ participants: ['door'] });
      await untilStopIsOut();
      await clock.pass(2_000);
      await interrupt();
      await clock.pass(4_000);
      send('pendulum/ack/stopped', '{"participant":"door"}');
      await clock.until(() => publishedOn(RESTART).length > 0);
      send('pendulum/ack/restarted', '{"participant":"door"}');
      await clock.pass(10);
      const ack = (await stops())[0].acks.at(-1);
      expect(ack.stoppedMs).to.be.closeTo(8_000, 2);
      expect(ack).to.include({ stoppedIsUpperBound: true }).and.not.have.property('restartedIsUpperBound');
      expect(slowestAckMs(await stops(), 'door', 9_000)).to.deep.equal({ actual: ack.stoppedMs });
      expect(slowestAckMs(await stops(), 'door', 5_000).reason).to.match(/is unknown, .* at most 800\d ms/);
    });
  }
});
