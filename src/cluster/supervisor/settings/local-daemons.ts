// Which daemons this host runs, and what they are called.
import { join } from 'node:path';
import type { Settings } from './settings.js';

export type Role = 'broker' | 'gateway' | 'instance' | 'master';

export interface LocalDaemon {
  role: Role;
  instanceId?: number;
  appName: string;
  port: number;
  /** What a user changes to move the port. */
  portSetting: string;
}

/** The master is last, so that `pm2 restart all` is done with the instances before its cascades touch them. */
export function localDaemons(settings: Settings): LocalDaemon[] {
  const instances = settings.instances.flatMap(({ isLocal }, id) => (isLocal ? [instanceDaemon(settings, id)] : []));
  return [gatewayDaemon(settings), brokerDaemon(settings), ...instances, masterDaemon(settings)].filter(
    ({ role }) => role === 'instance' || settings.runs[role],
  );
}

export function masterDaemon({ name, port }: Settings): LocalDaemon {
  return { role: 'master', appName: `${name}-master`, port, portSetting: 'PENDULUM_PORT' };
}

export function gatewayDaemon({ name, httpPort }: Settings): LocalDaemon {
  return { role: 'gateway', appName: `${name}-gateway`, port: httpPort, portSetting: 'PENDULUM_HTTP_PORT' };
}

export function brokerDaemon({ name, mqttPort }: Settings): LocalDaemon {
  return { role: 'broker', appName: `${name}-broker`, port: mqttPort, portSetting: 'PENDULUM_MQTT_PORT' };
}

export function instanceDaemon({ name, instances }: Settings, instanceId: number): LocalDaemon {
  return {
    role: 'instance',
    instanceId,
    appName: `${name}-${instanceId}`,
    port: instances[instanceId].port,
    portSetting: 'PENDULUM_INSTANCE_PORT (or PENDULUM_INSTANCES)',
  };
}

/** Goes by name alone, so that it also knows the apps of a cluster that was started with other settings. */
export function roleOfApp({ name }: Settings, appName: string): string | undefined {
  const suffix = new RegExp(`^${name}-(gateway|master|broker|\\d+)$`).exec(appName)?.[1];
  return suffix && (/^\d/.test(suffix) ? 'instance' : suffix);
}

export function logsDirectory({ home }: Settings): string {
  return join(home, 'logs');
}
