import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { makeCertificates } from '../support/certificates.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { prepareCluster, projectRoot } from '../support/cluster.js';
import { createNamespace, createNetwork, cutLink, requireNamespaces, tunnelTo } from '../support/namespaces.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { referenceCase, runInProcess } from '../support/reference.js';
import { CLUSTER_TOKEN } from '../support/secure-cluster.js';
import { waitFor } from '../support/wait.js';

const ADDRESSES = ['10.77.0.1', '10.77.0.2', '10.77.0.3', '10.77.0.4'];
const BROKER_PASSWORD = 'the-password-of-the-broker';
const SCENARIO = {
  ...referenceCase('hit-five').scenario,
  onCollision: 'stop-and-resume',
  pauseSeconds: 0,
  maxTime: 60,
};
const WAIT_MS = 60_000;

describe('a cluster across network namespaces, with TLS and tokens', () => {
  const cleanups = [];
  let directory, masterHost, firstHost, secondHost, brokerHost, master, expected;

  const call = (method, request = {}) => master.call(method, { simulation: 'lab', ...request });
  const stateWhen = (condition) =>
    waitFor(
      async () => {
        const { state } = await call('GetState');
        return condition(state) && state;
      },
      String(condition),
      WAIT_MS,
    );

  async function startMosquitto(mochaContext, { PENDULUM_TLS_CERT, PENDULUM_TLS_KEY }) {
    const [passwords, config] = ['passwords', 'mosquitto.conf'].map((name) => join(directory, name));
    expectSuccess(
      await runProgram(requireProgram(mochaContext, 'mosquitto_passwd'), [
        '-c',
        '-b',
        passwords,
        'lab',
        BROKER_PASSWORD,
      ]),
    );
    writeFileSync(
      config,
      `user root\nset_tcp_nodelay true\npassword_file ${passwords}\nlistener 8883 ${brokerHost.address}\n` +
        `certfile ${PENDULUM_TLS_CERT}\nkeyfile ${PENDULUM_TLS_KEY}\n`,
    );
    brokerHost.launch([requireProgram(mochaContext, 'mosquitto'), '-c', config], { stdio: 'ignore' });
  }

  /** Gives the host a PM2 and a home of its own. */
  async function install(host, variables) {
    const cluster = await prepareCluster(variables);
    cleanups.push(() => cluster.stop());
    const pendulum = (...args) =>
      host.run([process.execPath, 'dist/cli/main.js', ...args], { env: cluster.env, cwd: projectRoot });
    return { ...host, ...cluster, pendulum };
  }

  before(async function () {
    await requireNamespaces(this);
    directory = mkdtempSync(join(tmpdir(), 'pendulum-hosts-'));
    cleanups.push(() => rmSync(directory, { recursive: true }));
    const certificates = makeCertificates(this, directory, [...ADDRESSES, '127.0.0.1']);
    const hosts = await createNetwork(ADDRESSES, cleanups);
    brokerHost = hosts[3];
    await startMosquitto(this, certificates);

    writeFileSync(join(directory, 'token'), `${CLUSTER_TOKEN}\n`);
    const shared = {
      ...certificates,
      PENDULUM_TOKEN_FILE: join(directory, 'token'),
      PENDULUM_PORT: '50051',
      PENDULUM_SERVER: `${ADDRESSES[0]}:50051`,
      PENDULUM_INSTANCES: `${ADDRESSES[1]}:3001,${ADDRESSES[2]}:3001`,
      PENDULUM_MQTT_URL: `mqtts://lab:${BROKER_PASSWORD}@${brokerHost.address}:8883`,
    };
    masterHost = await install(hosts[0], { ...shared, PENDULUM_HOST: ADDRESSES[0], PENDULUM_ROLES: 'master,gateway' });
    firstHost = await install(hosts[1], { ...shared, PENDULUM_HOST: ADDRESSES[1], PENDULUM_ROLES: 'instances' });
    secondHost = await install(hosts[2], { ...shared, PENDULUM_HOST: '0.0.0.0', PENDULUM_ROLES: 'instance-1' });
    // The first comes up alone, as a host must that boots before the others.
    expect(expectSuccess(await firstHost.pendulum('up'))).to.include(
      `the master at ${ADDRESSES[0]}:50051 does not answer`,
    );
    for (const result of await Promise.all([masterHost, secondHost].map((host) => host.pendulum('up'))))
      expectSuccess(result);

    const address = await tunnelTo(masterHost, 50051, cleanups);
    const options = { tls: { ca: readFileSync(certificates.PENDULUM_TLS_CA, 'utf8') }, connectTimeoutMs: WAIT_MS };
    const admin = connectMaster(address, { ...options, token: CLUSTER_TOKEN });
    await admin.call('CreateSimulation', { simulation: 'lab', scenario: SCENARIO });
    const { token } = await admin.call('CreateToken', { simulation: 'lab', name: 'test', access: 'control' });
    admin.close();
    master = connectMaster(address, { ...options, token });
    cleanups.push(() => master.close());
    await stateWhen(({ problems }) => problems.length === 0);
    expected = await runInProcess({ ...SCENARIO, maxTime: 6 });
  });

  after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  });

  it('runs on each host only its roles', async () => {
    const apps = await Promise.all(
      [masterHost, firstHost, secondHost].map(async (host) => Object.keys(await host.apps()).sort()),
    );
    expect(apps).to.deep.equal([['pendulum-gateway', 'pendulum-master'], ['pendulum-0'], ['pendulum-1']]);
  });

  it('gets the in-process hash, with links cut and healed in mid-run and in mid-interlock', async () => {
    await call('Start', { timeScale: 0.05 });
    await stateWhen(({ time }) => time > 0);
    const healInstance = await cutLink(firstHost, masterHost);
    const cut = await stateWhen(({ problems }) => problems.some((problem) => problem.startsWith('instance 0')));
    // The other instance stands in.
    await stateWhen(({ time }) => time > cut.time + 0.03);
    await healInstance();
    await stateWhen(({ problems }) => problems.length === 0);
    await call('Pause');
    const paused = await stateWhen(({ collisionDetected }) => !collisionDetected);

    // The stop cannot reach instance 1, and then its ack cannot reach the master.
    const healCommands = await cutLink(secondHost, brokerHost);
    const advance = call('SetTime', { time: expected.time });
    const held = await stateWhen(({ phase, waitingFor }) => phase === 'stopping' && waitingFor.join() === 'instance 1');
    expect(held.collisionCount).to.be.above(paused.collisionCount);
    const healAcks = await cutLink(masterHost, brokerHost);
    await healCommands();
    expect((await call('GetState')).state).to.include({ phase: 'stopping', time: held.time });
    await healAcks();

    const { stateHash, collisionCount, time } = expected;
    expect((await advance).state).to.include({ stateHash, collisionCount, time });
  });

  it('is healthy as seen from an instance’s host, restarted nothing, and printed no secret', async () => {
    const status = expectSuccess(await secondHost.pendulum('status'));
    const { instances } = await call('ListInstances');
    expect(instances.map(({ restarts }) => restarts)).to.deep.equal([0, 0]);
    const logs = [masterHost, firstHost, secondHost].flatMap(({ settings, env }) => [
      join(env.PM2_HOME, 'pm2.log'),
      ...readdirSync(join(settings.home, 'logs')).map((file) => join(settings.home, 'logs', file)),
    ]);
    const printed = status + logs.map((path) => readFileSync(path, 'utf8')).join();
    expect(printed).to.include('instance 0 is away').and.include(`mqtts://${brokerHost.address}:8883`);
    for (const secret of [CLUSTER_TOKEN, BROKER_PASSWORD, 'pend_', 'PRIVATE KEY'])
      expect(printed).not.to.include(secret);
    for (const path of logs.filter((path) => path.endsWith('.stderr.log')))
      expect(readFileSync(path, 'utf8'), path).to.equal('');
  });
});

