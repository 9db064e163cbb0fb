// The environment variables, each checked by itself.
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { TOKEN_ALLOWED, TOKEN_PATTERN } from '../../common/caller-identity.js';
import { badInput } from '../../../core/basics/errors.js';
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
/** docs/reference/settings.md is made from these, with their comments. */
export const variables = z.object({
  /** The prefix of PM2 names, MQTT topics and client ids. A second cluster on a host needs its own, and its own ports. */
  PENDULUM_NAME: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,31}$/)
    .default('pendulum')
    .describe('a letter followed by at most 31 letters, digits, "_" and "-"'),
  /** The interface to listen on. Any but loopback needs a token. A daemon waits for it to come up. */
  PENDULUM_HOST: host.default('127.0.0.1').describe('a host name or an IP address, without a port'),
  /** The master's gRPC port. For any port, the `tcp://…` that Kubernetes sets for a Service counts as unset. */
  PENDULUM_PORT: port.default(50051).describe(PORT_ALLOWED),
  /** The gateway's port, for the dashboard and REST. */
  PENDULUM_HTTP_PORT: port.default(3000).describe(PORT_ALLOWED),
  /** The embedded broker's port, on the host of `PENDULUM_SERVER`. */
  PENDULUM_MQTT_PORT: port.default(1883).describe(PORT_ALLOWED),
  /** With a count of instances, the gRPC port of instance 0. The others follow it. */
  PENDULUM_INSTANCE_PORT: port.default(3001).describe(PORT_ALLOWED),
  /** The instances. Each one's id is its place in the list. */
  PENDULUM_INSTANCES: z
    .union([integerUpTo(MAX_INSTANCES), endpoints])
    .default(5)
    .describe(`a count from 1 to ${MAX_INSTANCES}, or a comma-separated list of at most that many host:port`),
  /** What `up` starts on this host; by default all. `instances` means those on loopback or `PENDULUM_HOST`. */
  PENDULUM_ROLES: roles
    .optional()
    .describe('a comma-separated list of master, gateway, broker, instances and instance-N'),
  /** Where the other daemons and the command find the master; by default on this host. */
  PENDULUM_SERVER: endpoint.optional().describe("the master's host:port"),
  /**
   * A broker in place of the embedded one, as `mqtt://user:password@host:1883`. The password may have any character.
   * It is percent-decoded if it is valid percent-encoding, so write `%25` for a `%` before two hex digits. In a `ws`
   * or `wss` URL, encode `/` and `?` too.
   */
  PENDULUM_MQTT_URL: brokerUrl.optional().describe(BROKER_URL_ALLOWED),
  /** The origins whose pages may call the gateway. */
  PENDULUM_ALLOWED_ORIGINS: origins
    .default([])
    .describe('a comma-separated list of origins such as https://lab.example:8443'),
  /** The most worker threads for heavy simulations; by default cores + 2, up to 16. */
  PENDULUM_WORKERS: integerUpTo(MAX_WORKERS).optional().describe(`a count from 1 to ${MAX_WORKERS}`),
  /** The most heap for each worker, whatever `NODE_OPTIONS` says; by default Node's own. */
  PENDULUM_WORKER_MEMORY_MB: integerUpTo(2 ** 20)
    .pipe(z.number().min(LEAST_WORKER_MEMORY_MB))
    .optional()
    .describe(`a whole number of MiB, from ${LEAST_WORKER_MEMORY_MB}`),
  /** Holds `store/`, `stops/`, `tokens/`, `logs/`, and the pid files in `run/`. */
  PENDULUM_HOME: z.string().default(join(homedir(), '.pendulum')).describe('a directory'),
  /** For daemons, the cluster token; for a client, any token. */
  PENDULUM_TOKEN: z.string().trim().regex(TOKEN_PATTERN).optional().describe(TOKEN_ALLOWED),
  /** A file with the token, unless `PENDULUM_TOKEN` is set. Prefer it for daemons, whose environment PM2 shows and saves. */
  PENDULUM_TOKEN_FILE: path.optional(),
  /** A PEM file with this host's certificate chain. It turns on TLS for gRPC, HTTP and the embedded broker. */
  PENDULUM_TLS_CERT: path.optional(),
  /** A PEM file with that certificate's key. */
  PENDULUM_TLS_KEY: path.optional(),
  /**
   * A PEM file with the authorities to trust, or `system` for the public ones, which is the default with a certificate.
   * It makes a client use TLS. An outside broker may also have a certificate from a public authority, or from one in
   * `NODE_EXTRA_CA_CERTS`, which needs no TLS elsewhere.
   */
  PENDULUM_TLS_CA: z.union([z.literal(SYSTEM_CA), path]).optional(),
  /** Allows listening beyond loopback with no token. */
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
