import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { makeCertificates } from '../support/certificates.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { prepareCluster, projectRoot } from '../support/cluster.js';
import { freePorts } from '../support/ports.js';
import { CLUSTER_TOKEN } from '../support/secure-cluster.js';
import { waitFor } from '../support/wait.js';

describe('pendulum serve', () => {
  let cluster;
  const daemons = [];

  before(async function () {
    cluster = await prepareCluster({ PENDULUM_INSTANCES: '1', PENDULUM_TOKEN: CLUSTER_TOKEN });
    Object.assign(cluster.env, makeCertificates(this, join(cluster.settings.home, '..')));
  });

  after(async () => {
    for (const { child } of daemons) child.kill('SIGKILL');
    await cluster?.stop();
  });

  function serve(role, healthPort) {
    const args = ['dist/cli/main.js', 'serve', role, '--health-port', String(healthPort)];
    const child = spawn(process.execPath, args, { env: cluster.env, cwd: projectRoot });
    const ending = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    const probe = (service) => checkHealth(`127.0.0.1:${healthPort}`, {}, service);
    daemons.push({ role, child, ending, probe });
    return probe;
  }
  const allAre = (service) =>
    waitFor(
      async () =>
        (await Promise.all(daemons.map(({ probe }) => probe(service)))).every((health) => health === 'serving'),
      service,
      60_000,
    );

  it('runs a secured cluster with no PM2, live at once and ready when the broker is', async () => {
    const port = await freePorts(4);
    const probes = [serve('master', port), serve('instance-0', port + 1)];
    await allAre('liveness');
    for (const probe of probes) expect(await probe('readiness')).to.equal('not-serving');
    serve('broker', port + 2);
    serve('gateway', port + 3);
    await allAre('readiness');
    expect(expectSuccess(await cluster.pendulum('status'))).to.include('The cluster is healthy');
    expect(cluster.pm2Pid()).to.equal(undefined);
  });

  it('exits with 0 on SIGTERM, having logged JSON on standard output and written only the store', async () => {
    for (const { child } of daemons) child.kill('SIGTERM');
    for (const { role, ending } of daemons) {
      const [[code], stdout, stderr] = await ending;
      expect([code, stderr], role).to.deep.equal([0, '']);
      const messages = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).message);
      expect(messages, role).to.include.members(['started', 'stopped']);
      expect(stdout).not.to.include(CLUSTER_TOKEN);
    }
    expect(['store', 'run', 'logs'].map((name) => existsSync(join(cluster.settings.home, name)))).to.deep.equal([
      true,
      false,
      false,
    ]);
  });

  it('exits with 78, before it listens, beyond loopback with no token', async () => {
    Object.assign(cluster.env, { PENDULUM_HOST: '192.0.2.1', PENDULUM_TOKEN: '' });
    const { code, stdout } = await cluster.pendulum('serve', 'broker');
    expect(code).to.equal(78);
    expect(JSON.parse(stdout).message).to.include('PENDULUM_INSECURE');
  });
});
