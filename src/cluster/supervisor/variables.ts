// The environment variables, each checked by itself.
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { TOKEN_ALLOWED, TOKEN_PATTERN } from '../common/access.js';
import { badInput } from '../../core/basics/errors.js';
import { MAX_PORT, withoutCredentials } from './addresses.js';
import { BROKER_URL_ALLOWED, brokerUrl } from './broker-url.js';

const MAX_INSTANCES = 64;
const MAX_WORKERS = 64;
const LEAST_WORKER_MEMORY_MB = 64;
/** Stands for the public authorities, in place of a file. */
export const SYSTEM_CA = 'system';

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
const roles = z
  .string()
  .transform((text) => text.split(',').map((role) => role.trim()))
  .pipe(z.array(z.string().regex(/^(master|gateway|broker|instances|instance-(0|[1-9]\d*))$/)));
const path = z.string().transform((text) => resolve(text));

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
  PENDULUM_ROLES: roles
    .optional()
    .describe('a comma-separated list of master, gateway, broker, instances and instance-N'),
  PENDULUM_SERVER: endpoint.optional().describe("the master's host:port"),
  PENDULUM_MQTT_URL: brokerUrl.optional().describe(BROKER_URL_ALLOWED),
  PENDULUM_ALLOWED_ORIGINS: origins
    .default([])
    .describe('a comma-separated list of origins such as https://lab.example:8443'),
  PENDULUM_WORKERS: integerUpTo(MAX_WORKERS).optional().describe(`a count from 1 to ${MAX_WORKERS}`),
  PENDULUM_WORKER_MEMORY_MB: integerUpTo(2 ** 20)
    .pipe(z.number().min(LEAST_WORKER_MEMORY_MB))
    .optional()
    .describe(`a whole number of MiB, from ${LEAST_WORKER_MEMORY_MB}`),
  PENDULUM_HOME: z.string().default(join(homedir(), '.pendulum')).describe('a directory'),
  PENDULUM_TOKEN: z.string().trim().regex(TOKEN_PATTERN).optional().describe(TOKEN_ALLOWED),
  PENDULUM_TOKEN_FILE: path.optional(),
  PENDULUM_TLS_CERT: path.optional(),
  PENDULUM_TLS_KEY: path.optional(),
  PENDULUM_TLS_CA: z.union([z.literal(SYSTEM_CA), path]).optional(),
  PENDULUM_INSECURE: z.stringbool().default(false).describe('true or false'),
});
export type Variables = z.infer<typeof variables>;

/** Kubernetes sets NAME_PORT to the address of each Service NAME, and some of those names are our settings'. */
export function serviceLinksIn(env: NodeJS.ProcessEnv): string[] {
  const isLink = (name: string) => /^(tcp|udp|sctp):\/\/([\d.]+|\[[\da-f:.]+\]):\d+$/.test(env[name] ?? '');
  return Object.keys(variables.shape).filter((name) => name.endsWith('_PORT') && isLink(name));
}

export function parseVariables(env: NodeJS.ProcessEnv): Variables {
  const links = serviceLinksIn(env);
  // An empty variable counts as unset, as it does for most programs.
  const given = Object.entries(env).filter(([name, value]) => value !== '' && !links.includes(name));
  const result = variables.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const problems = Object.entries(variables.shape)
    .filter(([name]) => result.error.issues.some((issue) => issue.path[0] === name))
    .map(([name, { description = '' }]) => {
      const value = name === 'PENDULUM_TOKEN' ? 'not valid' : `"${withoutCredentials(env[name] ?? '')}"`;
      return `${name} is ${value}; it must be ${description}`;
    });
  throw badInput(problems.join('\n'));
}
