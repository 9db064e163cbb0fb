import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import { messageOf, refusal } from '../model/errors.js';
import { addressOf } from './addresses.js';

/** Returns what closes the server and every connection, even a stream that never ends or a handshake under way. */
export function closerOf(server: Server): () => Promise<unknown> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return () => {
    const closed = once(server.close(), 'close');
    for (const socket of sockets) socket.destroy();
    return closed;
  };
}

/** False if another program holds the port. */
export async function tryListen(server: Server, host: string, port: number, portSetting: string): Promise<boolean> {
  try {
    await once(server.listen(port, host), 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw refusal(
      `cannot listen on ${addressOf(host, port)} (${messageOf(error)}); check PENDULUM_HOST and ${portSetting}`,
    );
  }
}
