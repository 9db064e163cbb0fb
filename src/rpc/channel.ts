import { Client, credentials } from '@grpc/grpc-js';

/** For what a daemon or one of our clients receives. Public answers are paged to fit a stock client's 4 MiB. */
export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export function openChannel(address: string): Client {
  return new Client(address, credentials.createInsecure(), {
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
