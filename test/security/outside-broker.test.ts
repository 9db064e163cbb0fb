import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { rootCertificates } from 'node:tls';
import { expect } from 'chai';
import { readCredentials } from '../../src/cluster/supervisor/settings/secrets.js';
import { brokerLogin } from '../../src/cluster/supervisor/settings/broker-login.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { makeCertificates } from '../support/certificates.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { prepareCluster, projectRoot } from '../support/cluster.js';
import { startMosquitto } from '../support/mosquitto.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { cliPath } from '../support/scratch-cli.js';

// A process of its own, since Node reads NODE_EXTRA_CA_CERTS as it starts.
const CONNECT = `
  import { connectAsync } from 'mqtt';
  import { brokerLogin } from './dist/cluster/supervisor/settings/broker-login.js';
  import { readCredentials } from './dist/cluster/supervisor/settings/secrets.js';
  import { readSettings } from './dist/cluster/supervisor/settings/settings.js';
  const settings = readSettings();
  const options = { ...brokerLogin(settings, readCredentials(settings)), reconnectPeriod: 0 };
  const connecting = connectAsync(settings.mqttUrl, options, false).then((client) => client.endAsync());
  console.log(await connecting.then(() => 'trusted', (error) => error.code));`;
const REFUSED = 'UNABLE_TO_VERIFY_LEAF_SIGNATURE';

describe('a broker with TLS, when PENDULUM_TLS_CA is set', () => {
  let directory, ours, theirs, ourBroker, theirBroker, cluster;

  before(async function () {
    requireProgram(this, 'mosquitto');
    directory = mkdtempSync(join(tmpdir(), 'pendulum-authorities-'));
    ours = makeCertificates(this, mkdtempSync(join(directory, 'ours-')));
    theirs = makeCertificates(this, mkdtempSync(join(directory, 'theirs-')));
    ourBroker = await startMosquitto(undefined, ours);
    theirBroker = await startMosquitto(undefined, theirs);
  });
  after(async () => {
    await cluster?.stop();
    await Promise.all([ourBroker?.stop(), theirBroker?.stop()]);
    if (directory) rmSync(directory, { recursive: true });
  });

  async function outcomeWith(variables) {
    const options = { cwd: projectRoot, env: { PENDULUM_TLS_CA: ours.PENDULUM_TLS_CA, ...variables } };
    return expectSuccess(await runProgram(process.execPath, ['--input-type=module', '-e', CONNECT], options)).trim();
  }

  it('is trusted with a certificate from that authority, even if NODE_EXTRA_CA_CERTS names no file', async () => {
    const NODE_EXTRA_CA_CERTS = join(directory, 'missing.pem');
    expect(await outcomeWith({ PENDULUM_MQTT_URL: ourBroker.url, NODE_EXTRA_CA_CERTS })).to.equal('trusted');
  });

  it('is trusted with one from NODE_EXTRA_CA_CERTS, and refused with one from nobody known', async () => {
    const PENDULUM_MQTT_URL = theirBroker.url;
    expect(await outcomeWith({ PENDULUM_MQTT_URL, NODE_EXTRA_CA_CERTS: theirs.PENDULUM_TLS_CA })).to.equal('trusted');
    expect(await outcomeWith({ PENDULUM_MQTT_URL })).to.equal(REFUSED);
  });

  // No public authority signs for loopback, so this cannot be shown with a connection.
  it('may have one from a public root, unless it is the embedded broker', () => {
    const authoritiesWith = (PENDULUM_MQTT_URL) => {
      const settings = readSettings({ ...ours, PENDULUM_MQTT_URL });
      return brokerLogin(settings, readCredentials(settings)).ca;
    };
    const { ca } = readCredentials(readSettings(ours)).tls;
    expect(authoritiesWith(theirBroker.url)).to.include.members([ca, ...rootCertificates]);
    expect(authoritiesWith('')).to.deep.equal([ca]);
  });

  it('is held to that authority alone on the embedded broker’s port', async () => {
    const outcomeAt = ({ port }) =>
      outcomeWith({ PENDULUM_MQTT_PORT: String(port), NODE_EXTRA_CA_CERTS: theirs.PENDULUM_TLS_CA });
    expect([await outcomeAt(ourBroker), await outcomeAt(theirBroker)]).to.deep.equal(['trusted', REFUSED]);
  });

  it('serves a real cluster, whose own daemons stay held to the authority', async () => {
    cluster = await prepareCluster({ ...ours, PENDULUM_INSTANCES: '1', PENDULUM_MQTT_URL: theirBroker.url });
    const pendulum = (command, variables) =>
      runProgram(process.execPath, [cliPath, command], { cwd: directory, env: { ...cluster.env, ...variables } });
    // Relative, though the daemons have another working directory.
    const NODE_EXTRA_CA_CERTS = relative(directory, theirs.PENDULUM_TLS_CA);
    expect(expectSuccess(await pendulum('up', { NODE_EXTRA_CA_CERTS }))).to.include('The cluster is healthy');

    const swapped = { PENDULUM_TLS_CA: theirs.PENDULUM_TLS_CA, NODE_EXTRA_CA_CERTS: ours.PENDULUM_TLS_CA };
    const { code, stderr } = await pendulum('state', swapped);
    expect(code).to.equal(1);
    expect(stderr).to.include('certificate');
  });
});
