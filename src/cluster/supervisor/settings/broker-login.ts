import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import type { Credentials } from '../../common/caller-identity.js';
import type { Settings } from './settings.js';

/** The token goes to the embedded broker, and to one whose URL asks for it by naming a user and no password. */
export function brokerLogin(settings: Settings, { token, tls }: Credentials) {
  const { name, mqttUrl, usesEmbeddedBroker } = settings;
  const { username, password } = new URL(mqttUrl);
  const wantsToken = token !== undefined && (usesEmbeddedBroker || (username !== '' && password === ''));
  return { ca: authoritiesFor(settings, tls?.ca), ...(wantsToken && { username: name, password: token }) };
}

/** The embedded broker is held to the cluster's authority. An outside one may also have any that Node trusts. */
function authoritiesFor({ usesEmbeddedBroker }: Settings, clusterCa: string | undefined): string[] | undefined {
  if (clusterCa === undefined) return undefined;
  // Node's `ca` option replaces its own authorities, so they have to be named again.
  return usesEmbeddedBroker ? [clusterCa] : [clusterCa, ...rootCertificates, ...extraAuthorities()];
}

function extraAuthorities(): string[] {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return path ? [readFileSync(path, 'utf8')] : [];
  } catch {
    // Node has warned of this file as it started, and goes on without it too.
    return [];
  }
}

/** Whether a broker that is found on the embedded one's port may stand in for it. It must not be handed a token. */
export function mayUseAnyBroker({ security: { token, tokenFile, tlsCert } }: Settings): boolean {
  return (token ?? tokenFile ?? tlsCert) === undefined;
}
