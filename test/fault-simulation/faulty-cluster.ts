import { InMemoryBroker } from '../../src/cluster/in-memory/broker.js';
import { Coordinator } from '../../src/cluster/coordinator/coordinator.js';
import { RestartWatch } from '../../src/rig/drill/detect-unreleased-restart.js';
import { InstanceNode } from '../../src/cluster/daemons/instance/core/instance-node.js';
import { readMessage } from '../../src/cluster/interlock/messages.js';
import { PendulumError } from '../../src/core/basics/errors.js';
import { SIMULATION_TABLES } from '../../src/cluster/store/sqlite/schema.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { seededRandom } from '../support/random.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { FaultyBroker } from './faulty-broker.js';
import { FaultyLink } from './faulty-link.js';
import { FaultyWorker } from './faulty-worker.js';
import { Network, PERFECT_NETWORK } from './network.js';
import { SimulatedProcess } from './simulated-process.js';
import { Trace } from './trace.js';

const CLUSTER = 'pendulum';
/** Emptying a store is far cheaper than opening one. */
const emptiedStores = [];
export const DISK_FULL = 'the disk is full';

function empty({ database }) {
  for (const table of ['master', ...SIMULATION_TABLES]) database.run(`DELETE FROM ${table}`);
}

/** The real master, instances and store, in processes that can be killed, frozen and started again. */
export class FaultyCluster {
  readonly clock = new VirtualClock();
  readonly trace = new Trace(this.clock);
  readonly store = emptiedStores.pop() ?? openStore(':memory:');
  /** The master's file of notes. */
  readonly stopNotes = new Map();
  readonly network;
  readonly broker;
  readonly instances = [];
  readonly logs = [];
  /** Broken promises. Thrown where they are noticed, they would be caught by the code under test. */
  readonly violations = [];
  /** Hears all that masters publish. It is for the seeds to tell it of releases and starts. */
  readonly restarts = new RestartWatch();
  master;
  isDiskFull = false;
  /** Stands between the master and the store. */
  aroundCommit = (commit) => commit();
  onMasterStart = () => undefined;
  private readonly checkpointEveryMs;
  private readonly scratchStores = [];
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
    const ports = { clock, links, bus: this.masterBusFor(process), logger: this.loggerFor(process) };
    const master = (this.master = { process, links, coordinator: undefined, workers: [] });
    const scratchStore = this.newScratchStore();
    const storesFor = (user) => ({
      store: this.storeFor(user),
      scratchStore: Object.assign(Object.create(scratchStore), {
        commit: (...batch) => user.isAlive && scratchStore.commit(...batch),
      }),
    });
    process.run(() => {
      master.coordinator = new Coordinator({
        ...ports,
        ...storesFor(process),
        loopBus: new InMemoryBroker(() => undefined).connect(),
        cluster: CLUSTER,
        checkpointEveryMs: this.checkpointEveryMs,
        catalog: this.store.catalog(),
        stopNotes: this.stopNotesFor(process),
        heavyWorkerCount: 2,
        startWorker: (...start) =>
          master.workers[master.workers.push(new FaultyWorker(process, clock, storesFor, start)) - 1].link,
      });
    });
    if (process.isAlive) this.onMasterStart();
  }

  get isHealthy() {
    return this.master.process.isRunning && this.master.coordinator.health.problems().length === 0;
  }

  /** The worker that has the default simulation, if one does. */
  get defaultWorker() {
    return this.master.workers.find(({ isAlive, worker }) => isAlive && worker.simulations.find('default'));
  }

  /** Straight to the master, past the network. */
  call(method, request = {}, signal?) {
    return this.clock.resultOf(this.master.coordinator.call(method, request, signal));
  }

  /** As it is now, or nothing if its worker has yet to catch up. A call might wait for its turn, and let time pass. */
  async state() {
    for (const worker of this.master.workers) worker.catchUp();
    const { isIdle, worker } = this.defaultWorker ?? {};
    return isIdle ? worker.simulations.find('default').state() : undefined;
  }

  close() {
    this.master.process.kill();
    for (const store of [this.store, ...this.scratchStores]) {
      empty(store);
      emptiedStores.push(store);
    }
  }

  private newScratchStore() {
    const store = emptiedStores.pop() ?? openStore(':memory:');
    this.scratchStores.push(store);
    return store;
  }

  private stopNotesFor(process) {
    const notes = this.stopNotes;
    return {
      keys: () => notes.keys(),
      get: (key) => notes.get(key),
      set: (key, note) => process.isAlive && notes.set(key, JSON.parse(JSON.stringify(note))),
      delete: (key) => process.isAlive && notes.delete(key),
    };
  }

  private storeFor(process) {
    const { store } = this;
    return Object.assign(Object.create(store), {
      saveEpoch: (epoch) => process.isAlive && store.saveEpoch(epoch),
      delete: (...deletion) => process.isAlive && store.delete(...deletion),
      commit: (simulation, batch) => {
        if (!process.isAlive) return;
        if (this.isDiskFull) throw new PendulumError('RESOURCE_EXHAUSTED', DISK_FULL);
        this.aroundCommit(() => process.isAlive && store.commit(simulation, batch), batch);
      },
    });
  }

  private masterBusFor(process) {
    const bus = this.broker.busFor(process);
    const publish = (message, onTaken) => {
      if (process.isAlive && message.topic.endsWith('/stop')) {
        const { simulation, stopId } = readMessage(CLUSTER, message);
        if (this.stopNotes.get(simulation)?.stop?.stopId !== stopId)
          this.violations.push(`stop ${stopId} was published before it was noted`);
        if (JSON.parse(message.payload).reason === 'emergency') this.restarts.hearEmergencyStop(simulation, stopId);
      } else if (process.isAlive && message.topic.endsWith('/restart')) {
        const { simulation, stopId } = readMessage(CLUSTER, message);
        this.restarts.hearRestart(simulation, stopId);
      }
      bus.publish(message, onTaken);
    };
    return { ...bus, publish };
  }

  private loggerFor(process) {
    const log = (message) => {
      if (!process.isAlive) return;
      this.logs.push(message);
      this.trace.note(`${process.name} logs`, message);
      if (message.includes('are on the other instances')) this.trace.count('moves');
      if (/^paused: |^recovered .* but /.test(message) && !message.includes(DISK_FULL)) this.violations.push(message);
    };
    const error = (message) => process.isAlive && !message.endsWith('it was killed') && this.violations.push(message);
    return { info: log, warn: log, error };
  }
}
