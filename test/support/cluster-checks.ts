import { expect } from 'chai';
import { connectMaster } from '../../src/cluster/client/master-client.js';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { localDaemons } from '../../src/cluster/supervisor/settings/local-daemons.js';
import { isFree, isListening } from './ports.js';
import { isAlive } from './programs.js';
import { waitFor } from './wait.js';

export function waitUntilHealthy({ masterAddress, instanceAddresses, settings }) {
  return waitFor(async () => {
    const healths = await Promise.all([masterAddress, ...instanceAddresses].map((address) => checkHealth(address)));
    return healths.every((health) => health === 'serving') && isListening(settings.httpPort);
  }, 'a healthy cluster');
}

/** A connection for each call, since these tests keep taking the master away. */
export async function callMaster(cluster, method, request = {}) {
  const master = connectMaster(cluster.masterAddress);
  try {
    return await master.call(method, request);
  } finally {
    master.close();
  }
}

/** One field of each app that `cluster.apps()` gave, by the app's name without the cluster's. */
export function fieldOf(apps, field) {
  return Object.fromEntries(Object.entries(apps).map(([name, app]) => [name.replace('pendulum-', ''), app[field]]));
}

export async function expectNothingLeft(cluster, apps) {
  const pids = Object.values(fieldOf(apps, 'pid')).filter(Boolean);
  await waitFor(() => !pids.some(isAlive), 'the daemons to end');
  for (const { port } of localDaemons(cluster.settings)) expect(await isFree(port), `port ${port}`).to.equal(true);
}

export function expectSuccess({ code, stdout, stderr }) {
  expect(code, stdout + stderr).to.equal(0);
  return stdout;
}
