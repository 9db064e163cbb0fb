// Tokens as gRPC and HTTP carry them: "authorization: Bearer TOKEN". No message here may quote one.
import { createHash, timingSafeEqual } from 'node:crypto';
import { Metadata, type MetadataOptions } from '@grpc/grpc-js';
import { CLUSTER_GRANT, type Grant, TOKEN_ALLOWED, TOKEN_PATTERN } from '../common/caller-identity.js';
import { PendulumError } from '../../core/basics/errors.js';

export const missingToken = (): PendulumError =>
  new PendulumError(
    'UNAUTHENTICATED',
    'a token is needed; send the header "authorization: Bearer TOKEN", or set PENDULUM_TOKEN for the pendulum command',
  );

export const invalidToken = (): PendulumError =>
  new PendulumError('UNAUTHENTICATED', 'the token is not valid: it is mistyped, revoked or from another cluster');

export function tokenIn(header: unknown): string | undefined {
  return typeof header === 'string' ? /^Bearer +(.+)$/i.exec(header)?.[1] : undefined;
}

export function bearerMetadata(token: string | undefined, options?: MetadataOptions): Metadata {
  const metadata = new Metadata(options);
  if (token === undefined) return metadata;
  // grpc-js would quote it in its own error.
  if (!TOKEN_PATTERN.test(token))
    throw new PendulumError('UNAUTHENTICATED', `the token is not valid; a token is ${TOKEN_ALLOWED}`);
  metadata.set('authorization', `Bearer ${token}`);
  return metadata;
}

/** Compares digests, so that the time taken tells neither the token's length nor where a guess went wrong. */
export function isSameToken(given: string, wanted: string): boolean {
  const [p, q] = [given, wanted].map((token) => createHash('sha256').update(token).digest());
  return timingSafeEqual(p, q);
}

/** For a daemon that knows the cluster token, and must ask the master about any other. */
export async function grantOf(token: string, clusterToken: string, askMaster: () => Promise<Grant>): Promise<Grant> {
  if (isSameToken(token, clusterToken)) return CLUSTER_GRANT;
  const grant = await askMaster();
  // A master that has no token says so of anything.
  if (grant.access === 'cluster') throw invalidToken();
  return grant;
}
