import { expect } from 'chai';
import { formatStatus } from '../../src/cli/cluster/format-status.js';
import { headline } from '../../src/cli/output/format-reports.js';
import { KEPT } from '../../src/core/basics/limits.js';
import { scanTable } from '../../src/cluster/store/sqlite/row-checksums.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { loweredLimits, many } from '../support/limits.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const FREE = { maxTime: 0, pendulums: [{ angle: 1 }] };
/** About 10,000 collisions a second, against named and unnamed walls. */
const RATTLE = {
  maxTime: 0,
  onCollision: 'bounce',
  pendulums: [{ angularVelocity: 20 }],
  obstacles: [-2.05, 2.05].map((x) => ({ vertices: [{ x, y: 0 }] })),
};

async function crowd(count, scenario, options?) {
  const cluster = await virtualCluster(scenario, { instanceCount: 1, ...options });
  const names = many(count, (index) => `crowd-${index}`);
  for (const simulation of names) await cluster.call('CreateSimulation', { simulation, scenario });
  const callAll = (method, request = {}) =>
    cluster.clock.resultOf(
      Promise.all(names.map((simulation) => cluster.master.call(method, { simulation, ...request }))),
    );
  return { ...cluster, names, callAll };
}

describe('a run beside thirty busy simulations', () => {
  const advance = (master, simulation, seconds) => master.call('AdvanceTime', { simulation, seconds });
  const CROWDS = {
    'are flat out': ({ callAll }) => callAll('Start', { timeScale: 1e6 }),
    'cannot keep up with their time scale': ({ callAll }) => callAll('Start', { timeScale: 1000 }),
    async 'each have a long advance'({ callAll, master, names }) {
      await callAll('Start', { manual: true });
      for (const simulation of names) advance(master, simulation, 1e6).catch(() => undefined);
    },
    async 'each have many short advances, in real time'({ callAll, master, names }) {
      await callAll('Start');
      for (const simulation of names) many(20, () => advance(master, simulation, 4).catch(() => undefined));
    },
  };

  const CASES = [
    ...Object.keys(CROWDS).map((what) => ({ what, timeScale: 1, frameCount: 2 })),
    // It waits for a turn to ask for each window, and for another to use it.
    { what: 'are flat out', timeScale: 2, frameCount: 3 },
  ];

  for (const { what, timeScale, frameCount } of CASES) {
    it(`stays within ${frameCount} frames of the clock at scale ${timeScale}, while they ${what}`, async () => {
      const cluster = await crowd(30, FREE);
      const { call, clock, master, names, state } = cluster;
      await call('Start', { timeScale });
      const startMs = clock.nowMs;
      await clock.pass(500);
      await CROWDS[what](cluster);
      clock.readingMs = 0.01;
      await clock.pass(300);
      const timesOfCrowd = () => Promise.all(names.map(async (name) => (await state(name)).time));
      const before = await timesOfCrowd();
      for (let look = 0; look < 20; look++) {
        await clock.pass(23);
        const { time, warnings } = await state();
        expect(clock.nowMs - startMs - (1000 * time) / timeScale).to.be.below((1000 * frameCount) / 60);
        expect(warnings).to.deep.equal([]);
      }
      const gains = (await timesOfCrowd()).map((time, index) => time - before[index]);
      expect(Math.min(...gains)).to.be.above(Math.max(...gains) / 3);
      await master.close();
    });
  }
});

describe('a run beside thirty readers of the past', () => {
  it('stays within 2 frames of the clock', async () => {
    const { call, clock, master, state } = await virtualCluster(FREE, { instanceCount: 1 });
    await call('CreateSimulation', { simulation: 'old', scenario: FREE });
    await call('Start', { simulation: 'old', manual: true });
    await call('AdvanceTime', { simulation: 'old', seconds: 40 });
    await call('Start');
    const startMs = clock.nowMs;
    await clock.pass(500);
    clock.readingMs = 0.01;
    let overCount = 0;
    const read = () =>
      master.call('GetSwing', { simulation: 'old', pendulum: 0, seconds: 40 }).finally(() => overCount++);
    const swings = Promise.all(many(30, read));
    await clock.pass(300);
    for (let look = 0; look < 10; look++) {
      await clock.pass(23);
      const { time } = await state();
      expect(clock.nowMs - startMs - 1000 * time).to.be.below(2000 / 60);
    }
    expect(overCount).to.equal(0);
    await clock.resultOf(swings);
  });
});

