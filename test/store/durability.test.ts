import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { EngineRun } from '../support/engine.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const SCENARIO = { maxTime: 0, pendulums: PAIR };

/** A master that takes over the store, as after a crash. The old one's clock never moves again. */
const successorOf = ({ store }) => virtualCluster(undefined, { store });

describe('a new master on the same store', () => {
  it('has all that was acknowledged, on a new timeline, and not what was only in memory', async () => {
    const first = await virtualCluster(SCENARIO);
    await first.call('CreateSimulation', { simulation: 'kept', requestId: 'make' });
    await first.call('CreateSimulation', { simulation: 'training', durable: false });
    await first.call('Fork', { name: 'deleted' });
    await first.call('DeleteSimulation', { simulation: 'deleted', requestId: 'delete' });
    await first.call('Start', { manual: true });
    await first.call('AddEvents', { events: [{ time: 9, pause: {} }] });
    const step = { seconds: 5.01, torques: [{ pendulum: 0, torque: 0.1 }], requestId: 'step' };
    const stepped = await first.call('StepOnce', step);
    expect((await first.state('training')).isDurable).to.equal(false);

    const second = await successorOf(first);
    const asJson = (value) => JSON.parse(JSON.stringify(value));
    expect(asJson(await second.call('StepOnce', step))).to.deep.equal(
      asJson({ ...stepped, state: { ...stepped.state, timeline: stepped.state.timeline + 1 } }),
    );
    expect(asJson(await second.call('ListStops'))).to.deep.equal(asJson(await first.call('ListStops')));
    await second.call('CreateSimulation', { simulation: 'kept', requestId: 'make' });
    await second.call('DeleteSimulation', { simulation: 'deleted', requestId: 'delete' });
    expect((await second.call('ListSimulations')).simulations.map(({ simulation }) => simulation)).to.deep.equal([
      'default',
      'kept',
    ]);
  });

  it('takes a higher epoch, although the wall clock has gone back', async () => {
    const first = await virtualCluster();
    first.store.saveEpoch(2e12);
    const second = await successorOf(first);
    await second.clock.pass(1);
    expect(second.on('pendulum/status')[0].stopId).to.equal('2000000000001-0');
  });
});

