import { once } from 'node:events';
import { createServer } from 'node:http';
import { connectMaster } from '../client/master-client.js';
import type { Logger } from '../coordinator/ports.js';
import { refusal } from '../model/errors.js';
import type { Service } from '../supervisor/daemon.js';
import { gatewayDaemon } from '../supervisor/layout.js';
import { tryListen } from '../supervisor/listen.js';
import type { Settings } from '../supervisor/settings.js';
import { createApp } from './app.js';
import { withWatchdog } from './watchdog.js';

export async function startGateway(settings: Settings, logger: Logger): Promise<Service> {
  const { port, portSetting } = gatewayDaemon(settings);
  const master = connectMaster(settings.masterAddress);
  const server = createServer(createApp(settings, withWatchdog(master, settings.masterAddress), logger));
  if (!(await tryListen(server, settings.host, port, portSetting))) {
    throw refusal(`port ${port} is taken by another program; stop that, or move the gateway with ${portSetting}`);
  }
  return {
    async stop() {
      const closed = once(server.close(), 'close');
      // Event streams never end by themselves.
      server.closeAllConnections();
      master.close();
      await closed;
    },
  };
}
