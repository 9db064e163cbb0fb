import { resolve } from 'node:path';
import { badInput } from '../../../core/basics/errors.js';
import { addressOf, isLoopback, MAX_PORT } from './addresses.js';
import { parseVariables, type Variables } from './variables.js';

export interface InstanceEndpoint {
  host: string;
  port: number;
  /** host:port, as the master dials it. */
  address: string;
  /** Whether this host runs it. */
  isLocal: boolean;
}

/** As given: the paths are absolute, and secrets.ts reads them. */
export interface SecuritySettings {
  token?: string;
  tokenFile?: string;
  tlsCert?: string;
  tlsKey?: string;
  tlsCa?: string;
  isInsecure: boolean;
}

export interface Settings {
  /** The prefix of PM2 names, MQTT topics and client ids. */
  name: string;
  /** The interface that the daemons listen on. */
  host: string;
  port: number;
  httpPort: number;
  mqttPort: number;
  mqttUrl: string;
  usesEmbeddedBroker: boolean;
  /** An absolute path. */
  home: string;
  /** Which of these daemons this host runs. */
  runs: { master: boolean; gateway: boolean; broker: boolean };
  /** By instance id. */
  instances: InstanceEndpoint[];
  masterAddress: string;
  gatewayUrl: string;
  /** The other sites whose pages may call the gateway. */
  allowedOrigins: string[];
  /** The most threads that the master has for heavy simulations, and the most that each thread's heap may take. */
  workers: { count?: number; memoryMb?: number };
  security: SecuritySettings;
}

const LOOPBACK_OF_WILDCARD: Partial<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const values = parseVariables(env);
  const dialHost = LOOPBACK_OF_WILDCARD[values.PENDULUM_HOST] ?? values.PENDULUM_HOST;
  const master = values.PENDULUM_SERVER ?? { host: dialHost, port: values.PENDULUM_PORT };
  const usesEmbeddedBroker = values.PENDULUM_MQTT_URL === undefined;
  const roles = values.PENDULUM_ROLES ?? ['master', 'gateway', 'instances', ...(usesEmbeddedBroker ? ['broker'] : [])];
  const runs = {
    master: roles.includes('master'),
    gateway: roles.includes('gateway'),
    broker: roles.includes('broker'),
  };
  const { PENDULUM_TLS_CERT: tlsCert, PENDULUM_TLS_CA: tlsCa } = values;
  const brokerAddress = addressOf(
    values.PENDULUM_ROLES && runs.broker ? dialHost : master.host,
    values.PENDULUM_MQTT_PORT,
  );
  const settings: Settings = {
    name: values.PENDULUM_NAME,
    host: values.PENDULUM_HOST,
    port: values.PENDULUM_PORT,
    httpPort: values.PENDULUM_HTTP_PORT,
    mqttPort: values.PENDULUM_MQTT_PORT,
    mqttUrl: values.PENDULUM_MQTT_URL ?? `${(tlsCert ?? tlsCa) ? 'mqtts' : 'mqtt'}://${brokerAddress}`,
    usesEmbeddedBroker,
    home: resolve(values.PENDULUM_HOME),
    runs,
    instances: listEndpoints(values, dialHost).map(({ host, port }, id) => ({
      host,
      port,
      address: addressOf(host, port),
      isLocal:
        roles.includes(`instance-${id}`) || (roles.includes('instances') && (host === dialHost || isLoopback(host))),
    })),
    masterAddress: addressOf(master.host, master.port),
    gatewayUrl: `${tlsCert ? 'https' : 'http'}://${addressOf(runs.gateway ? dialHost : master.host, values.PENDULUM_HTTP_PORT)}`,
    allowedOrigins: values.PENDULUM_ALLOWED_ORIGINS,
    workers: { count: values.PENDULUM_WORKERS, memoryMb: values.PENDULUM_WORKER_MEMORY_MB },
    security: {
      token: values.PENDULUM_TOKEN,
      tokenFile: values.PENDULUM_TOKEN_FILE,
      tlsCert,
      tlsKey: values.PENDULUM_TLS_KEY,
      tlsCa,
      isInsecure: values.PENDULUM_INSECURE,
    },
  };
  refuseEmptyRoles(values.PENDULUM_ROLES ?? [], settings);
  refuseSharedPorts(settings);
  return settings;
}

function refuseEmptyRoles(roles: string[], { instances }: Settings): void {
  const unknown = roles.find((role) => Number(/^instance-(\d+)$/.exec(role)?.[1]) >= instances.length);
  if (unknown) {
    const message = `PENDULUM_ROLES has ${unknown}, but PENDULUM_INSTANCES ends at instance-${instances.length - 1}`;
    throw badInput(message);
  }
  if (roles.includes('instances') && !instances.some(({ isLocal }) => isLocal)) {
    throw badInput(
      'PENDULUM_ROLES has instances, but none of PENDULUM_INSTANCES is on loopback or PENDULUM_HOST; name each as instance-N',
    );
  }
}

function listEndpoints(values: Variables, dialHost: string): { host: string; port: number }[] {
  const { PENDULUM_INSTANCES: instances, PENDULUM_INSTANCE_PORT: firstPort } = values;
  if (typeof instances !== 'number') return instances;
  const highestFirstPort = MAX_PORT - instances + 1;
  if (firstPort > highestFirstPort) {
    throw badInput(
      `PENDULUM_INSTANCE_PORT is "${firstPort}"; with ${instances} instances it must be at most ${highestFirstPort}`,
    );
  }
  return Array.from({ length: instances }, (_, id) => ({ host: dialHost, port: firstPort + id }));
}

function refuseSharedPorts(settings: Settings): void {
  const users = new Map<string, string>();
  const take = (place: string, user: string) => {
    const other = users.get(place);
    if (other) throw badInput(`${other} and ${user} share ${place}; each needs its own`);
    users.set(place, user);
  };
  if (settings.runs.master) take(`port ${settings.port}`, 'the master (PENDULUM_PORT)');
  if (settings.runs.gateway) take(`port ${settings.httpPort}`, 'the gateway (PENDULUM_HTTP_PORT)');
  if (settings.runs.broker) take(`port ${settings.mqttPort}`, 'the broker (PENDULUM_MQTT_PORT)');
  for (const [id, { isLocal, port, address }] of settings.instances.entries()) {
    take(isLocal ? `port ${port}` : address, `instance ${id} (PENDULUM_INSTANCE_PORT or PENDULUM_INSTANCES)`);
  }
}
