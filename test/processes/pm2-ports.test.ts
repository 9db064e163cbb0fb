import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { prepareCluster } from '../support/cluster.js';
import { expectNothingLeft, expectSuccess, waitUntilHealthy } from '../support/cluster-checks.js';
import { startMosquitto } from '../support/mosquitto.js';
import { isListening } from '../support/ports.js';
import { isAlive, requireProgram } from '../support/programs.js';
import { waitFor } from '../support/wait.js';

describe('a port that is taken', function () {
  let cluster;
  const cleanUps = [];

  async function prepare(overrides = {}) {
    cluster = await prepareCluster({ PENDULUM_INSTANCES: '1', ...overrides });
    cleanUps.push(cluster.stop);
  }

  async function occupy(port) {
    const stranger = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
    cleanUps.push(() => stranger.close());
    await once(stranger, 'listening');
  }

  /** A frozen daemon cannot follow a killed PM2. */
  async function strand(appName) {
    const { [appName]: stranded, ...others } = await cluster.apps();
    process.kill(stranded.pid, 'SIGSTOP');
    cleanUps.push(() => isAlive(stranded.pid) && process.kill(stranded.pid, 'SIGKILL'));
    process.kill(cluster.pm2Pid(), 'SIGKILL');
    await waitFor(() => !Object.values(others).some(({ pid }) => isAlive(pid)), 'the other daemons to end');
    return stranded.pid;
  }

  afterEach(async () => {
    while (cleanUps.length > 0) await cleanUps.pop()();
  });

  it('by a stale daemon of this cluster is cleared by start-up, and by pendulum down', async () => {
    await prepare();
    expectSuccess(await cluster.pendulum('up'));
    const instancePid = await strand('pendulum-0');
    expectSuccess(await cluster.pm2('start', 'ecosystem.config.js'));
    await waitFor(() => !isAlive(instancePid), 'the stale instance to end');
    await waitUntilHealthy(cluster);
    expect(cluster.logOf('pendulum-0').find(({ message }) => /stale/.test(message))).to.include({ pid: instancePid });

    const apps = await cluster.apps();
    const masterPid = await strand('pendulum-master');
    const report = JSON.parse(expectSuccess(await cluster.pendulum('down', '--json')));
    expect(report.stalePids).to.deep.equal([masterPid]);
    await expectNothingLeft(cluster, apps);
  });

  it('by a stranger is named, with the setting that moves it, and the stranger is left alone', async () => {
    await prepare();
    const { port } = cluster.settings;
    await occupy(port);
    const { code, stderr } = await cluster.pendulum('up');
    expect(code).to.equal(1);
    expect(stderr).to.include(`port ${port}`).and.include('PENDULUM_PORT');
    expect(cluster.pm2Pid(), 'nothing was started').to.equal(undefined);

    expectSuccess(await cluster.pm2('start', 'ecosystem.config.js', '--only', 'pendulum-master'));
    const master = await waitFor(async () => {
      const app = (await cluster.apps())['pendulum-master'];
      return app.status === 'stopped' && app;
    }, 'the master to give up');
    expect(master).to.include({ exitCode: 78, restarts: 0 });
    expect(cluster.logOf('pendulum-master').at(-1).message).to.include(`${port}`).and.include('PENDULUM_PORT');
    expect(await isListening(port)).to.equal(true);
  });

  it('by another broker makes the embedded one step aside', async function () {
    requireProgram(this, 'mosquitto');
    const mosquitto = await startMosquitto();
    cleanUps.push(mosquitto.stop);
    await prepare({ PENDULUM_MQTT_PORT: String(mosquitto.port) });
    expectSuccess(await cluster.pendulum('up'));
    await waitFor(async () => (await cluster.apps())['pendulum-broker'].status === 'stopped', 'the broker to stop');
    expect(cluster.logOf('pendulum-broker').at(-1).message).to.include(`port ${mosquitto.port} is taken`);
    expectSuccess(await cluster.pendulum('down'));
    expect(await isListening(mosquitto.port)).to.equal(true);
  });

  it('by a stranger where the broker belongs is named too', async () => {
    await prepare();
    await occupy(cluster.settings.mqttPort);
    const { code, stderr } = await cluster.pendulum('up');
    expect(code).to.equal(1);
    expect(stderr).to.include(`port ${cluster.settings.mqttPort}`).and.include('PENDULUM_MQTT_PORT');
  });
});
