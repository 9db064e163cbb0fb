import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connectMaster } from '../../client/master-client.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import type { Service } from '../../supervisor/process/run-daemon.js';
import { gatewayDaemon } from '../../supervisor/settings/local-daemons.js';
import { closerOf, portTaken, tryListen } from '../../supervisor/process/listen.js';
import type { Secrets } from '../../supervisor/settings/secrets.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { createApp } from './app.js';
import { callersToken } from './caller-tokens.js';
import { withWatchdog } from './master-watchdog.js';

export async function startGateway(settings: Settings, secrets: Secrets, logger: Logger): Promise<Service> {
  const { port, portSetting } = gatewayDaemon(settings);
  const { tls, identity } = secrets;
  const master = connectMaster(settings.masterAddress, { tls, token: callersToken });
  const app = createApp(settings, withWatchdog(master, settings.masterAddress, { tls }), logger, secrets);
  const server = identity ? createTlsServer(identity, app) : createServer(app);
  const closeServer = closerOf(server);
  if (!(await tryListen(server, settings.host, port, portSetting))) throw portTaken(port, 'the gateway', portSetting);
  return {
    async stop() {
      const closed = closeServer();
      master.close();
      await closed;
    },
  };
}
