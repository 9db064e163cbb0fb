import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { Aedes } from 'aedes';
import type { Logger } from '../coordinator/ports.js';
import type { Service } from '../supervisor/daemon.js';
import { brokerDaemon } from '../supervisor/layout.js';
import { tryListen } from '../supervisor/listen.js';
import type { Settings } from '../supervisor/settings.js';

/** Resolves with nothing if the port is taken: that is most likely the host's own broker, which serves as well. */
export async function startBroker(settings: Settings, logger: Logger): Promise<Service | undefined> {
  const { port, portSetting } = brokerDaemon(settings);
  const broker = await Aedes.createBroker();
  const closeBroker = () => new Promise<void>((resolve) => broker.close(resolve));
  // aedes closes only the clients that have sent CONNECT.
  const sockets = new Set<Socket>();
  // With Nagle's algorithm, a stop and its acks take 78 ms instead of 3.
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    broker.handle(socket);
  });
  broker.on('connectionError', (_client, error) => logger.warn(`refused a client: ${error.message}`));

  if (!(await tryListen(server, settings.host, port, portSetting))) {
    logger.warn(`port ${port} is taken, so the broker there is used; to run the embedded one, set ${portSetting}`);
    await closeBroker();
    return undefined;
  }
  return {
    async stop() {
      const closed = once(server.close(), 'close');
      await closeBroker();
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
