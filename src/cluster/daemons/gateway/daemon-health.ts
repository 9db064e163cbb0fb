// The health of each daemon, from the daemon itself, the master and PM2.
import { setTimeout as delay } from 'node:timers/promises';
import type { MasterApi, ResponseOf } from '../../coordinator/api-types.js';
import type { Credentials } from '../../common/caller-identity.js';
import { isDenial } from '../../../core/basics/errors.js';
import { checkHealth, type Health } from '../../rpc/client/health-client.js';
import {
  brokerDaemon,
  gatewayDaemon,
  instanceDaemon,
  masterDaemon,
  type Role,
} from '../../supervisor/settings/local-daemons.js';
import { type App, Pm2 } from '../../supervisor/pm2/pm2-client.js';
import { withoutCredentials } from '../../supervisor/settings/addresses.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { callersGrant } from './caller-tokens.js';
import { sharedLook } from './shared-poll.js';

export interface DaemonHealth {
  name: string;
  role: Role;
  isHealthy: boolean;
  restarts: number;
  pid?: number;
  problem?: string;
}

const ANSWER_TIMEOUT_MS = 2000;
const FRESH_MS = 400;

const PROBLEM_OF_HEALTH: Record<Health, string | undefined> = {
  serving: undefined,
  'not-serving': 'is not ready',
  unreachable: 'does not answer',
};

let attachedPm2: Promise<Pm2 | undefined> | undefined;

export function daemonReader(settings: Settings, master: MasterApi, { tls }: Credentials) {
  const checkInstances = () => Promise.all(settings.instances.map(({ address }) => checkHealth(address, { tls })));
  const look = sharedLook(() => Promise.all([listApps(), checkInstances()]), FRESH_MS);
  return async (): Promise<DaemonHealth[]> => {
    // The master's view is not shared, since it is asked for with the caller's token.
    const [[apps, instanceHealths], view] = await Promise.all([look(), askMaster(master)]);
    return describeDaemons(settings, apps, instanceHealths, view);
  };
}

async function askMaster(master: MasterApi): Promise<ResponseOf<'ListInstances'> | undefined> {
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  try {
    const { simulation } = callersGrant() ?? (await master.call('GetAccess', {}, signal));
    return await master.call('ListInstances', { simulation }, signal);
  } catch (error) {
    if (isDenial(error)) throw error;
    return undefined;
  }
}

function describeDaemons(
  settings: Settings,
  apps: App[],
  instanceHealths: Health[],
  view: ResponseOf<'ListInstances'> | undefined,
): DaemonHealth[] {
  const appOf = (appName: string) => apps.find(({ name }) => name === appName);
  const describe = (
    { appName, role }: { appName: string; role: Role },
    problem: string | undefined,
    withoutPm2: { pid?: number; restarts?: number } = {},
  ): DaemonHealth => {
    const { pid, restarts = 0 } = appOf(appName) ?? withoutPm2;
    return { name: appName, role, isHealthy: problem === undefined, restarts, pid, problem };
  };

  const instances = instanceHealths.map((health, id) => {
    const seen = view?.instances.at(id);
    const linkProblem = seen && !seen.connected ? (seen.problem ?? 'is not connected to the master') : undefined;
    return describe(instanceDaemon(settings, id), PROBLEM_OF_HEALTH[health] ?? linkProblem, seen);
  });
  const broker = brokerDaemon(settings);
  // Without the master's word, an instance that is serving shows that the broker is there.
  const isBrokerUp =
    view?.brokerConnected ?? (instanceHealths.includes('serving') || appOf(broker.appName)?.status === 'online');
  return [
    describe(masterDaemon(settings), view ? undefined : PROBLEM_OF_HEALTH.unreachable),
    ...instances,
    describe(broker, isBrokerUp ? undefined : `is not reached at ${withoutCredentials(settings.mqttUrl)}`),
    describe(gatewayDaemon(settings), undefined, { pid: process.pid }),
  ];
}

async function listApps(): Promise<App[]> {
  const listed = (attachedPm2 ??= Pm2.attach()).then((pm2) => pm2?.list()).catch(() => undefined);
  return (await Promise.race([listed, delay(ANSWER_TIMEOUT_MS, undefined, { ref: false })])) ?? [];
}
