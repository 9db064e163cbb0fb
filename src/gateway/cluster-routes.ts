import { Router } from 'express';
import type { MasterApi } from '../coordinator/api.js';
import { messageOf } from '../model/errors.js';
import type { Settings } from '../supervisor/settings.js';
import { readDaemons } from './daemons.js';
import { jsonRoute } from './exchange.js';
import { failure } from './failures.js';
import { sharedLook } from './shared-look.js';

const HEALTH_TIMEOUT_MS = 2000;
const DAEMONS_FRESH_MS = 400;

export function clusterRoutes(settings: Settings, master: MasterApi): Router {
  const lookAtDaemons = sharedLook(() => readDaemons(settings, master), DAEMONS_FRESH_MS);
  const listDaemons = jsonRoute(async () => ({ daemons: await lookAtDaemons() }));

  const listInstances = jsonRoute(async (_body, signal) => {
    const { instances } = await master.call('ListInstances', {}, signal);
    return {
      instances: instances.map(({ id, address, configured, running, pid }) => ({
        id,
        port: Number(address.split(':').at(-1)),
        configured,
        isRunning: running,
        pid: pid ?? null,
      })),
      count: instances.length,
    };
  });

  return Router()
    .get('/daemons', listDaemons)
    .get('/instances', listInstances)
    .get('/health', async (_request, response) => {
      const { connectedCount, problems } = await askMaster(settings, master);
      const health = {
        status: 'ok',
        role: 'master',
        port: settings.httpPort,
        instances: connectedCount,
        maxInstances: settings.instances.length,
        timestamp: new Date().toISOString(),
      };
      if (problems.length === 0) response.json(health);
      else response.status(503).json({ ...health, status: 'degraded', ...failure('UNAVAILABLE', problems.join('; ')) });
    });
}

async function askMaster({ masterAddress }: Settings, master: MasterApi) {
  const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  try {
    const [{ instances }, { state }] = await Promise.all([
      master.call('ListInstances', {}, signal),
      master.call('GetState', { filter: { limit: 0 } }, signal),
    ]);
    return { connectedCount: instances.filter(({ connected }) => connected).length, problems: state.problems };
  } catch (error) {
    const problem = signal.aborted ? `the master at ${masterAddress} does not answer` : messageOf(error);
    return { connectedCount: 0, problems: [problem] };
  }
}
