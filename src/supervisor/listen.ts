import { once } from 'node:events';
import type { Server } from 'node:net';
import { messageOf, PendulumError } from '../model/errors.js';
import { addressOf } from './addresses.js';

/** False if another program holds the port. */
export async function tryListen(server: Server, host: string, port: number, portSetting: string): Promise<boolean> {
  try {
    await once(server.listen(port, host), 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw new PendulumError(
      'FAILED_PRECONDITION',
      `cannot listen on ${addressOf(host, port)} (${messageOf(error)}); check PENDULUM_HOST and ${portSetting}`,
    );
  }
}
