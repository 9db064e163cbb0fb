// It needs no token, so that a probe can call it.
import type { RequestHandler } from 'express';
import type { MasterApi } from '../../coordinator/api-types.js';
import type { Credentials } from '../../common/caller-identity.js';
import { isDenial, messageOf } from '../../../core/basics/errors.js';
import { checkHealth } from '../../rpc/client/health-client.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { failure } from './http-errors.js';
import { sharedLook } from './shared-poll.js';

const HEALTH_TIMEOUT_MS = 2000;
const PARTS_FRESH_MS = 400;

export function healthRoute(settings: Settings, master: MasterApi, { tls }: Credentials): RequestHandler {
  const lookAtParts = sharedLook(() => askHealthService(settings, { tls }), PARTS_FRESH_MS);
  return async (_request, response) => {
    const { connectedCount, problems } = (await askMaster(settings, master)) ?? (await lookAtParts());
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
  };
}

/** Undefined if the caller may not know the details. */
async function askMaster({ masterAddress }: Settings, master: MasterApi) {
  const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  try {
    const [{ instances }, { state }] = await Promise.all([
      master.call('ListInstances', {}, signal),
      master.call('GetState', { filter: { limit: 0 } }, signal),
    ]);
    return { connectedCount: instances.filter(({ connected }) => connected).length, problems: state.problems };
  } catch (error) {
    if (isDenial(error)) return undefined;
    const problem = signal.aborted ? `the master at ${masterAddress} does not answer` : messageOf(error);
    return { connectedCount: 0, problems: [problem] };
  }
}

async function askHealthService({ masterAddress, instances }: Settings, credentials: Credentials) {
  if ((await checkHealth(masterAddress, credentials)) === 'serving')
    return { connectedCount: instances.length, problems: [] };
  const parts = ['broker', ...instances.map((_, id) => `instance-${id}`)];
  const healths = await Promise.all(parts.map((part) => checkHealth(masterAddress, credentials, part)));
  return {
    connectedCount: healths.slice(1).filter((health) => health === 'serving').length,
    problems: parts.flatMap((part, index) => (healths[index] === 'serving' ? [] : [`${part} is not connected`])),
  };
}
