import { expect } from 'chai';
import { runOnMaster } from '../../src/cluster/client/run-on-master.js';
import { stopCommand, statusReport } from '../../src/cluster/interlock/messages.js';
import { packetOf } from '../../src/cluster/interlock/packet-size-limit.js';
import { rejectionOf } from '../support/rpc-server.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const SWINGING = { maxTime: 0, pendulums: [{ angle: 1 }] };
const PREFIX = 'pendulum/sim/lab';

/** A second into a run in real time, with a checkpoint, and then stopped by a button. */
async function heldCluster(scenario = SWINGING) {
  const cluster = await virtualCluster(undefined, { instanceCount: 1 });
  const { clock, on } = cluster;
  const call = (method, request = {}) => cluster.call(method, { simulation: 'lab', ...request });
  const send = (channel, payload) => (cluster.publish(`${PREFIX}/${channel}`, payload), clock.pass(100));
  const status = () => on(`${PREFIX}/status`).at(-1);
  await call('CreateSimulation', { scenario });
  await call('CreateCheckpoint', { name: 'first' });
  await call('Start');
  await clock.pass(1005);
  await send('collision/stop', { source: 'door' });
  return {
    ...cluster,
    call,
    send,
    status,
    stopId: status().stopId,
    state: () => cluster.state('lab'),
    restarts: () => on(`${PREFIX}/collision/restart`).flatMap(({ type, stopId }) => (type && stopId) ?? []),
    // An error's own `topic` hides the one that it came on.
    errors: () => cluster.messages.flatMap(({ type, reason }) => (type ? [] : (reason ?? []))),
  };
}

