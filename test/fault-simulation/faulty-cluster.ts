import { Coordinator } from '../../src/coordinator/coordinator.js';
import { InstanceNode } from '../../src/coordinator/instance-node.js';
import { SIMULATION_TABLES } from '../../src/store/schema.js';
import { openStore } from '../../src/store/sqlite-store.js';
import { seededRandom } from '../support/random.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { FaultyBroker } from './faulty-broker.js';
import { FaultyLink } from './faulty-link.js';
import { Network, PERFECT_NETWORK } from './network.js';
import { SimulatedProcess } from './simulated-process.js';
import { Trace } from './trace.js';

const CLUSTER = 'pendulum';
/** Emptying a store is far cheaper than opening one. */
const emptiedStores = [];

/** The real master, instances and store, in processes that can be killed, frozen and started again. */
export class FaultyCluster {
  readonly clock = new VirtualClock();
  readonly trace = new Trace(this.clock);
  readonly store = emptiedStores.pop() ?? openStore(':memory:');
  readonly network;
  readonly broker;
  readonly instances = [];
  readonly logs = [];
  /** Broken promises. Thrown where they are noticed, they would be caught by the code under test. */
  readonly violations = [];
  master;
  /** Stands between the master and the store. */
  aroundCommit = (commit) => commit();
  onMasterStart = () => undefined;
  private readonly checkpointEveryMs;
  private lastPid = 0;

  constructor({
    instanceCount = 5,
    quality = PERFECT_NETWORK,
    random = seededRandom(0),
    checkpointEveryMs = 10_000,
    // Above 0, so that even a master that spins runs into a time limit.
    readingMs = 0.001,
  } = {}) {
    this.clock.readingMs = readingMs;
    this.checkpointEveryMs = checkpointEveryMs;
    this.network = new Network(this.clock, random, this.trace, quality);
    this.broker = new FaultyBroker(this.network);
    for (let instanceId = 0; instanceId < instanceCount; instanceId++) this.startInstance(instanceId);
    this.startMaster();
  }

  startInstance(instanceId) {
    const process = new SimulatedProcess(this.clock, `instance ${instanceId}`);
    const ports = { bus: this.broker.busFor(process), logger: this.loggerFor(process) };
    const node = new InstanceNode({ cluster: CLUSTER, instanceId, pid: ++this.lastPid, ...ports });
    this.instances[instanceId] = { process, node };
  }

  startMaster(wallSkewMs = 0) {
    const process = new SimulatedProcess(this.clock, 'master');
    const links = this.instances.map(
      (_, id) => new FaultyLink(`instance-${id}`, this.network, process, () => this.instances[id]),
    );
    // A monotonic clock means nothing to the next process.
    const startedAtMs = this.clock.nowMs;
    const clock = {
      monotonicMs: () => this.clock.monotonicMs() - startedAtMs,
      wallMs: () => this.clock.wallMs() + wallSkewMs,
      after: (delayMs, task) => process.after(delayMs, task),
    };
    const store = this.storeFor(process);
    const ports = { clock, links, store, bus: this.masterBusFor(process), logger: this.loggerFor(process) };
    const master = (this.master = { process, links, coordinator: undefined });
    process.run(() => {
      const { checkpointEveryMs } = this;
      // Every simulation here is durable, so nothing may use a scratch store.
      master.coordinator = new Coordinator({ cluster: CLUSTER, checkpointEveryMs, scratchStore: undefined, ...ports });
    });
    if (process.isAlive) this.onMasterStart();
  }

  get isHealthy() {
    return this.master.process.isRunning && this.master.coordinator.problems().length === 0;
  }

  /** Straight to the master, past the network. */
  call(method, request = {}, signal?) {
    return this.clock.resultOf(this.master.coordinator.call(method, request, signal));
  }

  /** As it is now. A call might wait for its turn, and let time pass. */
  async state() {
    return this.master.coordinator.master.simulations.find('default').state();
  }

  close() {
    this.master.process.kill();
    for (const table of ['master', ...SIMULATION_TABLES]) this.store.database.run(`DELETE FROM ${table}`);
    emptiedStores.push(this.store);
  }

  private storeFor(process) {
    const { store } = this;
    return Object.assign(Object.create(store), {
      saveEpoch: (epoch) => process.isAlive && store.saveEpoch(epoch),
      commit: (simulation, batch) =>
        process.isAlive && this.aroundCommit(() => process.isAlive && store.commit(simulation, batch), batch),
    });
  }

  private masterBusFor(process) {
    const bus = this.broker.busFor(process);
    const publish = (message) => {
      if (process.isAlive && message.topic.endsWith('/stop')) {
        const { stopId } = JSON.parse(message.payload);
        if (this.store.head('default').interlock.round?.stopId !== stopId)
          this.violations.push(`stop ${stopId} was published before it was durable`);
      }
      bus.publish(message);
    };
    return { ...bus, publish };
  }

  private loggerFor(process) {
    const log = (message) => {
      if (!process.isAlive) return;
      this.logs.push(message);
      this.trace.note(`${process.name} logs`, message);
      if (message.includes('are on the other instances')) this.trace.count('moves');
      if (/^paused: |^recovered .* but /.test(message)) this.violations.push(message);
    };
    const error = (message) => process.isAlive && this.violations.push(message);
    return { info: log, warn: log, error };
  }
}
