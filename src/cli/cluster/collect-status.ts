import http from 'node:http';
import https from 'node:https';
import { connectMaster } from '../../cluster/client/master-client.js';
import type { Credentials } from '../../cluster/common/caller-identity.js';
import { isDenial, messageOf } from '../../core/basics/errors.js';
import type { Hold } from '../../core/model/state-types.js';
import { checkHealth } from '../../cluster/rpc/client/health-client.js';
import { localDaemons, logsDirectory } from '../../cluster/supervisor/settings/local-daemons.js';
import { Pm2 } from '../../cluster/supervisor/pm2/pm2-client.js';
import { readCredentials } from '../../cluster/supervisor/settings/secrets.js';
import { addressOf, withoutCredentials } from '../../cluster/supervisor/settings/addresses.js';
import type { Settings } from '../../cluster/supervisor/settings/settings.js';

export interface DaemonStatus {
  name: string;
  role: string;
  address: string;
  /** As PM2 has it, or "absent" if PM2 does not know the app. */
  status: string;
  pid?: number;
  restarts?: number;
}

export interface SimulationSummary {
  phase?: string;
  time?: number;
  pendulumCount?: number;
  collisionCount?: number;
  /** Present if it cannot keep up with its time scale. */
  isBehind?: true;
}

export interface ClusterStatus {
  healthy: boolean;
  problems: string[];
  masterAddress: string;
  gatewayUrl: string;
  mqttUrl: string;
  logs: string;
  daemons: DaemonStatus[];
  /** The default simulation. Absent while the master does not answer. */
  simulation?: SimulationSummary;
  /** The emergency stops in force, of every name that the token may see. Absent while the master does not answer. */
  holds?: Hold[];
  /** Why the simulation may not be read. Health is then the master's own verdict, which needs no token. */
  denial?: string;
}

const CALL_TIMEOUT_MS = 5000;
const CONNECT_TIMEOUT_MS = 2000;

export async function readStatus(settings: Settings): Promise<ClusterStatus> {
  const credentials = readCredentials(settings);
  const [daemons, { problems, simulation, holds, denial }] = await Promise.all([
    readDaemons(settings),
    askMaster(settings, credentials),
  ]);
  // Its health includes the master's, so it would only repeat an earlier problem.
  if (problems.length === 0 && settings.runs.gateway) problems.push(...(await askGateway(settings, credentials)));
  return {
    healthy: problems.length === 0,
    problems,
    masterAddress: settings.masterAddress,
    gatewayUrl: settings.gatewayUrl,
    mqttUrl: withoutCredentials(settings.mqttUrl),
    logs: logsDirectory(settings),
    daemons,
    simulation,
    holds,
    denial,
  };
}

async function readDaemons(settings: Settings): Promise<DaemonStatus[]> {
  const apps = (await Pm2.useIfRunning((pm2) => pm2.list())) ?? [];
  return localDaemons(settings).map(({ appName, role, port }) => {
    const { status = 'absent', pid, restarts } = apps.find(({ name }) => name === appName) ?? {};
    return { name: appName, role, address: addressOf(settings.host, port), status, pid, restarts };
  });
}

async function askMaster(
  settings: Settings,
  credentials: Credentials,
): Promise<Pick<ClusterStatus, 'problems' | 'simulation' | 'holds' | 'denial'>> {
  const { masterAddress, mqttUrl } = settings;
  const master = connectMaster(masterAddress, { ...credentials, connectTimeoutMs: CONNECT_TIMEOUT_MS });
  const signal = AbortSignal.timeout(CALL_TIMEOUT_MS);
  let holds: Hold[] | undefined;
  try {
    ({ holds } = await master.call('ListSimulations', {}, signal));
    const { instances, brokerConnected } = await master.call('ListInstances', {}, signal);
    const { state } = await master.call('GetState', { filter: { limit: 0 } }, signal);
    const problems = instances
      .filter(({ connected }) => !connected)
      .map(
        ({ id, address, problem }) => `instance ${id} at ${address} is not connected: ${problem ?? 'no answer yet'}`,
      );
    if (!brokerConnected) problems.push(`the master is not connected to the broker at ${withoutCredentials(mqttUrl)}`);
    const unready = problems.length === 0 ? await unreadyDaemons(settings, credentials) : [];
    // What else ails the master, such as a full disk, it says in the state.
    if (unready.length > 0) problems.push(...unready, ...state.problems);
    const { phase, time, pendulumCount, collisionCount, isBehind } = state;
    return {
      problems,
      holds,
      simulation: { phase, time, pendulumCount, collisionCount, ...(isBehind && { isBehind }) },
    };
  } catch (error) {
    if (isDenial(error))
      return {
        problems: await unreadyDaemons({ ...settings, instances: [] }, credentials),
        holds,
        denial: error.message,
      };
    const isSilent = signal.aborted || messageOf(error).endsWith('`pendulum up`');
    return { holds, problems: [isSilent ? `the master at ${masterAddress} does not answer` : messageOf(error)] };
  } finally {
    master.close();
  }
}

function askGateway({ gatewayUrl }: Settings, { tls }: Credentials): Promise<string[]> {
  const { get } = gatewayUrl.startsWith('https:') ? https : http;
  return new Promise((resolve) => {
    get(`${gatewayUrl}/health`, { ...tls, agent: false, signal: AbortSignal.timeout(CALL_TIMEOUT_MS) }, (response) => {
      resolve(response.resume().statusCode === 200 ? [] : [`the gateway at ${gatewayUrl} is not serving`]);
    }).on('error', ({ message }) => resolve([`the gateway at ${gatewayUrl} does not answer (${message})`]));
  });
}

/** The master cannot see an instance that is frozen while idle, or that has yet to reach the broker. */
async function unreadyDaemons({ masterAddress, instances }: Settings, credentials: Credentials): Promise<string[]> {
  const daemons = [
    { label: 'the master', address: masterAddress },
    ...instances.map(({ address }, id) => ({ label: `instance ${id}`, address })),
  ];
  const healths = await Promise.all(daemons.map(({ address }) => checkHealth(address, credentials)));
  return daemons.flatMap(({ label, address }, index) =>
    healths[index] === 'serving' ? [] : [`${label} at ${address} is ${healths[index].replace('-', ' ')}`],
  );
}
