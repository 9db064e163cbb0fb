import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const push = (angularVelocity) => ({ events: [{ push: { pendulum: 0, angularVelocity } }] });
const asJson = (value) => JSON.parse(JSON.stringify(value));

/** Four seconds in steps of 0.25, with a torque on each and a push at 1 s. `seen` has the state after each. */
async function steered(scenario = {}) {
  const cluster = await virtualCluster({ maxTime: 4, pendulums: PAIR, ...scenario }, { checkpointEveryMs: 1000 });
  await cluster.call('Start', { manual: true });
  const seen = new Map();
  for (let step = 1; step <= 16; step++) {
    await cluster.clock.pass(400);
    await cluster.call('StepOnce', { seconds: 0.25, torques: [{ pendulum: 1, torque: step / 20 }] });
    if (step === 4) await cluster.call('AddEvents', push(1));
    seen.set(step / 4, await cluster.state());
  }
  return { ...cluster, seen };
}

describe('time travel', () => {
  for (const onCollision of ['stop-and-resume', 'stop-and-reset']) {
    it(`rewinds to any time, under ${onCollision}, with the collisions of then and a new timeline`, async () => {
      const { call, seen } = await steered({ onCollision });
      const { collisions } = await call('ListCollisions');
      for (const [index, time] of [3.75, 2.5, 1, 0.25].entries()) {
        const { stateHash, collisionCount, timeline } = seen.get(time);
        expect((await call('Rewind', { time })).state).to.include({
          time,
          stateHash,
          collisionCount,
          isRunning: true,
          timeline: timeline + index + 1,
        });
        expect(asJson((await call('ListCollisions')).collisions)).to.deep.equal(
          asJson(collisions.slice(0, collisionCount)),
        );
      }
    });
  }

  it('drops the later commands for good, also for the next master', async () => {
    const { call, store, refuses } = await steered();
    await call('Rewind', { time: 0.6 });
    await refuses(
      'Rewind',
      { time: 0.7 },
      'INVALID_ARGUMENT',
      /time is 0.7; it must be a retained time, from 0 to 0.6 s/,
    );
    const { state } = await call('SetTime', { time: 3 });
    expect([state.pendulums[1].torque, (await call('ListEvents')).events]).to.deep.equal([3 / 20, []]);
    expect((await (await virtualCluster(undefined, { store })).state()).stateHash).to.equal(state.stateHash);
  });

  it('keeps real time running, or paused, across a rewind, and ends a stop', async () => {
    const { call, clock, state, on } = await virtualCluster({ pendulums: PAIR });
    await call('Start');
    await clock.pass(1000);
    expect((await call('Rewind', { time: 0.1 })).state).to.include({ phase: 'running', collisionCount: 0 });
    await clock.pass(105);
    expect([(await state()).time, on('pendulum/collision/restart').length]).to.deep.equal([0.2, 1]);
    await call('Stop');
    expect((await call('Rewind', { time: 0.15 })).state).to.include({ phase: 'paused', time: 0.15 });
  });

  it('forks from a time or the present, and leaves the original alone', async () => {
    const { call, seen, state, refuses } = await steered();
    const before = await state();
    for (let attempt = 0; attempt < 2; attempt++) {
      const fork = await call('Fork', { name: 'what-if', time: 2, requestId: 'fork' });
      expect(fork.state).to.include({ simulation: 'what-if', stateHash: seen.get(2).stateHash, retainedFrom: 2 });
    }
    const stepped = await call('StepOnce', { simulation: 'what-if', seconds: 0.25 });
    expect(stepped.state.stateHash).to.equal(seen.get(2.25).stateHash);
    expect((await call('ListCollisions', { simulation: 'what-if' })).collisions).to.have.length(
      seen.get(2.25).collisionCount,
    );
    expect((await call('Fork', { name: 'twin' })).state.stateHash).to.equal(before.stateHash);
    expect(await state()).to.deep.equal(before);
    await refuses('Fork', { name: 'twin' }, 'ALREADY_EXISTS', /"twin", which exists/);
  });

  it('creates, lists, restores and deletes checkpoints, which outlive a Clear', async () => {
    const { call, seen, refuses } = await steered();
    await call('Rewind', { time: 2 });
    const { checkpoint } = await call('CreateCheckpoint', { name: "Ann's ✓; DROP" });
    const { name } = checkpoint;
    expect(checkpoint).to.include({ time: 2, stateHash: seen.get(2).stateHash });
    await refuses('CreateCheckpoint', { name }, 'ALREADY_EXISTS', /which a checkpoint has/);
    await call('SetTime', { time: 4 });
    expect((await call('RestoreCheckpoint', { name })).state).to.include({
      stateHash: checkpoint.stateHash,
      retainedFrom: 0,
    });
    await call('Clear');
    expect((await call('RestoreCheckpoint', { name })).state).to.include({
      stateHash: checkpoint.stateHash,
      retainedFrom: 2,
    });
    expect((await call('ListCollisions')).collisions).to.have.length(seen.get(2).collisionCount);
    expect((await call('ListCheckpoints')).checkpoints).to.deep.equal([checkpoint]);
    await call('DeleteCheckpoint', { name });
    await refuses('RestoreCheckpoint', { name }, 'NOT_FOUND', /name is "Ann's/);
  });

  it('samples the past exactly as it was, at any rate', async () => {
    const { streamed, seen } = await steered();
    const samples = await streamed('GetTrajectory', { fromTime: 0.25, rate: 4 });
    expect(samples.map(({ time, stateHash }) => [time, stateHash])).to.deep.equal(
      [...seen].map(([time, { stateHash }]) => [time, stateHash]),
    );
    const fine = await streamed('GetTrajectory', { fromTime: 1, toTime: 1.25, rate: 1000, filter: { pendulums: [1] } });
    expect([fine.length, fine[1].time, fine[1].pendulums.length, fine.at(-1).stateHash]).to.deep.equal([
      251,
      1.001,
      1,
      seen.get(1.25).stateHash,
    ]);
  });

  it('exports a run that replays, and names the first hash that differs in one that was altered', async () => {
    const { exported, seen } = await steered({ onCollision: 'stop-and-reset' });
    const text = await exported();
    const result = replayRunFile(text);
    expect(result)
      .to.include({ time: 4, stateHash: seen.get(4).stateHash })
      .and.not.have.property('mismatch');
    expect(result.checkedCount).to.be.above(16);

    const file = JSON.parse(text);
    file.journal.find(({ command }) => command?.type === 'add-events').command.events[0].push.angularVelocity += 1e-12;
    expect(replayRunFile(JSON.stringify(file)).mismatch).to.include({ time: 1, recorded: seen.get(1).stateHash });
    expect(() => replayRunFile(text.slice(0, 500))).to.throw(/not a whole exported run/);
    expect(() => replayRunFile('{"pendulums":[]}')).to.throw(/not an exported run/);
    expect(() => replayRunFile(JSON.stringify({ ...file, formatVersion: 999 }))).to.throw(/newer release/);
    expect(() => replayRunFile(JSON.stringify({ ...file, origin: {} }))).to.throw(/damaged/);
  });
});

describe('a checkpoint at every tick', () => {
  const row = (pitch, angles) => angles.map((angle, index) => ({ pivotX: pitch * index, angle }));
  for (const [what, scenario, fromTick] of [
    ['around a cradle impact', { pendulums: row(4, [-0.5, 0, 0, 0, 0]) }, 16],
    [
      'in resting contact',
      { restitution: 0.3, defaults: { damping: 0.5 }, pendulums: row(3.5, [-0.3, -0.2, 0, 0.1]) },
      100,
    ],
  ]) {
    it(`${what} continues identically, in a used cluster and a fresh one`, async () => {
      const used = await virtualCluster({ maxTime: 3, ...scenario });
      const names = Array.from({ length: 12 }, (_, index) => String(fromTick + index));
      await used.call('Start', { manual: true });
      let restingCount = 0;
      for (const name of names) {
        restingCount += (await used.call('SetTime', { time: Number(name) / 60 })).state.restingContacts.length;
        await used.call('CreateCheckpoint', { name });
      }
      const finish = async ({ call }) => {
        const { stateHash, energy } = (await call('SetTime', { time: 3 })).state;
        return asJson([stateHash, energy, await call('ListCollisions')]);
      };
      const wanted = await finish(used);
      const [firstTick, lastTick] = [names[0], names.at(-1)].map(Number);
      const impactCount = wanted[2].collisions.filter(
        ({ time }) => time * 60 > firstTick && time * 60 < lastTick,
      ).length;
      expect(what.includes('cradle') ? impactCount : restingCount).to.be.at.least(4);

      for (const name of names) {
        await used.call('RestoreCheckpoint', { name });
        expect(await finish(used)).to.deep.equal(wanted);
      }
      for (const name of names) {
        const fresh = await virtualCluster(undefined, { store: used.store, instanceCount: 2 });
        await fresh.call('RestoreCheckpoint', { name });
        expect(await finish(fresh)).to.deep.equal(wanted);
      }
    });
  }
});
