import { Coordinator, type CoordinatorOptions } from '../coordinator/coordinator.js';
import { InstanceNode } from '../daemons/instance/core/instance-node.js';
import type { Clock, Logger } from '../coordinator/io-interfaces.js';
import type { Catalog, Store, StoreAdmin } from '../coordinator/history/store-interface.js';
import { InMemoryBroker, type Deliver } from './broker.js';
import { InMemoryLink } from './instance-link.js';
import { inMemoryWorkers } from './worker.js';

const ignore = (): void => undefined;
export const SILENT_LOGGER: Logger = { info: ignore, warn: ignore, error: ignore };

/** A store that answers at once. */
type LocalStore = { catalog(): Catalog } & Store & StoreAdmin;

export interface InMemoryOptions {
  clock: Clock;
  store: LocalStore;
  /** Default: the same. */
  scratchStore?: LocalStore;
  stopNotes?: CoordinatorOptions['stopNotes'];
  checkpointEveryMs?: number;
  metrics?: CoordinatorOptions['metrics'];
  /** No device or controller can reach it, so it waits for none. */
  isAlone?: boolean;
  instanceCount?: number;
  logger?: Logger;
  /** Pass one to take part in the interlock from outside. */
  broker?: InMemoryBroker;
}

/** The whole cluster in one process: the same master and instances, with memory in place of gRPC and MQTT. */
export function createInMemoryCluster({
  clock,
  instanceCount = 1,
  logger = SILENT_LOGGER,
  ...options
}: InMemoryOptions): Coordinator {
  const { store, scratchStore = store, checkpointEveryMs, metrics, isAlone } = options;
  const cluster = 'pendulum';
  const deliver: Deliver = (arrive) => clock.after(0, arrive);
  const broker = options.broker ?? new InMemoryBroker(deliver);
  const links = Array.from({ length: instanceCount }, (_, instanceId) => {
    const node = new InstanceNode({ cluster, instanceId, pid: 0, bus: broker.connect(), logger });
    return new InMemoryLink(node, deliver);
  });
  return new Coordinator({
    cluster,
    clock,
    bus: broker.connect(),
    loopBus: broker.connect(),
    links,
    logger,
    store,
    catalog: store.catalog(),
    scratchStore,
    startWorker: inMemoryWorkers({ clock, store, scratchStore, isAlone }),
    heavyWorkerCount: 2,
    stopNotes: options.stopNotes ?? new Map(),
    checkpointEveryMs,
    metrics,
  });
}
