import { isIP, isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { PendulumError } from '../model/errors.js';

export interface InstanceEndpoint {
  host: string;
  port: number;
  /** host:port, as the master dials it. */
  address: string;
  /** Whether this host runs it. */
  isLocal: boolean;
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
  /** By instance id. */
  instances: InstanceEndpoint[];
  masterAddress: string;
  gatewayUrl: string;
  /** The other sites whose pages may call the gateway. */
  allowedOrigins: string[];
}

const MAX_PORT = 65_535;
const MAX_INSTANCES = 64;
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;
const LOOPBACK_OF_WILDCARD: Partial<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

const integerUpTo = (max: number) => z.string().regex(/^\d+$/).transform(Number).pipe(z.number().min(1).max(max));
const port = integerUpTo(MAX_PORT);
const host = z.union([z.hostname(), z.string().refine((text) => isIP(text) !== 0)]);
const endpoint = z
  .string()
  .transform((text) => ({ .../^\[?(?<host>.+?)\]?:(?<port>\d+)$/.exec(text.trim())?.groups }))
  .pipe(z.object({ host, port }));
const endpoints = z
  .string()
  .transform((text) => text.split(','))
  .pipe(z.array(endpoint).max(MAX_INSTANCES));
const origin = z
  .url({ protocol: /^https?$/ })
  .transform((text) => new URL(text))
  .refine((url) => url.href === `${url.origin}/` && !url.host.includes('*'))
  .transform((url) => url.origin);
const origins = z
  .string()
  .transform((text) => text.split(','))
  .pipe(z.array(origin));

const PORT_ALLOWED = `a port from 1 to ${MAX_PORT}`;
const variables = z.object({
  PENDULUM_NAME: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,31}$/)
    .default('pendulum')
    .describe('a letter followed by at most 31 letters, digits, "_" and "-"'),
  PENDULUM_HOST: host.default('127.0.0.1').describe('a host name or an IP address, without a port'),
  PENDULUM_PORT: port.default(50051).describe(PORT_ALLOWED),
  PENDULUM_HTTP_PORT: port.default(3000).describe(PORT_ALLOWED),
  PENDULUM_MQTT_PORT: port.default(1883).describe(PORT_ALLOWED),
  PENDULUM_INSTANCE_PORT: port.default(3001).describe(PORT_ALLOWED),
  PENDULUM_INSTANCES: z
    .union([integerUpTo(MAX_INSTANCES), endpoints])
    .default(5)
    .describe(`a count from 1 to ${MAX_INSTANCES}, or a comma-separated list of at most that many host:port`),
  PENDULUM_MQTT_URL: z
    .url({ protocol: /^(mqtts?|wss?)$/, hostname: /./ })
    .optional()
    .describe('a URL such as mqtt://127.0.0.1:1883 (mqtt, mqtts, ws or wss)'),
  PENDULUM_ALLOWED_ORIGINS: origins
    .default([])
    .describe('a comma-separated list of origins such as https://lab.example:8443'),
  PENDULUM_HOME: z.string().default(join(homedir(), '.pendulum')).describe('a directory'),
});
type Variables = z.infer<typeof variables>;

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const values = parseVariables(env);
  const dialHost = LOOPBACK_OF_WILDCARD[values.PENDULUM_HOST] ?? values.PENDULUM_HOST;
  const settings: Settings = {
    name: values.PENDULUM_NAME,
    host: values.PENDULUM_HOST,
    port: values.PENDULUM_PORT,
    httpPort: values.PENDULUM_HTTP_PORT,
    mqttPort: values.PENDULUM_MQTT_PORT,
    mqttUrl: values.PENDULUM_MQTT_URL ?? `mqtt://${addressOf(dialHost, values.PENDULUM_MQTT_PORT)}`,
    usesEmbeddedBroker: values.PENDULUM_MQTT_URL === undefined,
    home: resolve(values.PENDULUM_HOME),
    instances: listEndpoints(values, dialHost).map(({ host, port }) => ({
      host,
      port,
      address: addressOf(host, port),
      isLocal: host === dialHost || isLoopback(host),
    })),
    masterAddress: addressOf(dialHost, values.PENDULUM_PORT),
    gatewayUrl: `http://${addressOf(dialHost, values.PENDULUM_HTTP_PORT)}`,
    allowedOrigins: values.PENDULUM_ALLOWED_ORIGINS,
  };
  refuseSharedPorts(settings);
  return settings;
}

export function addressOf(host: string, port: number): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** A URL that is safe to print. */
export function withoutCredentials(url: string): string {
  return url.replace(/^(\w+:\/\/)?.*@/, '$1');
}

function parseVariables(env: NodeJS.ProcessEnv): Variables {
  // An empty variable counts as unset, as it does for most programs.
  const result = variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value !== '')));
  if (result.success) return result.data;
  const problems = Object.entries(variables.shape)
    .filter(([name]) => result.error.issues.some((issue) => issue.path[0] === name))
    .map(
      ([name, { description = '' }]) =>
        `${name} is "${withoutCredentials(env[name] ?? '')}"; it must be ${description}`,
    );
  throw new PendulumError('INVALID_ARGUMENT', problems.join('\n'));
}

function listEndpoints(values: Variables, dialHost: string): { host: string; port: number }[] {
  const { PENDULUM_INSTANCES: instances, PENDULUM_INSTANCE_PORT: firstPort } = values;
  if (typeof instances !== 'number') return instances;
  const highestFirstPort = MAX_PORT - instances + 1;
  if (firstPort > highestFirstPort) {
    throw new PendulumError(
      'INVALID_ARGUMENT',
      `PENDULUM_INSTANCE_PORT is "${firstPort}"; with ${instances} instances it must be at most ${highestFirstPort}`,
    );
  }
  return Array.from({ length: instances }, (_, id) => ({ host: dialHost, port: firstPort + id }));
}

function refuseSharedPorts(settings: Settings): void {
  const users = new Map<string, string>();
  const take = (place: string, user: string) => {
    const other = users.get(place);
    if (other) throw new PendulumError('INVALID_ARGUMENT', `${other} and ${user} share ${place}; each needs its own`);
    users.set(place, user);
  };
  take(`port ${settings.port}`, 'the master (PENDULUM_PORT)');
  take(`port ${settings.httpPort}`, 'the gateway (PENDULUM_HTTP_PORT)');
  if (settings.usesEmbeddedBroker) take(`port ${settings.mqttPort}`, 'the broker (PENDULUM_MQTT_PORT)');
  for (const [id, { isLocal, port, address }] of settings.instances.entries()) {
    take(isLocal ? `port ${port}` : address, `instance ${id} (PENDULUM_INSTANCE_PORT or PENDULUM_INSTANCES)`);
  }
}
