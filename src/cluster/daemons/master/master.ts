import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Coordinator } from '../../coordinator/coordinator.js';
import { Metrics } from '../../coordinator/registry/metrics.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import type { StopNote } from '../../coordinator/relay/device-publisher.js';
import { MqttBus } from '../../mqtt/mqtt-bus.js';
import { GrpcInstanceLink } from '../../rpc/client/grpc-instance-link.js';
import { clusterService, simulationService } from '../../rpc/protos.js';
import { RpcServer } from '../../rpc/server/server.js';
import { systemClock } from '../../rpc/system-clock.js';
import { SlotFile } from '../../store/preallocated-notes.js';
import { storePathOf } from '../../store/store-files.js';
import { TokenFolder } from '../../store/tokens-for-broker.js';
import { brokerLogin } from '../../supervisor/settings/broker-login.js';
import type { Service } from '../../supervisor/process/run-daemon.js';
import type { Secrets } from '../../supervisor/settings/secrets.js';
import { addressOf } from '../../supervisor/settings/addresses.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { masterGate } from './token-check.js';
import { passingThrough } from './undecoded-calls.js';
import { masterServices } from './grpc-services.js';
import { StoreThread } from './threads/store-thread.js';
import { workerThreads } from './threads/worker-thread.js';

/** Beyond one a core, for large simulations that mostly wait, as one in real time does. */
const SPARE_WORKERS = 2;
const MOST_DEFAULT_WORKERS = 16;

export async function startMaster(settings: Settings, secrets: Secrets, logger: Logger): Promise<Service> {
  const server = new RpcServer(logger);
  server.announce([simulationService, clusterService]);
  await server.bind(addressOf(settings.host, settings.port), 'PENDULUM_PORT', secrets.identity);

  const cluster = settings.name;
  const storeThread = new StoreThread(storePathOf(settings));
  const catalog = await Promise.resolve(storeThread.durable.catalog()).catch(async (error: unknown) => {
    await storeThread.close({ isOpen: false });
    throw error;
  });
  const stopNotes = new SlotFile<StopNote>(join(settings.home, 'stops', `${cluster}.master`), logger);
  const broker = { url: settings.mqttUrl, login: brokerLogin(settings, secrets), cluster, logger };
  const bus = new MqttBus({ ...broker, role: 'master' });
  const loopBus = new MqttBus({ ...broker, role: 'loop' });
  const links = settings.instances.map(({ address }) => new GrpcInstanceLink(address, secrets));
  const coordinator = new Coordinator({
    cluster,
    clock: systemClock,
    bus,
    loopBus,
    links,
    logger,
    store: storeThread.durable,
    catalog,
    scratchStore: storeThread.scratch,
    stopNotes,
    metrics: new Metrics(),
    startWorker: workerThreads(() => storeThread.newAccess(), settings.workers.memoryMb),
    heavyWorkerCount: settings.workers.count ?? Math.min(availableParallelism() + SPARE_WORKERS, MOST_DEFAULT_WORKERS),
  });
  const health = {
    isHealthy: () => coordinator.health.problems().length === 0,
    parts: () => coordinator.health.parts(),
    isReady() {
      // One instance can stand in for the rest.
      const names = coordinator.health.parts().flatMap(([name, isWell]) => (isWell ? [name] : []));
      return names.includes('broker') && names.some((name) => name.startsWith('instance-'));
    },
    onChange: (listener: () => void) => coordinator.health.onChange(listener),
  };
  const tokenFolder = new TokenFolder(settings, logger);
  coordinator.tokens.mirrorTo(tokenFolder);
  const gate = masterGate(secrets.token, coordinator.tokens);
  server.serve(masterServices(coordinator, logger, passingThrough), health, gate);

  return {
    health,
    async stop() {
      // First, or closing the coordinator would end the watches as if all were well.
      const serverStopped = server.stop('the master is shutting down');
      const closed = coordinator.close();
      for (const link of links) link.close();
      await Promise.all([serverStopped, closed, bus.close(), loopBus.close()]);
      await Promise.all([stopNotes.close(), tokenFolder.close()]);
      await storeThread.close({ isOpen: true });
    },
  };
}
