import { join } from 'node:path';
import { Coordinator } from '../coordinator/coordinator.js';
import type { Logger } from '../coordinator/ports.js';
import { MqttBus } from '../mqtt/mqtt-bus.js';
import { GrpcInstanceLink } from '../rpc/grpc-instance-link.js';
import { RpcServer } from '../rpc/server.js';
import { systemClock } from '../rpc/system-clock.js';
import { IN_MEMORY } from '../store/database.js';
import { openStore } from '../store/sqlite-store.js';
import { addressOf, type Settings } from '../supervisor/settings.js';
import { masterServices } from './services.js';

export async function startMaster(settings: Settings, logger: Logger): Promise<{ stop(): Promise<void> }> {
  const server = new RpcServer(logger);
  await server.bind(addressOf(settings.host, settings.port), 'PENDULUM_PORT');

  const cluster = settings.name;
  const store = openStore(join(settings.home, 'store', `${cluster}.db`));
  const scratchStore = openStore(IN_MEMORY);
  const bus = new MqttBus({ url: settings.mqttUrl, cluster, role: 'master', logger });
  const links = settings.instances.map(({ address }) => new GrpcInstanceLink(address));
  const coordinator = new Coordinator({ cluster, clock: systemClock, bus, links, logger, store, scratchStore });
  server.serve(masterServices(coordinator, logger), {
    isHealthy: () => coordinator.problems().length === 0,
    parts: () => coordinator.parts(),
    onChange: (listener) => coordinator.onHealthChange(listener),
  });

  return {
    async stop() {
      // First, or closing the coordinator would end the watches as if all were well.
      const serverStopped = server.stop('the master is shutting down');
      coordinator.close();
      for (const link of links) link.close();
      await Promise.all([serverStopped, bus.close()]);
      store.close();
    },
  };
}
