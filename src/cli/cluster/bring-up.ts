import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import { messageOf, PendulumError } from '../../core/basics/errors.js';
import { brokerLogin, mayUseAnyBroker } from '../../cluster/supervisor/settings/broker-login.js';
import { launchCluster } from '../../cluster/supervisor/pm2/launch.js';
import { localDaemons } from '../../cluster/supervisor/settings/local-daemons.js';
import { readPidFile } from '../../cluster/supervisor/process/pid-file.js';
import { pollUntil } from '../../cluster/supervisor/poll-until.js';
import { readCredentials } from '../../cluster/supervisor/settings/secrets.js';
import { withoutCredentials } from '../../cluster/supervisor/settings/addresses.js';
import type { Settings } from '../../cluster/supervisor/settings/settings.js';
import { type ClusterStatus, readStatus } from './collect-status.js';

const HEALTH_TIMEOUT_MS = 60_000;
const BROKER_TIMEOUT_MS = 5000;
/** For this host's daemons to find those of other hosts that are up. */
const JOIN_TIMEOUT_MS = 3000;

/**
 * Resolves once the cluster is healthy or, where it spans hosts, once this host's part listens: hosts start in any
 * order. On failure, the daemons that did start are left up.
 */
export async function bringUp(settings: Settings): Promise<ClusterStatus> {
  await launchCluster(settings);
  let status = await readStatus(settings);
  const spansHosts =
    !settings.runs.master ||
    settings.instances.some(({ isLocal }) => !isLocal) ||
    (settings.usesEmbeddedBroker && !settings.runs.broker);
  let joinDeadlineMs = Infinity;
  let outsideBroker: Promise<void> | undefined;
  const isDone = await pollUntil(async () => {
    status = await readStatus(settings);
    const { healthy, daemons } = status;
    if (healthy && (!spansHosts || areListening(settings, status))) return true;
    refuseFailedDaemon(settings, status);
    if (spansHosts) {
      if (areListening(settings, status))
        joinDeadlineMs = Math.min(joinDeadlineMs, performance.now() + JOIN_TIMEOUT_MS);
      return performance.now() > joinDeadlineMs;
    }
    const hasOwnBroker = daemons.some((daemon) => daemon.role === 'broker' && daemon.status === 'online');
    if (!hasOwnBroker) await (outsideBroker ??= checkOutsideBroker(settings));
    return false;
  }, HEALTH_TIMEOUT_MS);
  if (isDone) return status;
  throw new PendulumError(
    'DEADLINE_EXCEEDED',
    `the cluster is not healthy after ${HEALTH_TIMEOUT_MS / 1000} s: ${status.problems.join('; ')}. See ${status.logs}`,
  );
}

/** A daemon writes its pid file once it listens. */
function areListening(settings: Settings, { daemons }: ClusterStatus): boolean {
  return localDaemons(settings).every(({ port }, index) => {
    const { status, pid } = daemons[index];
    return status === 'stopped' || (pid !== undefined && readPidFile(settings, port)?.pid === pid);
  });
}

function refuseFailedDaemon(settings: Settings, { daemons, logs, problems }: ClusterStatus): void {
  // Waiting mends no certificate.
  const tlsProblem = problems.find((problem) => problem.includes('certificate'));
  if (tlsProblem) throw new PendulumError('UNAVAILABLE', tlsProblem);
  const failed = daemons.find(({ role, status }) => {
    const hasSteppedAside = role === 'broker' && status === 'stopped' && mayUseAnyBroker(settings);
    return !hasSteppedAside && !['online', 'launching'].includes(status);
  });
  if (failed) {
    throw new PendulumError('UNAVAILABLE', `${failed.name} did not start; see ${join(logs, failed.name)}.*log`);
  }
}

async function checkOutsideBroker(settings: Settings): Promise<void> {
  const { mqttUrl, mqttPort, usesEmbeddedBroker } = settings;
  const login = brokerLogin(settings, readCredentials(settings));
  try {
    const client = await connectAsync(
      mqttUrl,
      { ...login, reconnectPeriod: 0, connectTimeout: BROKER_TIMEOUT_MS },
      false,
    );
    await client.endAsync();
  } catch (error) {
    throw new PendulumError(
      'UNAVAILABLE',
      usesEmbeddedBroker
        ? `port ${mqttPort} is taken by a program that does not accept an MQTT client (${messageOf(error)}); ` +
            'run `pendulum down`, then move the broker with PENDULUM_MQTT_PORT or name another in PENDULUM_MQTT_URL'
        : `no broker accepts a client at ${withoutCredentials(mqttUrl)} (${messageOf(error)}); ` +
            'start it, or run `pendulum down` and change PENDULUM_MQTT_URL',
    );
  }
}
