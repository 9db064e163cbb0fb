import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import { Client, credentials } from '@grpc/grpc-js';
import type { Credentials } from '../../common/caller-identity.js';
import { LIMITS } from '../../../core/basics/limits.js';

/** For what a daemon or one of our clients receives. Public answers are paged to fit a stock client's 4 MiB. */
export const MAX_MESSAGE_BYTES = LIMITS.messageBytes;

/** A peer behind a cut link says no goodbye, and its quiet streams would stay open for ever. */
export const KEEPALIVE = { 'grpc.keepalive_time_ms': 30_000, 'grpc.keepalive_timeout_ms': 60_000 };

export function openChannel(address: string, { tls }: Credentials = {}): Client {
  const host = address.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  const channelCredentials = tls
    ? credentials.createSsl(tls.ca === undefined ? null : Buffer.from(tls.ca), null, null, {
        checkServerIdentity: (_name, certificate) => checkServerIdentity(host, certificate),
      })
    : credentials.createInsecure();
  return new Client(address, channelCredentials, {
    // grpc-js would send the address as the server's name, which TLS forbids. The check above is on the address.
    ...(tls && isIP(host) !== 0 && { 'grpc.ssl_target_name_override': 'pendulum.invalid' }),
    ...KEEPALIVE,
    'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
    // The default grows to 120 s, and a restarted daemon is back within one.
    'grpc.initial_reconnect_backoff_ms': 50,
    'grpc.max_reconnect_backoff_ms': 250,
    // Otherwise a new channel inherits the connection, or the backoff, of an older one to the same address.
    'grpc.use_local_subchannel_pool': 1,
    // Otherwise `http_proxy` captures even 127.0.0.1.
    'grpc.enable_http_proxy': 0,
  });
}
