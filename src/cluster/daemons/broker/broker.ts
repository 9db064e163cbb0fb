import { join } from 'node:path';
import type { Logger } from '../../coordinator/io-interfaces.js';
import type { KeptStop } from '../../interlock/kept-stops.js';
import { SlotFile } from '../../store/preallocated-notes.js';
import { mayUseAnyBroker } from '../../supervisor/settings/broker-login.js';
import type { Service } from '../../supervisor/process/run-daemon.js';
import { brokerDaemon } from '../../supervisor/settings/local-daemons.js';
import { closerOf, portTaken, tryListen } from '../../supervisor/process/listen.js';
import type { Secrets } from '../../supervisor/settings/secrets.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { BrokerGate } from './client-authorisation.js';
import { createLoneBroker } from './aedes-fixes.js';
import { limitPublishing } from './publish-limits.js';
import { serverFor } from './tcp-server.js';
import { shedLoopTraffic } from './drop-stalled-readers.js';
import { StopMailbox } from './stop-mailbox.js';

/** Resolves with nothing if the port is taken: that is most likely the host's own broker, which serves as well. */
export async function startBroker(settings: Settings, secrets: Secrets, logger: Logger): Promise<Service | undefined> {
  const { port, portSetting } = brokerDaemon(settings);
  const { token, tls, identity } = secrets;
  const gate = token === undefined ? undefined : new BrokerGate(settings, { token, tls }, logger);
  const broker = await createLoneBroker(gate?.hooks);
  limitPublishing(broker, logger);
  shedLoopTraffic(broker, settings.name);
  const closeBroker = () => {
    gate?.close();
    return new Promise<void>((resolve) => broker.close(resolve));
  };
  const server = serverFor(broker, identity);
  const closeServer = closerOf(server);
  broker.on('clientError', ({ id }, { message }) => {
    if (message === 'drain timeout') logger.warn('dropped a client that had stopped reading', { clientId: id });
  });
  broker.on('connectionError', (_client, error) => logger.warn(`refused a client: ${error.message}`));

  if (!(await tryListen(server, settings.host, port, portSetting))) {
    await closeBroker();
    if (!mayUseAnyBroker(settings)) throw portTaken(port, 'the broker', portSetting);
    logger.warn(`port ${port} is taken, so the broker there is used; to run the embedded one, set ${portSetting}`);
    return undefined;
  }
  // Only now, since the file is that of whichever broker has the port. No client can have been served yet.
  const keptStops = new SlotFile<KeptStop>(join(settings.home, 'stops', `${settings.name}.broker`), logger);
  new StopMailbox(settings.name, keptStops, logger).attachTo(broker);
  return {
    async stop() {
      await closeBroker();
      await closeServer();
      await keptStops.close();
    },
  };
}
