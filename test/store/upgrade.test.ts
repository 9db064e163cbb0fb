import { gunzipSync, gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { History } from '../../src/cluster/coordinator/history/history.js';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { PHYSICS_VERSION } from '../../src/core/dynamics/physics-version.js';
import { PendulumError } from '../../src/core/basics/errors.js';
import { COLUMNS, putRow } from '../../src/cluster/store/sqlite/row-checksums.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const DIFFERS = /^from between 2 s and 3 s, the run differs from what physics version 1 recorded/;

function rewrite({ database }, table, change) {
  for (const row of database.rows(`SELECT ${COLUMNS[table].join()} FROM ${table}`)) {
    const last = row.pop();
    const changed = table === 'journal' ? change(last) : gzipSync(change(gunzipSync(last).toString()));
    putRow(database, table, ...row, changed);
  }
}

/**
 * A store with a mark each second up to `endSeconds`, and checkpoints at 0, 1 and 4 s. A torque acts from 2 s. Another
 * `torque` in its journal makes it replay as it would under another physics.
 */
async function upgraded({ torque = 0.125, endSeconds = 6, physicsVersion = 1 } = {}) {
  const first = await virtualCluster({ maxTime: 0, onCollision: 'bounce', pendulums: PAIR });
  const { store } = first;
  const recorded = [(await first.call('Start', { manual: true })).state];
  for (let time = 1; time <= endSeconds; time++) {
    const torques = time === 3 ? [{ pendulum: 0, torque: 0.125 }] : [];
    recorded.push((await first.call('StepOnce', { seconds: 1, torques })).state);
    if (time === 1 || time === 4) await first.call('CreateCheckpoint', { name: `at ${time}` });
  }
  await first.call('AddEvents', { events: [{ time: 99, pause: {} }] });
  rewrite(store, 'journal', (json) => json.replace('"torque":0.125', `"torque":${torque}`));
  for (const table of ['checkpoints', 'saved'])
    rewrite(store, table, (json) => json.replaceAll(/"physicsVersion":\d+/g, `"physicsVersion":${physicsVersion}`));
  const succeed = () => virtualCluster(undefined, { store });
  return { store, succeed, hashes: recorded.map(({ stateHash }) => stateHash) };
}

const warningsOf = (samples) => samples.flatMap(({ time, warnings = [] }) => warnings.map((text) => [time, text]));

describe('a past of another physics version', () => {
  it('is sampled, rewound to and replayed without a word where its hashes hold', async () => {
    const { succeed, hashes } = await upgraded();
    const { call, state, streamed, exported, logs } = await succeed();
    expect(await state()).to.deep.include({ stateHash: hashes[6], warnings: [] });
    expect(logs.map(({ message }) => message).join()).to.not.contain('physics');
    const { stateHash } = (await call('SetTime', { time: 7 })).state;
    const samples = await streamed('GetTrajectory', { rate: 1 });
    expect(samples.map((sample) => sample.stateHash)).to.deep.equal([...hashes, stateHash]);
    expect(warningsOf(samples)).to.deep.equal([]);
    const text = await exported();
    expect(text).to.not.contain('"snapshot"');
    expect(replayRunFile(text)).to.include({ time: 7, stateHash }).and.have.keys('time', 'stateHash', 'checkedCount');
    expect((await call('Rewind', { time: 3 })).state).to.deep.include({ stateHash: hashes[3], warnings: [] });
  });

  it('goes on from each checkpoint, and warns at the first sample that differs', async () => {
    const { succeed, hashes } = await upgraded({ torque: 0.5 });
    const { state, streamed } = await succeed();
    expect(await state()).to.deep.include({ stateHash: hashes[6], warnings: [] });
    const samples = await streamed('GetTrajectory', { rate: 2 });
    const holding = hashes.map((hash, time) => samples[2 * time].stateHash === hash);
    expect(holding).to.deep.equal([true, true, true, false, true, true, true]);
    const [[time, text], ...others] = warningsOf(samples);
    expect([time, others]).to.deep.equal([2.5, []]);
    expect(text).to.match(DIFFERS);
    for (const [time, count] of [
      [2, 0],
      [2.1, 1],
      [4, 0],
      [4.5, 0],
    ])
      expect(warningsOf(await streamed('GetTrajectory', { fromTime: time, toTime: time }))).to.have.length(count);
  });

  it('is forked and rewound into where it differs, with a warning that outlives the master', async () => {
    const { succeed, hashes } = await upgraded({ torque: 0.5 });
    const { call, streamed, exported } = await succeed();
    const [{ stateHash }] = await streamed('GetTrajectory', { fromTime: 2.5, toTime: 2.5 });
    for (const [method, request] of [['Fork', { name: 'other' }], ['Rewind']]) {
      const { state } = await call(method, { ...request, time: 2.5 });
      expect(state.stateHash).to.equal(stateHash);
      expect(state.warnings.join()).to.match(DIFFERS);
    }
    const { state } = await call('SetTime', { time: 5 });
    expect((await call('ListCollisions')).collisions).to.have.length(state.collisionCount);
    expect(replayRunFile(await exported()))
      .to.include({ stateHash: state.stateHash })
      .and.not.have.property('mismatch');
    const next = await succeed();
    expect(await next.state()).to.deep.include({ stateHash: state.stateHash, warnings: state.warnings });
    expect((await next.call('Rewind', { time: 2 })).state).to.deep.include({ stateHash: hashes[2], warnings: [] });
  });

  it('is kept when a named checkpoint is restored', async () => {
    const { succeed, hashes } = await upgraded({ torque: 0.5 });
    const { call } = await succeed();
    const { state } = await call('RestoreCheckpoint', { name: 'at 4' });
    expect(state).to.deep.include({ stateHash: hashes[4], retainedFrom: 0, warnings: [] });
    expect((await call('Rewind', { time: 2 })).state.stateHash).to.equal(hashes[2]);
  });

  it('is exported with the checkpoints that it needs, and a fault after the upgrade is still one', async () => {
    const { call, exported } = await (await upgraded({ torque: 0.5 })).succeed();
    const { stateHash } = (await call('SetTime', { time: 7 })).state;
    const file = JSON.parse(await exported());
    const result = replayRunFile(JSON.stringify(file));
    expect(result).to.include({ time: 7, stateHash }).and.not.have.property('mismatch');
    expect(result.difference).to.include({ physicsVersion: 1, sameAt: 2, differsAt: 3 });
    expect(file.journal.filter(({ stretch }) => stretch?.snapshot).map(({ at }) => at.tick)).to.deep.equal([240]);
    file.journal.at(-1).stateHash = 'other';
    expect(replayRunFile(JSON.stringify(file)).mismatch).to.include({ time: 7, computed: stateHash });
  });

  it('has every command after a kill in a stretch that differs, and says so', async () => {
    const { succeed, hashes } = await upgraded({ torque: 0.5, endSeconds: 3 });
    const { state, logs } = await succeed();
    const present = await state();
    expect(present).to.include({ time: 3, pendingEventCount: 1 }).and.not.include({ stateHash: hashes[3] });
    expect(present.warnings.join()).to.match(DIFFERS);
    expect(logs[0].message).to.contain(present.warnings[0]);
    expect(await (await succeed()).state()).to.deep.include({
      stateHash: present.stateHash,
      warnings: present.warnings,
    });
  });

  it('is ended by a checkpoint at the first commit that succeeds', async () => {
    const { succeed, store } = await upgraded();
    store.commit = () => {
      throw new PendulumError('RESOURCE_EXHAUSTED', 'the disk is full');
    };
    const { call, exported } = await succeed();
    await call('SetTimeScale', { timeScale: 2 }).catch(() => undefined);
    delete store.commit;
    await call('SetTime', { time: 7 });
    expect(JSON.parse(await exported()).journal.filter(({ stretch }) => stretch)).to.have.length(1);
  });

  it('is as it was with a wedged bob, at which a run now pauses', async () => {
    const obstacles = [-2, 2].map((x) => ({ vertices: [-10, 10].map((y) => ({ x, y })) }));
    const wedged = { pendulums: [{ angularVelocity: 1 }], obstacles, onCollision: 'bounce' };
    const { call, store } = await virtualCluster({ ...wedged, maxImpactsPerTick: 5000 });
    await call('Start', { manual: true });
    const { stateHash } = (await call('SetTime', { time: 0.1 })).state;
    rewrite(store, 'checkpoints', (json) =>
      json.replace(',"maxImpactsPerTick":5000', '').replace(/"physicsVersion":\d+/, '"physicsVersion":1'),
    );
    const next = await virtualCluster(undefined, { store });
    expect(await next.state()).to.include({ time: 0.1, stateHash });
    expect((await next.call('GetScenario')).scenario).to.not.have.property('maxImpactsPerTick');
    expect(replayRunFile(await next.exported()))
      .to.include({ stateHash })
      .and.not.have.property('difference');
  });

  it('is left as it is, with advice, after a kill in a stretch that cannot be computed any more', async () => {
    const { succeed, store } = await upgraded({ torque: 1e9, endSeconds: 3 });
    const journal = () => store.database.rows('SELECT * FROM journal');
    const before = journal();
    const { call } = await succeed();
    const [{ pauseReason }] = (await call('ListSimulations')).simulations;
    expect(pauseReason).to.match(/cannot compute .* start the release that stored it/);
    expect(journal()).to.deep.equal(before);
  });

  it('makes a swing that is measured where it differs say so', async () => {
    for (const [torque, count] of [
      [0.125, 0],
      [0.5, 1],
    ]) {
      const { call } = await (await upgraded({ torque })).succeed();
      const { warnings } = await call('GetSwing', { pendulum: 0 });
      expect(warnings).to.have.length(count);
      for (const warning of warnings) expect(warning).to.match(DIFFERS);
    }
  });

  it('skips, with a warning, what cannot be computed any more', async () => {
    const { succeed, hashes } = await upgraded({ torque: 1e9 });
    const { streamed, refuses, exported } = await succeed();
    const samples = await streamed('GetTrajectory', { rate: 1 });
    expect(samples.map(({ stateHash }) => stateHash)).to.deep.equal(hashes.toSpliced(3, 1));
    expect(samples[3].warnings[0]).to.match(DIFFERS).and.contain('cannot compute');
    await refuses('Rewind', { time: 3 }, 'FAILED_PRECONDITION', /cannot compute/);
    expect(replayRunFile(await exported())).to.include({ time: 6, stateHash: hashes[6] });
  });
});

describe('a past of this physics version', () => {
  it('is damaged if it does not lead to its hash', async () => {
    const { store } = await upgraded({ torque: 0.5, endSeconds: 3, physicsVersion: PHYSICS_VERSION });
    expect(() => History.recover('default', store)).to.throw(/does not lead to the hash that it had at 3 s/);
  });
});
