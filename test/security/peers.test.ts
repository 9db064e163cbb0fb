import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { bearerMetadata } from '../../src/cluster/rpc/bearer-tokens.js';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { flightMethod } from '../../src/cluster/rpc/flight-codec.js';
import { RELEASE_HEADER } from '../../src/cluster/rpc/same-release-check.js';
import { RELEASE } from '../../src/cluster/rpc/release-version.js';
import { makeCertificates } from '../support/certificates.js';
import { referenceCase, runInProcess } from '../support/reference.js';
import { rejectionOf } from '../support/rpc-server.js';
import { CLUSTER_TOKEN, startSecureCluster, WRONG_TOKEN } from '../support/secure-cluster.js';
import { waitFor } from '../support/wait.js';

describe('a master, its instances and its clients', () => {
  let cluster, foreign;
  before(async function () {
    cluster = await startSecureCluster(this);
    mkdirSync(join(cluster.directory, 'foreign'));
    foreign = makeCertificates(this, join(cluster.directory, 'foreign'), ['127.0.0.2']);
  });
  after(() => cluster?.stop());

  async function failureWith(credentials) {
    const master = connectMaster(cluster.settings.masterAddress, { token: CLUSTER_TOKEN, ...credentials });
    return (await rejectionOf(master.call('GetState', {})).finally(() => master.close())).message;
  }

  it('give the same result when the instance count changes in mid-run', async () => {
    const { scenario } = referenceCase('hit-five');
    await cluster.master.call('LoadScenario', { scenario });
    await cluster.master.call('Start', { manual: true });
    for (const [share, count] of [
      [0.3, '1'],
      [0.6, '2'],
    ]) {
      await cluster.as(CLUSTER_TOKEN).call('SetTime', { time: share * scenario.maxTime });
      await cluster.start('master', { PENDULUM_INSTANCES: count });
    }
    const { state } = await cluster.as(CLUSTER_TOKEN).call('SetTime', { time: scenario.maxTime });
    expect(state.stateHash).to.equal((await runInProcess(scenario)).stateHash);
  });

  for (const [what, overrides, cause] of [
    ['another name', () => ({ PENDULUM_NAME: 'lab' }), 'it belongs to cluster "lab", not "pendulum"'],
    [
      'another token',
      () => ({ PENDULUM_TOKEN: WRONG_TOKEN }),
      'instance 1 of cluster "pendulum" needs its cluster token, and another was sent',
    ],
    ['another authority', () => foreign, 'TLS failed: unable to verify the first certificate'],
  ]) {
    it(`refuse an instance with ${what}, by name, and stay ready`, async () => {
      await cluster.start('instance-1', overrides());
      const master = cluster.as(CLUSTER_TOKEN);
      const isNamed = (line) =>
        line.includes(`instance 1 at ${cluster.settings.instances[1].address}: refused, because ${cause}`);
      await waitFor(async () => (await master.call('GetState', {})).state.problems.some(isNamed), cause);
      expect(await checkHealth(cluster.settings.masterAddress, cluster, 'readiness')).to.equal('serving');
    });
  }

  it('tell a probe with no token what is missing, but not where or why', async () => {
    const { status, text } = await cluster.http(undefined, 'GET', '/health');
    expect(status).to.equal(503);
    expect(JSON.parse(text)).to.include({ instances: 1, error: 'instance-1 is not connected' });
  });

  it('refuse a peer of another release', async () => {
    const channel = openChannel(cluster.settings.instances[0].address, cluster);
    const metadata = bearerMetadata(CLUSTER_TOKEN);
    metadata.set(RELEASE_HEADER, '0.0.1');
    const { path, requestSerialize, responseDeserialize } = flightMethod;
    const stream = channel.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadata);
    const { details } = await rejectionOf(stream.toArray()).finally(() => channel.close());
    expect(details).to.equal(`it runs release ${RELEASE}, not 0.0.1`);
  });

  it('take the gateway’s own origin under https', async () => {
    const ask = (origin) => cluster.http(CLUSTER_TOKEN, 'POST', '/api/GetAccess', {}, { origin });
    await waitFor(async () => (await ask(cluster.settings.gatewayUrl)).status === 200, 'the gateway');
    expect((await ask(cluster.settings.gatewayUrl.replace('https', 'http'))).status).to.equal(403);
  });

  it('say what is wrong with TLS', async () => {
    expect(await failureWith({})).to.include('set PENDULUM_TLS_CA if it uses TLS');
    expect(await failureWith({ tls: {} })).to.include('with TLS (unable to verify the first certificate');
    await cluster.start('master', foreign);
    const ca = readFileSync(foreign.PENDULUM_TLS_CA, 'utf8');
    expect(await failureWith({ tls: { ca } })).to.include("IP: 127.0.0.1 is not in the cert's list");
    await cluster.start('master', { PENDULUM_TLS_CA: '', PENDULUM_TLS_CERT: '', PENDULUM_TLS_KEY: '' });
    expect(await failureWith({ tls: { ca } })).to.include('it does not speak TLS');
  });
});
