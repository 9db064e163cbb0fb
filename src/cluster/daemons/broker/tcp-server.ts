import { createServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { Aedes } from 'aedes';
import type { Identity } from '../../common/caller-identity.js';
import { limitPacketSize } from './connection-limits.js';

/** Hands its connections to the broker; over TLS, if it has an identity. */
export function serverFor(broker: Aedes, identity: Identity | undefined): Server {
  // With Nagle's algorithm, a stop and its acks take 78 ms instead of 3.
  const options = { noDelay: true, ...identity };
  const handle = (socket: Socket) => {
    broker.handle(socket);
    limitPacketSize(socket);
  };
  return identity ? createTlsServer(options, handle) : createServer(options, handle);
}