describe('a run that falls behind', () => {
  it('says so in its state, its headline and the log, until it keeps pace again', async () => {
    const { call, clock, state, logs } = await virtualCluster(FREE);
    await call('Start', { timeScale: 100 });
    clock.readingMs = 1;
    await clock.pass(4000);
    const behind = await state();
    expect(behind.warnings.join()).to.match(/fallen behind the clock/);
    expect(behind.isBehind).to.equal(true);
    expect(headline(behind)).to.match(/\(speed 100, but behind: it reaches [\d.]+\)/);
    expect(formatStatus({ healthy: true, problems: [], daemons: [], holds: [], simulation: behind })).to.include(
      'running behind the clock',
    );
    expect(logs.filter(({ message }) => message.includes('fallen behind'))).to.have.length(1);
    clock.readingMs = 0;
    await clock.pass(100);
    expect(await state()).to.deep.include({ isBehind: false, warnings: [] });
  });

  it('is not one that is flat out', async () => {
    const { call, clock, state } = await virtualCluster(FREE);
    clock.readingMs = 1;
    await call('Start', { timeScale: 1e6 });
    await clock.pass(3000);
    expect(await state()).to.deep.include({ isBehind: false, warnings: [] });
  });
});

describe('the log of many simulations', () => {
  const linesIn = (logs, pattern) => logs.filter(({ message }) => pattern.test(message));

  it('takes a bounded number of their collisions, counts the rest, and still has a quiet one', async () => {
    const { call, callAll, clock, master, logs } = await crowd(10, RATTLE);
    await callAll('Start', { manual: true });
    const answers = await callAll('AdvanceTime', { seconds: 0.1 });
    await clock.pass(1000);
    await call('Start', { manual: true });
    answers.push(await call('AdvanceTime', { seconds: 0.001 }));
    await master.close();
    const written = linesIn(logs, /^collision/);
    expect(written.length).to.be.within(1000, 1020);
    expect(written.map(({ simulation }) => simulation)).to.include('default');
    const leftOut = logs.map(({ message }) => Number(/(\d+) that begin with "collision"/.exec(message)?.[1] ?? 0));
    expect(leftOut.reduce((sum, count) => sum + count, written.length)).to.equal(
      answers.reduce((sum, { state }) => sum + state.collisionCount, 0),
    );
  });

  it('bounds any other line too, and one kind costs another nothing', async () => {
    const events = many(200, (index) => ({ time: index / 1000, removePendulum: { pendulum: 0 } }));
    const { call, callAll, clock, logs, publish } = await crowd(10, FREE);
    await callAll('Start', { manual: true });
    await callAll('AddEvents', { events });
    await callAll('AdvanceTime', { seconds: 0.5 });
    expect(linesIn(logs, /^event \d+ failed/).length).to.be.within(1000, 1020);
    await call('Start');
    publish('pendulum/collision/stop', {});
    await clock.pass(10);
    expect(linesIn(logs, /^emergency stop/)).to.have.length(1);
  });
});

