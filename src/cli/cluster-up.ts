import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import { messageOf, PendulumError } from '../model/errors.js';
import { launchCluster } from '../supervisor/launch.js';
import { pollUntil } from '../supervisor/poll.js';
import { type Settings, withoutCredentials } from '../supervisor/settings.js';
import { type ClusterStatus, readStatus } from './cluster-status.js';

const HEALTH_TIMEOUT_MS = 60_000;
const BROKER_TIMEOUT_MS = 5000;

/** Resolves once the cluster is healthy. On failure, the daemons that did start are left up. */
export async function bringUp(settings: Settings): Promise<ClusterStatus> {
  await launchCluster(settings);
  let status = await readStatus(settings);
  let outsideBroker: Promise<void> | undefined;
  await pollUntil(async () => {
    status = await readStatus(settings);
    const { healthy, daemons } = status;
    if (healthy) return true;
    refuseFailedDaemon(status);
    const hasOwnBroker = daemons.some((daemon) => daemon.role === 'broker' && daemon.status === 'online');
    if (!hasOwnBroker) await (outsideBroker ??= checkOutsideBroker(settings));
    return false;
  }, HEALTH_TIMEOUT_MS);
  if (status.healthy) return status;
  throw new PendulumError(
    'DEADLINE_EXCEEDED',
    `the cluster is not healthy after ${HEALTH_TIMEOUT_MS / 1000} s: ${status.problems.join('; ')}. See ${status.logs}`,
  );
}

function refuseFailedDaemon({ daemons, logs }: ClusterStatus): void {
  const failed = daemons.find(({ role, status }) => {
    const hasSteppedAside = role === 'broker' && status === 'stopped';
    return !hasSteppedAside && !['online', 'launching'].includes(status);
  });
  if (failed) {
    throw new PendulumError('UNAVAILABLE', `${failed.name} did not start; see ${join(logs, failed.name)}.*log`);
  }
}

async function checkOutsideBroker({ mqttUrl, mqttPort, usesEmbeddedBroker }: Settings): Promise<void> {
  try {
    const client = await connectAsync(mqttUrl, { reconnectPeriod: 0, connectTimeout: BROKER_TIMEOUT_MS }, false);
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
