import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { messageOf, refusal, type PendulumError } from '../model/errors.js';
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

export async function isPortFree(host: string, port: number, portSetting: string): Promise<boolean> {
  const probe = createServer((socket) => socket.destroy());
  if (!(await tryListen(probe, host, port, portSetting))) return false;
  await once(probe.close(), 'close');
  return true;
}

export function portTaken(port: number, daemon: string, portSetting: string): PendulumError {
  return refusal(`port ${port} is taken by another program; stop that, or move ${daemon} with ${portSetting}`);
}
