import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { rejectionOf } from '../support/rpc-server.js';
import { startCluster } from '../support/cluster.js';
import { waitFor } from '../support/wait.js';

const TOKEN = 'the-cluster-token-of-this-test';
const row = (count) => Array.from({ length: count }, (_, id) => ({ pivotX: 50 * id, angle: 0.1 }));

describe("a real master's workers", () => {
  let cluster, master;

  before(async () => {
    cluster = await startCluster({
      PENDULUM_INSTANCES: '1',
      PENDULUM_TOKEN: TOKEN,
      PENDULUM_WORKER_MEMORY_MB: '96',
      NODE_OPTIONS: '--max-old-space-size=4096',
    });
    master = connectMaster(cluster.masterAddress, { token: TOKEN });
  });

  after(async () => {
    master?.close();
    await cluster?.stop();
  });

  it('lose only the call that runs one out of memory, whatever NODE_OPTIONS allows', async () => {
    const simulation = 'large';
    const pid = await cluster.pidOf('pendulum-master');
    await master.call('LoadScenario', { scenario: { pendulums: row(2) } });
    const { timeline } = (await master.call('Start', {})).state;
    await master.call('CreateSimulation', { simulation, scenario: { pendulums: row(6_000) }, durable: false });
    await master.call('Start', { simulation, manual: true });
    const { state } = await master.call('AdvanceTime', { simulation, seconds: 0.1, filter: { limit: 0 } });

    const events = Array.from({ length: 400_000 }, (_, index) => ({
      time: 1 + index,
      push: { pendulum: 0, angle: 1 },
    }));
    const error = await rejectionOf(master.call('AddEvents', { simulation, events }));
    expect(error).to.include({ code: 'UNAVAILABLE' }).and.have.property('message').that.includes('ran out of memory');
    expect((await master.call('GetState', { simulation, filter: { limit: 0 } })).state).to.include({
      stateHash: state.stateHash,
      pendingEventCount: 0,
      timeline: state.timeline + 1,
    });
    expect((await master.call('GetState', {})).state).to.include({ timeline, phase: 'running' });
    expect(await cluster.pidOf('pendulum-master')).to.equal(pid);
  });

  it("make room for other tokens among one token's 1,000 idle watches", async () => {
    const { token } = await master.call('CreateToken', { name: 'viewer', access: 'read' });
    const viewer = connectMaster(cluster.masterAddress, { token });
    const controller = new AbortController();
    const endings = [];
    try {
      for (let count = 0; count < 1_000; count++) {
        const watch = viewer.watch('WatchCollisions', {}, controller.signal)[Symbol.asyncIterator]();
        watch.next().catch((error) => endings.push(error));
      }
      await waitFor(
        async () => /^pendulum_watchers 1000$/m.test((await master.call('GetMetrics', {})).text),
        'the watches',
      );
      const own = await master.watch('WatchState', {}, controller.signal)[Symbol.asyncIterator]().next();
      expect(own.value.state.simulation).to.equal('default');
      await waitFor(() => endings.length > 0, 'the end of one watch');
      expect(endings.map(({ code }) => code)).to.deep.equal(['RESOURCE_EXHAUSTED']);
      expect(endings[0].message).to.include("make room for another token's");
    } finally {
      controller.abort();
      viewer.close();
    }
  });
});
