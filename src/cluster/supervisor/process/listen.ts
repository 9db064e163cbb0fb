import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { messageOf, refusal, type PendulumError } from '../../../core/basics/errors.js';
import { addressOf } from '../settings/addresses.js';

/** No interface has the address, or its name does not resolve. At boot, either may be over in a moment. */
const ADDRESS_NOT_UP = ['EADDRNOTAVAIL', 'ENOTFOUND', 'EAI_AGAIN'];
const ADDRESS_RETRY_MS = 250;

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

/** Resolves to false if the signal ends the wait. Exiting would not do, since supervisors soon give up. */
export async function waitForAddress(host: string, signal: AbortSignal, logger: Logger): Promise<boolean> {
  for (let isFirstTry = true; isFirstTry || !signal.aborted; isFirstTry = false) {
    const probe = createServer((socket) => socket.destroy());
    try {
      await once(probe.listen(0, host), 'listening');
      await once(probe.close(), 'close');
      return true;
    } catch (error) {
      // Any other problem is reported when the daemon binds its own port.
      if (!ADDRESS_NOT_UP.includes((error as NodeJS.ErrnoException).code ?? '')) return true;
      if (isFirstTry)
        logger.warn('waiting for the address of PENDULUM_HOST to come up', { host, problem: messageOf(error) });
    }
    await delay(ADDRESS_RETRY_MS);
  }
  return false;
}

export function portTaken(port: number, daemon: string, portSetting: string): PendulumError {
  return refusal(`port ${port} is taken by another program; stop that, or move ${daemon} with ${portSetting}`);
}
