// Reads the token and the TLS files that the settings name. No message here may quote what they hold.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { type Credentials, type Identity, TOKEN_ALLOWED, TOKEN_PATTERN } from '../../common/caller-identity.js';
import { badInput, messageOf } from '../../../core/basics/errors.js';
import { isLoopback } from './addresses.js';
import type { Role } from './local-daemons.js';
import type { SecuritySettings, Settings } from './settings.js';
import { SYSTEM_CA } from './variables.js';

export interface Secrets extends Credentials {
  /** Present to listen with TLS. */
  identity?: Identity;
}

/** What a client needs. It leaves the key alone, which only the daemons' user may be able to read. */
export function readCredentials({ security }: Settings): Credentials {
  const { tlsCert, tlsCa } = security;
  const ca = tlsCa === undefined || tlsCa === SYSTEM_CA ? undefined : readCertificate('PENDULUM_TLS_CA', tlsCa);
  return { token: readToken(security), tls: (tlsCa ?? tlsCert) ? { ca } : undefined };
}

/** What daemons of these roles need. Refuses settings under which they must not listen. */
export function readServerSecrets(settings: Settings, roles: Role[]): Secrets {
  const { host, security } = settings;
  const secrets = { ...readCredentials(settings), identity: readIdentity(security) };
  if (!isLoopback(host) && secrets.token === undefined && !security.isInsecure) {
    throw badInput(
      `PENDULUM_HOST is "${host}", which other machines can reach; set PENDULUM_TOKEN or PENDULUM_TOKEN_FILE, ` +
        'or let everyone in with PENDULUM_INSECURE=true',
    );
  }
  // The gateway may sit behind a proxy that ends TLS. The others are called by peers with these same settings.
  const plainRole = secrets.tls && !secrets.identity && roles.find((role) => role !== 'gateway');
  if (plainRole)
    throw badInput(`PENDULUM_TLS_CA is set, so the ${plainRole} needs PENDULUM_TLS_CERT and PENDULUM_TLS_KEY`);
  return secrets;
}

function readToken({ token, tokenFile }: SecuritySettings): string | undefined {
  // The variable wins, so that one command can be given another token than the host's.
  if (token !== undefined || tokenFile === undefined) return token;
  const text = readText('PENDULUM_TOKEN_FILE', tokenFile).trim();
  if (TOKEN_PATTERN.test(text)) return text;
  throw badInput(`PENDULUM_TOKEN_FILE is "${tokenFile}"; it must hold only a token: ${TOKEN_ALLOWED}`);
}

function readIdentity({ tlsCert, tlsKey }: SecuritySettings): Identity | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined)
    throw badInput('PENDULUM_TLS_CERT and PENDULUM_TLS_KEY must be set together');
  const identity = { cert: readCertificate('PENDULUM_TLS_CERT', tlsCert), key: readText('PENDULUM_TLS_KEY', tlsKey) };
  try {
    createSecureContext(identity);
  } catch (error) {
    throw badInput(
      `PENDULUM_TLS_KEY is "${tlsKey}"; it must be the key of PENDULUM_TLS_CERT, as PEM with no passphrase (${messageOf(error)})`,
    );
  }
  return identity;
}

function readCertificate(variable: string, path: string): string {
  const text = readText(variable, path);
  try {
    new X509Certificate(text);
  } catch {
    throw badInput(`${variable} is "${path}"; it must hold a certificate, as PEM`);
  }
  return text;
}

function readText(variable: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    // Without the path, in case the secret itself was put in the variable.
    const { code = 'unreadable' } = error as NodeJS.ErrnoException;
    throw badInput(`${variable} must be the path of a file that can be read (${code})`);
  }
}
