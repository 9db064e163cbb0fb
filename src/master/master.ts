import { join } from 'node:path';
import { Coordinator } from '../coordinator/coordinator.js';
import type { Logger } from '../coordinator/ports.js';
import type { StopNote } from '../coordinator/relay/announcer.js';
import { MqttBus } from '../mqtt/mqtt-bus.js';
import { GrpcInstanceLink } from '../rpc/grpc-instance-link.js';
import { RpcServer } from '../rpc/server.js';
import { systemClock } from '../rpc/system-clock.js';
import { SlotFile } from '../store/slot-file.js';
import { openStore } from '../store/sqlite-store.js';
import { IN_MEMORY, storePathOf } from '../store/store-files.js';
import { brokerLogin } from '../supervisor/broker-login.js';
import type { Service } from '../supervisor/daemon.js';
import type { Secrets } from '../supervisor/secrets.js';
import { addressOf } from '../supervisor/addresses.js';
import type { Settings } from '../supervisor/settings.js';
import { masterGate } from './gate.js';
import { masterServices } from './services.js';

export async function startMaster(settings: Settings, secrets: Secrets, logger: Logger): Promise<Service> {
  const server = new RpcServer(logger);
  await server.bind(addressOf(settings.host, settings.port), 'PENDULUM_PORT', secrets.identity);

  const cluster = settings.name;
  const store = openStore(storePathOf(settings));
  const scratchStore = openStore(IN_MEMORY);
  const stopNotes = new SlotFile<StopNote>(join(settings.home, 'stops', `${cluster}.master`), logger);
  const bus = new MqttBus({
    url: settings.mqttUrl,
    login: brokerLogin(settings, secrets),
    cluster,
    role: 'master',
    logger,
  });
  const links = settings.instances.map(({ address }) => new GrpcInstanceLink(address, secrets));
  const coordinator = new Coordinator({
    cluster,
    clock: systemClock,
    bus,
    links,
    logger,
    store,
    scratchStore,
    stopNotes,
  });
  const health = {
    isHealthy: () => coordinator.problems().length === 0,
    parts: () => coordinator.parts(),
    isReady() {
      // One instance can stand in for the rest.
      const names = coordinator.parts().flatMap(([name, isWell]) => (isWell ? [name] : []));
      return names.includes('broker') && names.some((name) => name.startsWith('instance-'));
    },
    onChange: (listener: () => void) => coordinator.onHealthChange(listener),
  };
  const gate = masterGate(secrets.token, [store.tokens, scratchStore.tokens]);
  server.serve(masterServices(coordinator, logger), health, gate);

  return {
    health,
    async stop() {
      // First, or closing the coordinator would end the watches as if all were well.
      const serverStopped = server.stop('the master is shutting down');
      coordinator.close();
      for (const link of links) link.close();
      await Promise.all([serverStopped, bus.close()]);
      await stopNotes.close();
      store.close();
    },
  };
}
