// The health of each daemon, from the daemon itself, the master and PM2.
import { setTimeout as delay } from 'node:timers/promises';
import type { MasterApi } from '../coordinator/api.js';
import { checkHealth, type Health } from '../rpc/health-client.js';
import { brokerDaemon, gatewayDaemon, instanceDaemon, masterDaemon, type Role } from '../supervisor/layout.js';
import { type App, Pm2 } from '../supervisor/pm2.js';
import { type Settings, withoutCredentials } from '../supervisor/settings.js';

export interface DaemonHealth {
  name: string;
  role: Role;
  isHealthy: boolean;
  restarts: number;
  pid?: number;
  problem?: string;
}

const ANSWER_TIMEOUT_MS = 2000;

const PROBLEM_OF_HEALTH: Record<Health, string | undefined> = {
  serving: undefined,
  'not-serving': 'is not ready',
  unreachable: 'does not answer',
};

let attachedPm2: Promise<Pm2 | undefined> | undefined;

export async function readDaemons(settings: Settings, master: MasterApi): Promise<DaemonHealth[]> {
  const [apps, view, instanceHealths] = await Promise.all([
    listApps(),
    master.call('ListInstances', {}, AbortSignal.timeout(ANSWER_TIMEOUT_MS)).catch(() => undefined),
    Promise.all(settings.instances.map(({ address }) => checkHealth(address))),
  ]);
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
