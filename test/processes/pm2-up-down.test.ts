import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { prepareCluster, projectRoot } from '../support/cluster.js';
import { callMaster, expectNothingLeft, expectSuccess, fieldOf } from '../support/cluster-checks.js';
import { openToOthers, openToOthersIn } from '../support/file-modes.js';
import { isAlive, runProgram } from '../support/programs.js';
import { waitFor } from '../support/wait.js';

// One cluster of the default size goes through these in order.
describe('npm start, and pendulum up, status and down', () => {
  let cluster;
  const json = async (command) => JSON.parse(expectSuccess(await cluster.pendulum(command, '--json')));
  // Without `prestart`, which could rebuild under the other tests.
  const npmStart = async () =>
    expectSuccess(await runProgram('npm', ['start', '--ignore-scripts'], { cwd: projectRoot, env: cluster.env }));

  before(async () => (cluster = await prepareCluster()));
  after(() => cluster.stop());

  it('says that the cluster is down, without launching PM2', async () => {
    const { code, stdout } = await cluster.pendulum('status');
    expect(code).to.equal(1);
    expect(stdout).to.include('pendulum up');
    expect(await json('down')).to.deep.equal({ stopped: [], stalePids: [] });
    expect(cluster.pm2Pid()).to.equal(undefined);
  });

  it('starts the cluster and the example, and says what to try next', async () => {
    expect(await npmStart())
      .to.include('The cluster is healthy')
      .and.include(`Open the dashboard at ${cluster.settings.gatewayUrl}`)
      .and.include(`grpcurl -plaintext ${cluster.masterAddress}`);
    const { healthy, daemons, simulation } = await json('status');
    expect(healthy).to.equal(true);
    expect(daemons.map(({ status }) => status)).to.deep.equal(Array(8).fill('online'));
    expect(simulation.pendulumCount).to.equal(5);
    expect((await callMaster(cluster, 'GetState')).state.isRunning).to.equal(true);
  });

  it('writes nothing that other users can read', () => {
    expect(openToOthersIn(cluster.settings.home)).to.deep.equal([]);
  });

  it('leaves a running cluster and what was configured on it alone', async () => {
    await callMaster(cluster, 'LoadScenario', { scenario: { pendulums: [{ angle: 1 }] } });
    const pids = fieldOf(await cluster.apps(), 'pid');
    await npmStart();
    expect((await callMaster(cluster, 'GetState')).state).to.include({ pendulumCount: 1, isRunning: false });
    expect(fieldOf(await cluster.apps(), 'pid')).to.deep.equal(pids);
  });

  it('refuses other settings while the cluster runs', async () => {
    const options = { cwd: projectRoot, env: { ...cluster.env, PENDULUM_INSTANCES: '2' } };
    const { code, stderr } = await runProgram(process.execPath, ['dist/cli/main.js', 'up'], options);
    expect(code).to.equal(1);
    expect(stderr).to.include('is running with other settings');
  });

  it('names an instance that is missing, and starts it again', async () => {
    expectSuccess(await cluster.pm2('stop', 'pendulum-3'));
    const { code, stdout } = await cluster.pendulum('status');
    expect(code).to.equal(1);
    expect(stdout).to.include(`instance 3 at ${cluster.instanceAddresses[3]}`);
    expect(await json('up')).to.include({ healthy: true });
  });

  it('names a gateway that is missing, and starts it again', async () => {
    expectSuccess(await cluster.pm2('stop', 'pendulum-gateway'));
    const { code, stdout } = await cluster.pendulum('status');
    expect(code).to.equal(1);
    expect(stdout).to.include(`the gateway at ${cluster.settings.gatewayUrl} does not answer`);
    expect(await json('up')).to.include({ healthy: true });
  });

  it('closes the files that an earlier release left open to others, when a daemon starts', async () => {
    const folders = ['store', 'stops', 'logs'].map((name) => join(cluster.settings.home, name));
    openToOthers(folders.flatMap((folder) => [folder, ...readdirSync(folder).map((name) => join(folder, name))]));
    expectSuccess(await cluster.pm2('restart', 'pendulum-gateway'));
    await waitFor(() => openToOthersIn(cluster.settings.home).length === 0, 'private files');
    expect(await json('up')).to.include({ healthy: true });
  });

  it('goes down in order, with SIGKILL for a frozen instance, and ends a PM2 that has nothing else to do', async () => {
    const apps = await cluster.apps();
    const pm2Pid = cluster.pm2Pid();
    const pm2Log = () => readFileSync(join(cluster.env.PM2_HOME, 'pm2.log'), 'utf8');
    const logLength = pm2Log().length;
    process.kill(apps['pendulum-2'].pid, 'SIGSTOP');

    expect((await json('down')).stopped).to.have.members(Object.keys(apps));
    await expectNothingLeft(cluster, apps);
    await waitFor(() => !isAlive(pm2Pid), 'PM2 to end');
    const log = pm2Log().slice(logLength);
    const order = [...log.matchAll(/Stopping app:pendulum-(\w+)/g)].map(([, name]) => name);
    expect(order.join()).to.match(/^gateway,master(,\d){5},broker$/);
    expect(log.match(/\[[\w-]+(?=:\d+\] exited .*SIGKILL)/g)).to.deep.equal(['[pendulum-2']);
  });

  it('was stopped by a message from PM2, since on Windows a signal leaves no time to shut down', () => {
    for (const name of ['gateway', 'master', '0', 'broker']) {
      const log = cluster.logOf(`pendulum-${name}`);
      expect(log.findLast(({ message }) => message === 'stopping').cause, name).to.equal("PM2's shutdown message");
      expect(log.at(-1).message, name).to.equal('stopped');
    }
  });
});
