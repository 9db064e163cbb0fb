import { Router } from 'express';
import type { MasterApi } from '../../coordinator/api-types.js';
import type { Credentials } from '../../common/caller-identity.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { daemonReader } from './daemon-health.js';
import { jsonRoute } from './request-helpers.js';
import { metricsRoute } from './metrics-route.js';

export function clusterRoutes(settings: Settings, master: MasterApi, credentials: Credentials): Router {
  const readDaemons = daemonReader(settings, master, credentials);
  const listDaemons = jsonRoute(async () => ({ daemons: await readDaemons() }));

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

  return Router().get('/daemons', listDaemons).get('/instances', listInstances).get('/metrics', metricsRoute(master));
}
