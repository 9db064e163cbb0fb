import { expect } from 'chai';
import { requireProgram, runProgram } from '../support/programs.js';
import { referenceCases } from '../support/reference.js';
import { sharedCluster } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

describe('grpcurl, through reflection alone', function () {
  let path, cluster, master, instance;

  before(async function () {
    path = requireProgram(this, 'grpcurl');
    cluster = await sharedCluster();
    master = cluster.masterAddress;
    instance = cluster.instanceAddresses[2];
  });

  const grpcurl = (...args) => runProgram(path, ['-plaintext', ...args]);
  const attempt = (address, method, request) => grpcurl('-d', JSON.stringify(request), address, method);

  async function outputOf(running) {
    const { code, stdout, stderr } = await running;
    expect(code, stderr).to.equal(0);
    return stdout;
  }

  const call = async (address, method, request = {}) => JSON.parse(await outputOf(attempt(address, method, request)));
  const callMaster = (method, request) => call(master, `pendulum.v1.SimulationService/${method}`, request);
  const callInstance = (method, request) => call(instance, `pendulum.v1.InstanceService/${method}`, request);

  it('lists what each daemon serves', async () => {
    const list = async (address) => (await outputOf(grpcurl(address, 'list'))).trim().split('\n');
    const health = 'grpc.health.v1.Health';
    expect(await list(master)).to.have.members([health, 'pendulum.v1.SimulationService', 'pendulum.v1.ClusterService']);
    expect(await list(instance)).to.have.members([
      health,
      'pendulum.v1.InstanceService',
      'pendulum.internal.v1.LockstepService',
    ]);
  });

  it('describes services and messages, with their units', async () => {
    expect(await outputOf(grpcurl(master, 'describe'))).to.include('rpc AdvanceTime');
    expect(await outputOf(grpcurl(instance, 'describe'))).to.include('rpc Configure');
    const pendulum = await outputOf(grpcurl(master, 'describe', 'pendulum.v1.Pendulum'));
    expect(pendulum).to.match(/\/\/ cm\. Default 50\.\s+optional double length/);
  });

  it('checks health', async () => {
    for (const address of [master, instance]) {
      expect(await call(address, 'grpc.health.v1.Health/Check')).to.deep.equal({ status: 'SERVING' });
    }
  });

  it('drives the master, with names in either case, and prints zeros', async () => {
    await callMaster('LoadScenario', { scenario: { pendulums: [{ pivot_x: 10, angularVelocity: 1 }] } });
    await callMaster('Start', { manual: true });
    const { state } = await callMaster('AdvanceTime', { seconds: 0.25 });
    expect(state).to.include({ time: 0.25, collisionCount: 0 });
    expect(state.pendulums[0]).to.include({ id: 0, pivotX: 10 });
    expect((await callMaster('Step', { seconds: 0.25 })).state.time).to.equal(0.5);
    const { instances } = await call(master, 'pendulum.v1.ClusterService/ListInstances');
    expect(instances.map(({ running }) => running)).to.deep.equal([true, false, false, false, false]);
  });

  it('drives an instance, which passes changes on to the master', async () => {
    await cluster.master.call('Clear', {});
    const configured = await callInstance('Configure', { pendulum: { angle: 0.5 } });
    expect(configured.state.pendulums[0]).to.include({ id: 2, angle: 0.5 });
    expect((await callInstance('Start', { manual: true })).state.isRunning).to.equal(true);

    const { state } = await cluster.master.call('AdvanceTime', { seconds: 1 });
    const own = await waitFor(async () => {
      const { state: own } = await callInstance('GetState');
      return own.time === 1 && own;
    }, 'the instance to hold the committed state');
    expect(own).to.deep.include({ instanceId: 2, pendulums: state.pendulums });

    expect((await callInstance('Stop')).state).to.include({ isRunning: false, time: 1 });
    expect((await callInstance('Reset')).state.time).to.equal(0);
  });

  it('shows refusals as gRPC codes that name the field', async () => {
    const configure = (pendulum) => attempt(instance, 'pendulum.v1.InstanceService/Configure', { pendulum });
    expect((await configure({ mass: 'NaN' })).stderr).to.match(/InvalidArgument[^]*mass.*NaN/);
    expect((await configure({ id: 3 })).stderr).to.match(/InvalidArgument[^]*id is 3.*must be 2/);
  });

  it('loads every reference scenario unchanged', async () => {
    for (const { name, scenario } of referenceCases) {
      await callMaster('LoadScenario', { scenario });
      const loaded = await cluster.master.call('GetScenario', {});
      await cluster.master.call('LoadScenario', { scenario });
      expect(loaded, name).to.deep.equal(await cluster.master.call('GetScenario', {}));
      expect(loaded.scenario.pendulums, name).to.have.lengthOf(scenario.pendulums.length);
    }
  });
});