describe('an emergency stop', () => {
  it('is relayed with a number and its source, and holds time', async () => {
    const { clock, state, status, on, stopId } = await heldCluster();
    await clock.pass(30_000);
    const [, relayed, ...others] = on(`${PREFIX}/collision/stop`);
    expect(relayed).to.include({ reason: 'emergency', source: 'door', stopId });
    expect([others, on(`${PREFIX}/ack/stopped`).map((ack) => ack.stopId)]).to.deep.equal([[], [stopId]]);
    expect(status()).to.include({ phase: 'stopped', emergency: 'held', source: 'door' });
    expect(await state()).to.deep.include({ time: 1, emergency: 'held', waitingFor: ['emergency release'] });
    expect((await state()).lastStop).to.include({ stopId, source: 'door' });
  });

  const CALLS = {
    Stop: [{}, { isRunning: false }],
    Reset: [{}, { time: 0 }],
    Clear: [{}, { pendulumCount: 0 }],
    LoadScenario: [{ scenario: { pendulums: PAIR } }, { pendulumCount: 2 }],
    Rewind: [{ time: 0.5 }, { time: 0.5 }],
    RestoreCheckpoint: [{ name: 'first' }, { time: 0 }],
  };
  for (const [method, [request, work]] of Object.entries(CALLS)) {
    it(`outlasts ${method}, which does its work, before and after the release`, async () => {
      const { call, clock, status, restarts, stopId } = await heldCluster();
      for (const emergency of ['held', 'released']) {
        expect((await call(method, request)).state).to.include({ ...work, phase: 'stopped', emergency });
        await clock.pass(2000);
        expect(status()).to.include({ phase: 'stopped', emergency, stopId });
        await call('Release', { stopId });
      }
      expect(restarts()).to.deep.equal([]);
      await call('Start');
      await clock.pass(10);
      expect(restarts()).to.deep.equal([stopId]);
    });
  }

  const STARTS = {
    Start: ({ call }) => call('Start'),
    Resume: ({ call }) => call('Resume'),
    'the restart message': ({ send }) => send('collision/restart', {}),
  };
  for (const [name, start] of Object.entries(STARTS)) {
    it(`is ended by ${name}, but only by one that follows the release`, async () => {
      const cluster = await heldCluster();
      const { clock, state, send, status, restarts, stopId } = cluster;
      await start(cluster);
      await send('emergency/release', { stopId });
      await clock.pass(30_000);
      expect(status()).to.include({ phase: 'stopped', emergency: 'released', stopId });
      expect(await state()).to.deep.include({ time: 1, emergency: 'released', waitingFor: ['start'] });
      expect(restarts()).to.deep.equal([]);
      await start(cluster);
      await clock.pass(1000);
      expect(restarts()).to.deep.equal([stopId]);
      expect(status()).to.include({ phase: 'running' }).and.not.have.property('emergency');
      expect((await state()).time).to.be.closeTo(2, 0.11);
    });

    it(`stays with the name of a deleted simulation, until a release and ${name}`, async () => {
      const cluster = await heldCluster();
      const { call, clock, status, restarts, stopId } = cluster;
      expect((await call('DeleteSimulation')).hold).to.include({ emergency: 'held', stopId, isGone: true });
      await start(cluster).catch(({ code }) => expect(code).to.equal('FAILED_PRECONDITION'));
      await clock.pass(60_000);
      expect(status()).to.include({ phase: 'stopped', emergency: 'held', stopId });
      await call('Release', { stopId });
      await clock.pass(2000);
      expect((await call('ListSimulations')).holds.map((hold) => hold.emergency)).to.deep.equal(['released']);
      expect([status().emergency, restarts()]).to.deep.equal(['released', []]);
      await start(cluster);
      await clock.pass(10);
      expect([restarts(), (await call('ListSimulations')).holds]).to.deep.equal([[stopId], []]);
    });
  }

  for (const [method, request] of Object.entries({
    CreateSimulation: {},
    Fork: { simulation: 'default', name: 'lab' },
  })) {
    it(`holds what ${method} makes under its name`, async () => {
      const { call, clock, state, restarts, stopId } = await heldCluster();
      await call('DeleteSimulation');
      expect((await call(method, request)).state).to.include({ emergency: 'held' });
      await call('Start');
      await clock.pass(2000);
      expect(await state()).to.include({ time: 0, phase: 'stopped', emergency: 'held' });
      expect([(await state()).lastStop.stopId, restarts()]).to.deep.equal([stopId, []]);
    });
  }

  it('gets a new id each time, held or released, so that an older release does not count', async () => {
    const { call, send, status, errors, stopId } = await heldCluster();
    const second = (await call('EmergencyStop', { source: 'arm' })).hold.stopId;
    await send('emergency/release', { stopId });
    expect(await rejectionOf(call('Release', { stopId }))).to.include({ code: 'FAILED_PRECONDITION' });
    expect(errors()).to.deep.equal([
      `it names stop ${stopId}, but emergency stop ${second} from "arm" holds until it is released`,
    ]);
    await send('emergency/release', { stopId: second });
    await send('collision/stop', {});
    await send('emergency/release', { stopId: second });
    expect(status()).to.include({ emergency: 'held' }).and.not.have.property('source');
    expect(status().stopId).to.not.be.oneOf([stopId, second]);
  });

  it('answers each release and restart that it refuses on errors', async () => {
    const { send, status, errors, restarts, stopId } = await heldCluster();
    await send('collision/restart', {});
    for (const payload of [{}, true, { stopId: 7 }, { stopId, release: false }])
      await send('emergency/release', payload);
    expect([status().emergency, errors().length]).to.deep.equal(['held', 5]);
    await send('emergency/release', { stopId });
    for (const payload of [{ restart: false }, { type: 'stop' }, false]) await send('collision/restart', payload);
    expect([status().emergency, errors().length, restarts()]).to.deep.equal(['released', 8, []]);
  });

  it('refuses a restart that is dated before the release, and comes after it', async () => {
    const { clock, send, status, errors, restarts, stopId } = await heldCluster();
    const queued = { type: 'restart', timestamp: clock.wallMs() };
    await clock.pass(5000);
    const timestamp = clock.wallMs() - 500;
    await send('emergency/release', { stopId });
    await send('collision/restart', queued);
    expect([status().emergency, restarts()]).to.deep.equal(['released', []]);
    expect(errors().join()).to.include('its timestamp is from before the release');
    await send('collision/restart', { ...queued, timestamp });
    expect(restarts()).to.deep.equal([stopId]);
  });

  it('takes a restart from a clock that is days behind as undated', async () => {
    const { clock, send, restarts, stopId } = await heldCluster();
    await send('emergency/release', { stopId });
    await send('collision/restart', { timestamp: clock.wallMs() - 2e8 });
    expect(restarts()).to.deep.equal([stopId]);
  });

  it('stops the devices anew if another sender gives them its numbered restart', async () => {
    const { send, status, errors, stopId } = await heldCluster();
    await send('collision/restart', { stopId });
    expect(status()).to.include({ phase: 'stopped', emergency: 'held' }).and.not.include({ stopId });
    expect(errors().join()).to.include('only a master may send a restart with a stopId');
  });

  it('lets an advance that it caught go on after Start', async () => {
    const { call, clock, master, stopId } = await heldCluster();
    const advance = master.call('AdvanceTime', { simulation: 'lab', seconds: 1 });
    await call('Release', { stopId });
    await call('Start', { manual: true });
    expect((await clock.resultOf(advance)).state).to.include({ time: 2, mode: 'manual' });
  });

  it("cuts no collision's pause short", async () => {
    const { call, clock, state, stopId } = await heldCluster({ pendulums: PAIR });
    await call('Release', { stopId });
    await call('Resume');
    await clock.pass(3000);
    expect(await state()).to.include({ phase: 'stopped', collisionDetected: true });
    await clock.pass(1500);
    expect((await state()).phase).to.equal('running');
  });

  it('makes a run on its simulation fail, and say why', async () => {
    const { master, outcomeOf, restarts, stopId } = await heldCluster();
    const run = runOnMaster(master, { maxTime: 1, pendulums: [{}] }, { simulation: 'lab', replace: true });
    expect((await outcomeOf(rejectionOf(run))).message).to.include(`emergency stop ${stopId} from "door" holds`);
    expect(restarts()).to.deep.equal([]);
  });

  it('shows any source as one short line', async () => {
    const { call } = await heldCluster();
    const { hold } = await call('EmergencyStop', { source: `a\n\u001b[2J\ud800${'é'.repeat(10_000)}` });
    expect(hold.source).to.equal(`a [2J ${'é'.repeat(27)}…`);
  });
});