describe('the collisions of many simulations', () => {
  const lowerLimits = loweredLimits();
  const stated = { ...KEPT };
  afterEach(() => void Object.assign(KEPT, stated));

  async function listed({ call }, simulation?) {
    const collisions = [];
    for (let pageToken = ''; pageToken !== undefined;) {
      const page = await call('ListCollisions', { simulation, pageToken, pageSize: 700 });
      collisions.push(...page.collisions);
      pageToken = page.nextPageToken;
    }
    return JSON.stringify(collisions);
  }

  it('are not read at a start, and are all listed and watched afterwards', async () => {
    const store = openStore(':memory:');
    const first = await crowd(3, RATTLE, { store });
    await first.callAll('Start', { manual: true });
    const [{ collisions }] = await first.callAll('AdvanceTime', { seconds: 0.3 });
    expect(collisions.length).to.be.within(2001, 5000);
    await first.master.close();

    let readCount = 0;
    const forEachRow = store.database.forEachRow.bind(store.database);
    store.database.forEachRow = (sql, ...rest) => {
      readCount += Number(/gzip.* FROM collisions/.test(sql));
      forEachRow(sql, ...rest);
    };
    const second = await virtualCluster(undefined, { store });
    for (const name of first.names) expect((await second.state(name)).collisionCount).to.equal(collisions.length);
    expect(readCount).to.equal(0);
    expect(await listed(second, 'crowd-1')).to.equal(JSON.stringify(collisions));
    expect(readCount).to.be.above(0);
    const watched = [];
    const watch = second.master.watch(
      'WatchCollisions',
      { simulation: 'crowd-2', after: 0 },
      new AbortController().signal,
    );
    for await (const { collision } of watch) if (watched.push(collision) === collisions.length) break;
    expect(JSON.stringify(watched)).to.equal(JSON.stringify(collisions));
  });

  it("are checked a few at a time as a store opens, and every one, though a release's rows are large", () => {
    const { database, simulationRows } = openStore(':memory:');
    const sizes = [3e6, 10, 10, 3e6, 3e6, 10];
    const collisions = sizes.map((size, first) => ({
      first,
      last: first,
      obstacles: '{}',
      gzip: new Uint8Array(size),
    }));
    simulationRows.commit('lab', { entries: [], receipts: [], stops: [], collisions });
    const bytesByQuery = [];
    const forEachRow = database.forEachRow.bind(database);
    database.forEachRow = (...query) => (bytesByQuery.push(0), forEachRow(...query));
    scanTable(database, 'collisions', (row) => (bytesByQuery[bytesByQuery.length - 1] += row.at(-1).length));
    expect(bytesByQuery.filter(Boolean)).to.deep.equal([3e6, 3e6 + 20, 3e6, 10]);
  });

  it('go to the store once a worker holds too many, though all are idle', async () => {
    lowerLimits({ heldCollisions: 2000 });
    const cluster = await crowd(6, RATTLE);
    await cluster.callAll('Start', { manual: true });
    const [{ collisions }] = await cluster.callAll('AdvanceTime', { seconds: 0.05 });
    await cluster.clock.pass(1000);
    const [[storedCount]] = cluster.store.database.rows('SELECT total(last - first + 1) FROM collisions');
    expect(6 * collisions.length).to.be.above(2000);
    expect(6 * collisions.length - storedCount).to.be.at.most(2000);
    for (const name of cluster.names) expect(await listed(cluster, name)).to.equal(JSON.stringify(collisions));
  });

  async function withStoredCollisions() {
    const cluster = await virtualCluster(RATTLE, { instanceCount: 1 });
    await cluster.call('Start', { manual: true });
    await cluster.call('AdvanceTime', { seconds: 0.05 });
    await cluster.call('CreateCheckpoint', { name: 'early' });
    return cluster;
  }

  it('come back with a named checkpoint, though the store has pruned them since', async () => {
    Object.assign(KEPT, { collisions: 1000 });
    const cluster = await withStoredCollisions();
    const early = await listed(cluster);
    await cluster.call('AdvanceTime', { seconds: 0.2 });
    await cluster.call('CreateCheckpoint', { name: 'late' });
    await cluster.call('RestoreCheckpoint', { name: 'early' });
    expect(JSON.parse(early).length).to.be.above(400);
    expect(await listed(cluster)).to.equal(early);
  });

  it('stay with a fork whose origin is cleared, afterwards or during a long replay', async () => {
    const cluster = await withStoredCollisions();
    const { call, clock, master } = cluster;
    await call('SetTime', { time: 0.25 });
    const all = await listed(cluster);
    await call('Fork', { name: 'quick' });
    clock.readingMs = 10;
    const slowFork = master.call('Fork', { name: 'slow' });
    await clock.pass(150);
    await call('Clear');
    await clock.resultOf(slowFork);
    clock.readingMs = 0;
    for (const name of ['quick', 'slow']) expect(await listed(cluster, name)).to.equal(all);
  });
});