describe('a full disk', () => {
  let directory, store;
  beforeEach(() => {
    directory = mkdtempSync(join(tmpdir(), 'pendulum-'));
    store = openStore(join(directory, 'full.db'));
  });
  afterEach(() => {
    store.close();
    rmSync(directory, { recursive: true });
  });

  /** SQLite's own limit on the file's size, and then ballast in every journal page that has room. */
  function fill({ database }) {
    database.exec(`PRAGMA max_page_count = ${database.rows('PRAGMA page_count')[0][0]}`);
    database.exec(
      'CREATE TEMP TRIGGER ballast BEFORE INSERT ON journal BEGIN INSERT INTO saved VALUES (0, 0, 0, zeroblob(1e6), 0); END',
    );
    return () => database.exec('DROP TRIGGER ballast; PRAGMA max_page_count = 1000000');
  }

  const stopIdsOf = ({ on }) => [...new Set(on('pendulum/collision/stop').map(({ stopId }) => stopId))];

  it('refuses every change, loses nothing, and takes the same changes once there is room', async () => {
    const cluster = await virtualCluster(SCENARIO, { store });
    const { call, refuses, state } = cluster;
    await call('Start', { manual: true });
    const before = (await call('SetTime', { time: 0.3 })).state;
    const makeRoom = fill(cluster.store);
    expect(await call('SetTimeScale', { timeScale: 2 }).catch(({ code }) => code)).to.equal('RESOURCE_EXHAUSTED');
    const push = { events: [{ push: { pendulum: 0, angularVelocity: 1 } }], requestId: 'push' };
    for (const [method, request] of [
      ['AddEvents', push],
      ['ConfigurePendulum', { pendulum: { id: 5, pivotX: 90 } }],
      ['Reset', {}],
      ['Stop', {}],
      ['Rewind', { time: 0.1 }],
      ['CreateCheckpoint', { name: 'now' }],
      ['CreateSimulation', { simulation: 'more' }],
    ]) {
      await refuses(method, request, 'RESOURCE_EXHAUSTED', /the disk that holds the store .* is full/);
    }
    for (const seconds of [0.01, 1]) {
      expect(
        await call('StepOnce', { seconds, torques: [{ pendulum: 0, torque: 1 }] }).catch(({ code }) => code),
      ).to.equal('RESOURCE_EXHAUSTED');
    }
    await cluster.clock.pass(100);
    const { problems, lastStop, timeline, ...after } = await state();
    expect(problems.join()).to.match(/the disk that holds the store .* is full/);
    expect({ ...after, problems: [], lastStop: undefined, timeline: timeline - 2 }).to.deep.equal(before);
    expect(stopIdsOf(cluster)).to.deep.equal([lastStop.stopId]);

    makeRoom();
    await call('AddEvents', push);
    await call('SetTime', { time: 2 });
    const whole = EngineRun.start({ ...SCENARIO, events: [{ ...push.events[0], time: 0.3 }] }).to(2);
    expect((await (await successorOf(cluster)).state()).stateHash).to.equal(whole.state().stateHash);
  });

  it('pauses real time with the reason, and publishes the stop all the same', async () => {
    const cluster = await virtualCluster(SCENARIO, { store });
    const { call, clock, state } = cluster;
    await call('Start');
    const makeRoom = fill(cluster.store);
    await clock.pass(5000);
    expect((await state()).pauseReason).to.contain('is full');
    expect(stopIdsOf(cluster)).to.have.length(1);
    makeRoom();
    await call('Resume');
    await clock.pass(5800);
    const { time, collisionCount, problems } = await state();
    expect(time).to.be.above(0.5);
    expect(stopIdsOf(cluster)).to.have.length(collisionCount);
    expect(problems).to.deep.equal([]);
  });
});

describe('a store that fails', () => {
  /** Fails the commits whose count from now is chosen. */
  function failCommits(store, isChosen) {
    const commit = store.commit.bind(store);
    let count = 0;
    store.commit = (...parts) => (isChosen(++count) ? expect.fail('no room') : commit(...parts));
    return () => (store.commit = commit);
  }

  async function inLongAdvance() {
    const cluster = await virtualCluster({ ...SCENARIO, onCollision: 'bounce' });
    await cluster.call('Start', { manual: true });
    cluster.clock.readingMs = 0.05;
    const advance = cluster.master.call('AdvanceTime', { seconds: 1e6, requestId: 'long' }).catch((error) => error);
    await cluster.clock.pass(20);
    return { ...cluster, advance };
  }

  it('does not undo an emergency stop', async () => {
    const { store, publish, clock, state, on, advance } = await inLongAdvance();
    const mend = failCommits(store, () => true);
    publish('pendulum/collision/stop', {});
    expect((await clock.resultOf(advance)).message).to.equal('no room; time stands at 0 s');
    await clock.pass(100);
    mend();
    await clock.pass(1100);
    expect((await state()).waitingFor).to.deep.equal(['emergency release']);
    expect([on('pendulum/collision/stop').at(-1).reason, on('pendulum/status').at(-1).phase]).to.deep.equal([
      'emergency',
      'stopped',
    ]);
  });

  it('keeps the receipt of a call that interrupts an advance whose commit fails', async () => {
    const { store, call, clock } = await inLongAdvance();
    failCommits(store, (count) => count === 2);
    await call('Reset', { requestId: 'reset' });
    clock.readingMs = 0;
    await call('Start', { manual: true });
    await call('SetTime', { time: 1 });
    expect((await call('Reset', { requestId: 'reset' })).state.time).to.equal(1);
  });

  it('keeps the receipt of an advance during which another call is undone', async () => {
    const { store, call, advance } = await inLongAdvance();
    failCommits(store, (count) => count === 2);
    expect(await call('SetTimeScale', { timeScale: 2 }).catch(({ message }) => message)).to.equal('no room');
    await call('Pause');
    const { time } = (await advance).state;
    expect(await call('AdvanceTime', { seconds: 1e6, requestId: 'long' })).to.nested.include({
      endedBy: 'pause',
      'state.time': time,
    });
  });

  it('in reading too ends only that simulation', async () => {
    const { store, call, clock, advance } = await inLongAdvance();
    await call('CreateSimulation', { simulation: 'other', durable: false });
    failCommits(store, () => true);
    store.checkpointBy = () => expect.fail('bad sector');
    await clock.resultOf(advance);
    expect(await call('GetState').catch(({ message }) => message)).to.match(/"default" is damaged \(bad sector\)/);
    expect((await call('Start', { simulation: 'other' })).state.isRunning).to.equal(true);
  });
});

