import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { startBroker } from '../../src/cluster/daemons/broker/broker.js';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { startGateway } from '../../src/cluster/daemons/gateway/gateway.js';
import { startInstance } from '../../src/cluster/daemons/instance/instance.js';
import { startMaster } from '../../src/cluster/daemons/master/master.js';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { readServerSecrets } from '../../src/cluster/supervisor/settings/secrets.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { makeCertificates } from './certificates.js';
import { freePorts } from './ports.js';
import { waitFor } from './wait.js';

export const CLUSTER_TOKEN = 'the-cluster-token-of-these-tests';
export const WRONG_TOKEN = 'a-token-that-nobody-has-issued';

const STARTERS = {
  broker: startBroker,
  'instance-0': (settings, secrets, logger) => startInstance(settings, secrets, 0, logger),
  'instance-1': (settings, secrets, logger) => startInstance(settings, secrets, 1, logger),
  master: startMaster,
  gateway: startGateway,
};

/** The real daemons, on real ports with TLS and a token, but all in this process. Always `stop()` it. */
export async function startSecureCluster(mochaContext) {
  const directory = mkdtempSync(join(tmpdir(), 'pendulum-secure-'));
  const firstPort = await freePorts(5);
  const variables = {
    ...makeCertificates(mochaContext, directory),
    PENDULUM_TOKEN: CLUSTER_TOKEN,
    PENDULUM_HOME: directory,
    PENDULUM_INSTANCES: '2',
    PENDULUM_PORT: String(firstPort),
    PENDULUM_HTTP_PORT: String(firstPort + 1),
    PENDULUM_MQTT_PORT: String(firstPort + 2),
    PENDULUM_INSTANCE_PORT: String(firstPort + 3),
  };
  const settings = readSettings(variables);
  const { tls } = readServerSecrets(settings, []);
  const logs = [];
  const log = (message, fields) => logs.push(JSON.stringify({ message, ...fields }));
  const services = new Map();
  const clients = [];

  async function halt(role) {
    await services.get(role)?.stop();
    services.delete(role);
  }

  /** Stops the daemon first, if it is running. */
  async function start(role, overrides = {}) {
    await halt(role);
    const own = readSettings({ ...variables, ...overrides });
    services.set(role, await STARTERS[role](own, readServerSecrets(own, []), { info: log, warn: log, error: log }));
  }
  const isHealthy = async () => (await checkHealth(settings.masterAddress, { tls })) === 'serving';
  const as = (token) => clients[clients.push(connectMaster(settings.masterAddress, { tls, token })) - 1];

  /** Resolves once the headers have come. */
  const openHttp = (token, method, path, body?, headers = {}) =>
    new Promise((resolve, reject) => {
      const authorization = token && { authorization: `Bearer ${token}` };
      request(settings.gatewayUrl + path, { ...tls, method, headers: { ...headers, ...authorization } }, resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });

  for (const role of Object.keys(STARTERS)) await start(role);
  await waitFor(isHealthy, 'a healthy cluster');
  return {
    directory,
    variables,
    settings,
    tls,
    logs,
    start,
    halt,
    isHealthy,
    as,
    master: as(CLUSTER_TOKEN),
    openHttp,
    async http(...args) {
      const response = await openHttp(...args);
      return { status: response.statusCode, headers: response.headers, text: await text(response) };
    },
    /** Creates the simulation, and resolves to a read-only and a controlling token for it. */
    async tokensFor(simulation, request = {}) {
      const master = as(CLUSTER_TOKEN);
      if (simulation !== 'default') await master.call('CreateSimulation', { simulation, ...request });
      const create = async (access) => (await master.call('CreateToken', { simulation, name: access, access })).token;
      return { read: await create('read'), control: await create('control') };
    },
    /** For a program that is given only what a client would have. */
    clientEnv: (token) => ({ ...process.env, PENDULUM_TLS_CA: variables.PENDULUM_TLS_CA, PENDULUM_TOKEN: token }),
    async stop() {
      for (const client of clients) client.close();
      for (const service of [...services.values()].reverse()) await service.stop();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