describe("a stop's packet", () => {
  /** Its type has a byte, and its length, its topic's length and its id have two each. */
  const bytesOf = ({ topic, payload }) => 7 + Buffer.byteLength(topic + payload);

  it('has the count and the first collision, under the default names', async () => {
    const pendulums = [0, 200, 400].flatMap((x) => PAIR.map((one) => ({ ...one, pivotX: one.pivotX + x })));
    const { call, on } = await virtualCluster({ pendulums }, { instanceCount: 1 });
    await call('Start', { manual: true });
    const { collisions } = await call('AdvanceTime', { seconds: 0.5 });
    const stops = on('pendulum/collision/stop');
    expect(stops.reduce((count, { collisionCount }) => count + collisionCount, 0)).to.equal(collisions.length);
    for (const { topic, ...fields } of stops) {
      expect(bytesOf({ topic, payload: JSON.stringify({ ...fields, atMs: undefined }) })).to.be.at.most(256);
      const [{ pendulum, point }] = fields.collisions;
      expect(point.x).to.be.closeTo(collisions.find((one) => one.pendulum === pendulum).point.x, 0.005);
    }
  });

  it('has its time under the longest names, with the digits that fit', () => {
    const stop = { stopId: '1798700000000-123456', reason: 'collision', time: 1000 / 7, timestamp: 1798700000000 };
    const timeUnder = (prefix) =>
      JSON.parse(packetOf(prefix, stopCommand(stop, { collisionCount: 1000 })).payload).time;
    expect(timeUnder('pendulum')).to.equal(1000 / 7);
    expect(timeUnder(`${'c'.repeat(32)}/sim/${'s'.repeat(64)}`)).to.equal(142.85714);
  });

  it('is within 256 bytes with all that a device needs, whatever the names, numbers and source', () => {
    const heading = { stopId: `${'9'.repeat(14)}-${'9'.repeat(12)}`, time: 1e-6 / 7, timestamp: 9e13 };
    const collisions = Array(4).fill({ pendulum: 0, obstacle: 'é', point: { x: 1, y: 2 } });
    const sizes = new Set();
    for (let length = 1; length <= 32 + '/sim/'.length + 64; length++) {
      for (const source of [undefined, '"'.repeat(64), '😀'.repeat(16), 'x'.repeat(64)]) {
        const stop = { ...heading, reason: 'emergency', source };
        for (const publication of [
          stopCommand(stop, { collisionCount: 1e6, collisions }),
          stopCommand(stop),
          statusReport({ phase: 'stopping', isHeld: false, awaitsStart: true, stop }, stop.stopId, 9e13),
        ]) {
          const packet = packetOf('p'.repeat(length), publication);
          const needed = { ...publication.payload, time: undefined, source: undefined, collisions: undefined };
          expect(JSON.parse(packet.payload)).to.include(JSON.parse(JSON.stringify(needed)));
          sizes.add(bytesOf(packet));
        }
      }
    }
    expect(Math.max(...sizes)).to.equal(256);
  });
});