describe('retention', () => {
  for (const retention of [
    { checkpoints: 5, bytes: Infinity },
    { checkpoints: Infinity, bytes: 20_000 },
  ]) {
    it(`of ${retention.checkpoints} checkpoints and ${retention.bytes} bytes bounds the store, and keeps its range exact`, async () => {
      const store = openStore(':memory:', retention);
      const scenario = { ...SCENARIO, onCollision: 'bounce' };
      const { call, clock, refuses } = await virtualCluster(scenario, { store, checkpointEveryMs: 2000 });
      const rowCount = () =>
        store.database.rows('SELECT (SELECT count(*) FROM journal) + count(*) FROM checkpoints')[0][0];
      await call('Start');
      await clock.pass(60_000);
      const earlyCount = rowCount();
      await clock.pass(120_000);
      expect(rowCount()).to.be.at.most(earlyCount + 3);

      const { retainedFrom, collisionCount } = (await call('Pause')).state;
      expect(retainedFrom).to.be.within(120, 175);
      expect((await call('ListCollisions')).collisions).to.have.length(collisionCount);
      await refuses('Rewind', { time: 100 }, 'INVALID_ARGUMENT', /time is 100; it must be a retained time, from 1\d\d/);
      const { stateHash } = (await call('Rewind', { time: retainedFrom })).state;
      expect(stateHash).to.equal(EngineRun.start(scenario).to(retainedFrom).state().stateHash);
    });
  }
});

describe('an error in a tick', () => {
  it('pauses that simulation where it last was whole, and no other', async () => {
    const runaway = { pendulums: [{ mass: 0.001 }], events: [{ time: 0.105, set: { pendulum: 0, torque: 2500 } }] };
    const { call, clock, state } = await virtualCluster(SCENARIO);
    await call('CreateSimulation', { simulation: 'runaway', scenario: runaway });
    await call('Start', { simulation: 'runaway' });
    await call('Start');
    await clock.pass(300);
    const paused = await state('runaway');
    expect(paused).to.include({ isPaused: true, pendingEventCount: 1, time: 0.1 });
    expect(paused.pauseReason).to.match(/pendulum 0 moves faster than/);
    expect(await state()).to.include({ isPaused: false });

    await call('CancelEvent', { simulation: 'runaway', id: 1 });
    expect((await call('SetTime', { simulation: 'runaway', time: 1 })).state.time).to.equal(1);
  });

  it('refuses a change that fails halfway, and undoes it', async () => {
    const ring = Array.from({ length: 65 }, (_, index) => ({ pivotX: 10 * index }));
    const { call, refuses } = await virtualCluster({ pendulums: ring });
    const giant = { pendulum: { id: 99, radius: 1000 } };
    await refuses('ConfigurePendulum', giant, 'INVALID_ARGUMENT', /pendulum 99 touches or overlaps more than 64/);
    await call('Start', { manual: true });
    await call('StepOnce', { seconds: 0.01 });
    await refuses('ConfigurePendulum', giant, 'INVALID_ARGUMENT', /pendulum 99 touches or overlaps more than 64/);
  });
});
