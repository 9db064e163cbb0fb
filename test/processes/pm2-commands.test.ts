import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { prepareCluster } from '../support/cluster.js';
import { callMaster, expectNothingLeft, expectSuccess, fieldOf, waitUntilHealthy } from '../support/cluster-checks.js';
import { isListening } from '../support/ports.js';
import { waitFor } from '../support/wait.js';

const everyApp = (value) => ({ gateway: value, broker: value, 0: value, 1: value, master: value });

// One cluster goes through these in order.
describe('a cluster under plain PM2 commands', () => {
  let cluster;
  const pm2 = async (...args) => expectSuccess(await cluster.pm2(...args));
  const look = async (field) => fieldOf(await cluster.apps(), field);

  async function killAndAwaitReturn(appName, signal) {
    const before = await look('pid');
    const startCount = () => cluster.logOf(`pendulum-${appName}`).filter(({ message }) => message === 'started').length;
    const startsBefore = startCount();
    process.kill(before[appName], signal);
    await waitFor(() => startCount() > startsBefore, `PM2 to restart ${appName}`);
    await waitUntilHealthy(cluster);
    const after = await look('pid');
    expect(after[appName]).not.to.equal(before[appName]);
    expect(after, 'the others stay up').to.deep.equal({ ...before, [appName]: after[appName] });
  }

  before(async () => (cluster = await prepareCluster({ PENDULUM_INSTANCES: '2' })));
  after(() => cluster.stop());

  it('comes up empty and healthy from the ecosystem file', async () => {
    await pm2('start', 'ecosystem.config.js');
    await waitUntilHealthy(cluster);
    expect(await look('status')).to.deep.equal(everyApp('online'));
    expect((await callMaster(cluster, 'GetState')).state).to.include({ pendulumCount: 0, isRunning: false });
  });

  it('logs JSON lines with role and instance id under its home', () => {
    const started = (appName) => cluster.logOf(appName).find(({ message }) => message === 'started');
    expect(started('pendulum-master')).to.include({ level: 'info', role: 'master', address: cluster.masterAddress });
    expect(started('pendulum-1')).to.include({ role: 'instance', instanceId: 1 });
  });

  it('restarts an instance after kill -9, and the master reloads it with no trace in the result', async () => {
    const scenario = { pendulums: [{ angle: 0.5 }, { pivotX: 200, angle: 1 }] };
    async function hashAfterTwoSeconds(halfway) {
      await callMaster(cluster, 'LoadScenario', { scenario });
      await callMaster(cluster, 'Start', { manual: true });
      await callMaster(cluster, 'AdvanceTime', { seconds: 1 });
      await halfway?.();
      return (await callMaster(cluster, 'AdvanceTime', { seconds: 1 })).state.stateHash;
    }
    const undisturbed = await hashAfterTwoSeconds();
    expect(undisturbed).to.be.a('string');
    expect(await hashAfterTwoSeconds(() => killAndAwaitReturn(1, 'SIGKILL'))).to.equal(undisturbed);
    const { instances } = await callMaster(cluster, 'ListInstances');
    expect(instances.map(({ restarts }) => restarts)).to.deep.equal([0, 1]);
  });

  it('restarts the broker after kill -9', () => killAndAwaitReturn('broker', 'SIGKILL'));

  it('restarts the master after kill -9, and leaves the instances up', () => killAndAwaitReturn('master', 'SIGKILL'));

  it('has the master end its streams on SIGTERM, and leaves the instances up', async () => {
    const master = connectMaster(cluster.masterAddress);
    try {
      const states = master.watch('WatchState', {}, new AbortController().signal)[Symbol.asyncIterator]();
      await states.next();
      const ending = (async () => {
        while (!(await states.next()).done);
      })().catch((error) => error);
      await killAndAwaitReturn('master', 'SIGTERM');
      expect(await ending).to.have.property('code', 'UNAVAILABLE');
      expect((await look('exitCode')).master).to.equal(0);
    } finally {
      master.close();
    }
  });

  it('takes the instances down with pm2 stop pendulum-master', async () => {
    await pm2('stop', 'pendulum-master');
    expect(await look('status')).to.deep.equal({ ...everyApp('stopped'), gateway: 'online', broker: 'online' });
    for (const { port } of cluster.settings.instances) expect(await isListening(port)).to.equal(false);
  });

  it('brings them back with pm2 start pendulum-master', async () => {
    await pm2('start', 'pendulum-master');
    await waitUntilHealthy(cluster);
    expect(await look('status')).to.deep.equal(everyApp('online'));
  });

  it('replaces every process with pm2 restart all', async () => {
    const before = await look('pid');
    await pm2('restart', 'all');
    await waitUntilHealthy(cluster);
    const apps = await cluster.apps();
    expect(fieldOf(apps, 'status')).to.deep.equal(everyApp('online'));
    for (const pid of Object.values(fieldOf(apps, 'pid'))) expect(Object.values(before)).not.to.include(pid);
  });

  it('ends cleanly with pm2 stop all', async () => {
    const apps = await cluster.apps();
    await pm2('stop', 'all');
    expect(await look('status')).to.deep.equal(everyApp('stopped'));
    for (const name of Object.keys(apps)) expect(cluster.logOf(name).at(-1), name).to.include({ message: 'stopped' });
    await expectNothingLeft(cluster, apps);
  });

  it('comes back with pm2 start all, and ends cleanly with pm2 delete all', async () => {
    await pm2('start', 'all');
    await waitUntilHealthy(cluster);
    const apps = await cluster.apps();
    await pm2('delete', 'all');
    expect(await cluster.apps()).to.deep.equal({});
    for (const name of Object.keys(apps)) expect(cluster.logOf(name).at(-1), name).to.include({ message: 'stopped' });
    await expectNothingLeft(cluster, apps);
  });

  it('comes up with the master first and the broker last', async () => {
    await pm2('start', 'ecosystem.config.js', '--only', 'pendulum-master');
    await waitFor(() => isListening(cluster.settings.port), 'the master');
    await pm2('start', 'ecosystem.config.js', '--only', 'pendulum-0,pendulum-1');
    for (const { port } of cluster.settings.instances) await waitFor(() => isListening(port), 'an instance');
    await pm2('start', 'ecosystem.config.js', '--only', 'pendulum-gateway,pendulum-broker');
    await waitUntilHealthy(cluster);
    expect(await look('restarts')).to.deep.equal(everyApp(0));
  });

  it('stands pm2 restart all in that order too', async () => {
    await pm2('restart', 'all');
    await waitUntilHealthy(cluster);
    expect(await look('status')).to.deep.equal(everyApp('online'));
  });

  it('has needed no SIGKILL and written no stack trace on the way', () => {
    expect(readFileSync(join(cluster.env.PM2_HOME, 'pm2.log'), 'utf8')).not.to.include('sending SIGKILL');
    for (const app of Object.keys(everyApp(0))) {
      expect(readFileSync(join(cluster.settings.home, `logs/pendulum-${app}.stderr.log`), 'utf8'), app).to.equal('');
    }
  });

  it('leaves no process or port when PM2 itself is killed', async () => {
    const apps = await cluster.apps();
    process.kill(cluster.pm2Pid(), 'SIGKILL');
    await expectNothingLeft(cluster, apps);
  });
});
