import type { Credentials } from '../model/access.js';
import type { Settings } from './settings.js';

/** The token goes to the embedded broker, and to one whose URL asks for it by naming a user and no password. */
export function brokerLogin({ name, mqttUrl, usesEmbeddedBroker }: Settings, { token, tls }: Credentials) {
  const { username, password } = new URL(mqttUrl);
  const wantsToken = token !== undefined && (usesEmbeddedBroker || (username !== '' && password === ''));
  return { ca: tls?.ca, ...(wantsToken && { username: name, password: token }) };
}

/** Whether a broker that is found on the embedded one's port may stand in for it. It must not be handed a token. */
export function mayUseAnyBroker({ security: { token, tokenFile, tlsCert } }: Settings): boolean {
  return (token ?? tokenFile ?? tlsCert) === undefined;
}
