import { expect } from 'chai';
import { runOnMaster } from '../../src/cluster/client/run-on-master.js';
import { expectToMatch, referenceCase, referenceCases, runInProcess } from '../support/reference.js';
import { sharedCluster, startClusterWithClient } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

/** Chaotic, so that a difference in the last bit would grow, and with the interlock at work. */
const scenario = { ...referenceCase('hit-five').scenario, maxTime: 20, onCollision: 'stop-and-resume' };

describe('results on a real cluster', () => {
  let cluster, expected;

  before(async () => {
    cluster = await sharedCluster();
    expected = await runInProcess(scenario);
    expect(expected.collisionCount).to.be.above(10);
  });

  async function expectSameResult(master) {
    // JSON drops undefined fields, as the wire does.
    const { stateHash, collisions, energy } = JSON.parse(JSON.stringify(expected));
    expect(await runOnMaster(master, scenario)).to.deep.include({ stateHash, collisions, energy });
  }

  for (const reference of referenceCases) {
    it(`${reference.name} holds, with the hash of one process`, async () => {
      const result = await runOnMaster(cluster.master, reference.scenario);
      expectToMatch(result, reference);
      expect(result.stateHash).to.equal((await runInProcess(reference.scenario)).stateHash);
    });
  }

  it('are those of one process on 5 instances', () => expectSameResult(cluster.master));

  it('go on without a participant whose ack times out, and name it', async () => {
    const hit = referenceCase('hit-between-ticks');
    const silent = { onCollision: 'stop-and-resume', participants: ['door'], ackTimeoutSeconds: 0.05 };
    const result = await runOnMaster(cluster.master, { ...hit.scenario, ...silent });
    expectToMatch(result, hit);
    expect(result.warnings.join()).to.include('door');
  });

  for (const count of [1, 2]) {
    it(`are those of one process on ${count}`, async () => {
      const small = await startClusterWithClient({ PENDULUM_INSTANCES: String(count) });
      try {
        expect((await small.master.call('ListInstances', {})).instances).to.have.lengthOf(count);
        await expectSameResult(small.master);
      } finally {
        await small.stop();
      }
    });
  }

  it('are unchanged when an instance is killed in mid-run', async () => {
    const { master } = cluster;
    const instance = async () => (await master.call('ListInstances', {})).instances[1];
    await master.call('LoadScenario', { scenario });
    await master.call('Start', { manual: true });
    await master.call('AdvanceTime', { seconds: 7.77 });
    const victim = await instance();
    expect(victim.pid).to.equal(await cluster.pidOf('pendulum-1'));

    process.kill(victim.pid, 'SIGKILL');
    const { state } = await master.call('SetTime', { time: scenario.maxTime });

    expect(state).to.include({ stateHash: expected.stateHash, collisionCount: expected.collisionCount });
    const successor = await waitFor(async () => {
      const now = await instance();
      return now.connected && now.pid !== victim.pid && now;
    }, 'a new process');
    expect(successor).to.include({ restarts: victim.restarts + 1, configured: true });
  });
});
