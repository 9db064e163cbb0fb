import { service as health } from 'grpc-health-check';
import type { Credentials } from '../../common/caller-identity.js';
import { openChannel } from './channel.js';

export type Health = 'serving' | 'not-serving' | 'unreachable';

/** Reached only by a peer that is frozen or speaks no gRPC: a closed port answers at once. */
const TIMEOUT_MS = 2000;

/** `service` is empty for the daemon as a whole. No token is sent. */
export function checkHealth(address: string, { tls }: Credentials = {}, service = ''): Promise<Health> {
  const { path, requestSerialize, responseDeserialize } = health.Check;
  const client = openChannel(address, { tls });
  return new Promise((resolve) => {
    client.makeUnaryRequest<object, { status?: string }>(
      path,
      requestSerialize,
      responseDeserialize,
      { service },
      { deadline: Date.now() + TIMEOUT_MS },
      (error, response) => {
        client.close();
        if (error) resolve('unreachable');
        else resolve(response?.status === 'SERVING' ? 'serving' : 'not-serving');
      },
    );
  });
}