describe('daemons that start before their address is up', () => {
  const cleanups = [];
  let host, cluster;

  before(async function () {
    await requireNamespaces(this);
    host = await createNamespace(cleanups);
    await host.shell('ip link set lo up');
    cluster = await prepareCluster({ PENDULUM_INSTANCES: '1', PENDULUM_TOKEN: CLUSTER_TOKEN });
  });
  after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
    await cluster?.stop();
  });

  async function serveOnceWaiting(role, PENDULUM_HOST) {
    const options = { cwd: projectRoot, env: { ...cluster.env, PENDULUM_HOST } };
    const daemon = { child: host.launch([process.execPath, 'dist/cli/main.js', 'serve', role], options), log: '' };
    daemon.child.stdout.on('data', (lines) => (daemon.log += lines));
    await waitFor(() => /waiting for the address|cannot listen/.test(daemon.log), `the ${role}'s first try`, WAIT_MS);
    expect(daemon.log).to.include('waiting for the address');
    return daemon;
  }

  it('wait for a name that does not resolve, and can be stopped meanwhile', async () => {
    const { child } = await serveOnceWaiting('broker', 'hub.invalid');
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).to.deep.equal([0, null]);
  });

  it('listen once it is', async () => {
    const daemons = await Promise.all(['broker', 'master'].map((role) => serveOnceWaiting(role, ADDRESSES[0])));
    await host.shell(`ip address add ${ADDRESSES[0]}/32 dev lo`);
    await waitFor(() => daemons.every(({ log }) => log.includes('"started"')), 'the daemons to listen', WAIT_MS);
  });
});
