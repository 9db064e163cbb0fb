// The master's main thread. It knows which worker has which simulation, and holds the ends of the broker and the
// instances. It computes nothing, and reads no large request, so that it is always free to pass a stop on.
import type { NoteTable } from '../interlock/stop-note-table.js';
import { CLUSTER_CALLER } from '../common/caller-identity.js';
import { messageOf, PendulumError } from '../../core/basics/errors.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import {
  EncodedRequest,
  REGISTRY_CALLS,
  type ControlSession,
  type MasterApi,
  type RequestOf,
  type ResponseOf,
  type UnaryMethod,
  type WatchMethod,
} from './api-types.js';
import { BoundedLog } from './logging/bounded-log.js';
import type { Heading } from './calls/call-routing-traits.js';
import { SIMULATION_CALLS } from './calls/index.js';
import { simulationIn, type Call } from './calls/shared-request-fields.js';
import type { Catalog, StoreAdmin } from './history/store-interface.js';
import { InstancePool } from './instances/instance-pool.js';
import type { LoopMessage } from './control-loop/mqtt-payloads.js';
import type { Bus, Clock, InstanceLink, Logger, LoopBus } from './io-interfaces.js';
import { Admission, LARGE_REQUEST_BYTES } from './registry/large-request-admission.js';
import { ClusterHealth } from './registry/cluster-health.js';
import { startOfGone } from './registry/cluster-calls.js';
import type { Metrics } from './registry/metrics.js';
import type { MasterParts, RegistryContext } from './registry/define-main-thread-call.js';
import { Registry } from './registry/registry.js';
import { RoutedCall } from './registry/routed-call.js';
import { Router } from './registry/router.js';
import { supervise } from './registry/worker-supervision.js';
import { Tokens } from './registry/tokens.js';
import { workerCountWith, WorkerPool } from './registry/worker-pool.js';
import { notedEpochIn, type StopNote } from './relay/device-publisher.js';
import { LoopRelay } from './relay/control-loop-mqtt-relay.js';
import { StopRelay } from './relay/stop-relay.js';
import { SharedCounters } from './shared-counters.js';
import type { StartWorker } from './worker-messages.js';

export interface CoordinatorOptions {
  cluster: string;
  clock: Clock;
  bus: Bus;
  loopBus: LoopBus;
  links: InstanceLink[];
  logger: Logger;
  store: StoreAdmin;
  /** What the store holds. */
  catalog: Catalog;
  /** For the simulations that are not durable. */
  scratchStore: StoreAdmin;
  stopNotes: NoteTable<StopNote>;
  startWorker: StartWorker;
  heavyWorkerCount: number;
  checkpointEveryMs?: number;
  /** A master that nobody can scrape keeps none. */
  metrics?: Metrics;
}

/** A simulation whose latest checkpoint and journal take more is too large for the light worker to take up. */
const MOST_LIGHT_STORED_BYTES = 256 * 2 ** 10;

export class Coordinator implements MasterApi {
  readonly health: ClusterHealth;
  readonly tokens: Tokens;
  private readonly log: BoundedLog;
  private readonly parts: MasterParts;
  private readonly router: Router;
  private readonly admission = new Admission();
  private readonly stopServices: () => void;
  private callCount = 0;
  private closedBy: PendulumError | undefined;

  /** Carries on with what the store holds. Calls wait until their simulation has been taken up. */
  constructor({ checkpointEveryMs = 10_000, heavyWorkerCount, catalog, metrics, ...given }: CoordinatorOptions) {
    const { clock, store } = given;
    const logger = (this.log = new BoundedLog(given.logger, clock));
    const options = { ...given, logger };
    const counters = SharedCounters.forWorkers(workerCountWith(heavyWorkerCount));
    const tokens = (this.tokens = new Tokens(catalog.tokens));
    const onChange = (instanceId?: number): void => {
      if (!this.closedBy) health.announce(instanceId);
    };
    const instances: InstancePool = new InstancePool({
      ...options,
      epoch: Math.max(catalog.epoch + 1, notedEpochIn(options.stopNotes) + 1, Math.floor(clock.wallMs())),
      // With a full disk it must still serve reads, and the wall clock and the instances keep epochs rising.
      onEpoch: (epoch) =>
        void (async () => store.saveEpoch(epoch))().catch((error: unknown) => logger.error(messageOf(error))),
      onAnswer: (instanceId, answer) => registry.find(answer.simulation)?.worker?.commands.answer(instanceId, answer),
      onChange,
      onBeat: () => {
        logger.beat();
        relay.beat();
        loops.beat();
        workers.beat();
        void health.checkDisk();
      },
    });
    const relay: StopRelay = new StopRelay({
      ...options,
      counters,
      epoch: () => instances.epoch,
      find: (simulation) => {
        const entry = registry.find(simulation);
        if (!entry) return undefined;
        const time = entry.usage?.time ?? entry.summary?.state.time ?? 0;
        return { commands: entry.worker?.commands, time, isUnusable: entry.stage === 'unusable' };
      },
      onBrokerChange: () => onChange(),
      onRefusal: (simulation, topic, reason) => loops.reportError(simulation, topic, reason),
    });
    const loops: LoopRelay = new LoopRelay({
      ...options,
      exists: (simulation) => registry.find(simulation) !== undefined,
      samplesOf: (simulation, signal) =>
        this.route('MqttSamples', { simulation }, signal).items() as AsyncIterable<LoopMessage[]>,
      give: (simulation, message) => this.route('MqttCommand', { simulation, message } as Heading).response(),
    });
    const workers: WorkerPool = new WorkerPool(heavyWorkerCount, clock, counters, (worker) => {
      const { index, duty } = worker;
      const setup = {
        index,
        isLight: duty === 'light',
        counters: counters.buffer,
        checkpointEveryMs,
        view: health.view(),
      };
      return supervise(worker, setup, options.startWorker, {
        registry,
        workers,
        instances,
        relay,
        loops,
        health,
        metrics,
        logger,
      });
    });
    const briefingOf = (simulation: string) => relay.holds.briefingOf(simulation);
    const registry: Registry = new Registry({
      clock,
      logger,
      workers,
      briefingOf,
      onGone: (simulation) => {
        tokens.forget(simulation);
        relay.holds.withdraw(simulation);
        loops.forget(simulation);
        for (const peer of instances.peers) peer.forget(simulation);
      },
      onUsabilityChange: () => onChange(),
    });
    const health: ClusterHealth = (this.health = new ClusterHealth({
      instances,
      relay,
      registry,
      workers,
      store,
      logger,
    }));
    const metricsText = async (): Promise<string> => {
      if (!metrics) throw new PendulumError('FAILED_PRECONDITION', 'this master keeps no metrics');
      await workers.gatherReports('metrics');
      return metrics.text(registry.all(), instances.peers, this.admission.streams.watchers.used);
    };
    const fork = (simulation: string, name: string) => this.route('MakeCopy', { simulation, name }).response();
    const { scratchStore } = options;
    this.parts = {
      clock,
      registry,
      workers,
      health,
      holds: relay.holds,
      tokens,
      store,
      scratchStore,
      metricsText,
      fork,
      claimedNames: new Set(),
    };
    this.router = new Router(registry, workers, briefingOf);
    this.stopServices = () => [instances, relay, loops, health].forEach((service) => service.close());

    for (const { name, damage, latestBytes } of catalog.simulations)
      registry.takeUp(name, { isLarge: latestBytes > MOST_LIGHT_STORED_BYTES, damage });
    if (!registry.find(DEFAULT_SIMULATION)) registry.takeUp(DEFAULT_SIMULATION, { isLarge: false });
    instances.open();
    loops.open();
    relay.open();
  }

  /** To an encoded request, a worker's response is encoded too. `caller` tells one token's calls from another's. */
  async call<Method extends UnaryMethod>(
    method: Method,
    request: RequestOf<Method>,
    signal?: AbortSignal,
    caller?: string,
  ): Promise<ResponseOf<Method>> {
    const isStart = (method === 'Start' || method === 'Resume') && !this.closedBy;
    const response =
      method in REGISTRY_CALLS
        ? this.answer(method, request)
        : ((isStart ? startOfGone(this.parts, simulationIn(request)) : undefined) ??
          this.route(method, request, signal, caller).response());
    return (await response) as ResponseOf<Method>;
  }

  watch<Method extends WatchMethod>(
    method: Method,
    request: RequestOf<Method>,
    signal: AbortSignal,
    caller?: string,
  ): AsyncIterable<ResponseOf<Method>> {
    const items =
      method in REGISTRY_CALLS ? this.answer(method, request) : this.route(method, request, signal, caller).items();
    return items as AsyncIterable<ResponseOf<Method>>;
  }

  /** The stream whose first request is `first`. That is to be given too, since it may hold a command. */
  control(first: Heading, signal: AbortSignal, caller?: string): ControlSession {
    const simulation = simulationIn(first);
    const opening = first instanceof EncodedRequest ? new EncodedRequest(new Uint8Array()) : {};
    const batches = this.route('Control', opening, signal, caller, simulation).items() as AsyncIterable<object[]>;
    return {
      samples: (async function* () {
        for await (const batch of batches) yield* batch;
      })(),
      give: async (request) => this.route('ControlCommand', request, undefined, caller, simulation).response(),
    };
  }

  /** Resolves once every simulation has been stored. */
  async close(): Promise<void> {
    if (this.closedBy) return;
    const reason = (this.closedBy = new PendulumError('UNAVAILABLE', 'the master is shutting down'));
    this.stopServices();
    this.router.close(reason);
    await this.parts.workers.close(reason);
    this.log.tellLeftOut();
  }

  private answer(method: string, request: Heading): unknown {
    if (this.closedBy) throw this.closedBy;
    const call = REGISTRY_CALLS[method as keyof typeof REGISTRY_CALLS] as Call<unknown, RegistryContext, unknown>;
    return call(request, { ...this.parts, name: simulationIn(request) });
  }

  private route(
    method: string,
    request: Heading,
    signal?: AbortSignal,
    caller = CLUSTER_CALLER,
    simulation = simulationIn(request),
  ): RoutedCall {
    const { traits } = SIMULATION_CALLS[method as keyof typeof SIMULATION_CALLS];
    const bytes = request instanceof EncodedRequest ? request.bytes : undefined;
    const requestBytes = bytes?.length ?? 0;
    const { name, scenario } = request;
    const heading = { name, scenario: scenario === undefined ? undefined : true };
    const arrivedAtMs = this.parts.clock.monotonicMs();
    const origin = { id: ++this.callCount, method, traits, heading, simulation, caller, arrivedAtMs, signal };
    const call = new RoutedCall(origin, bytes ?? request, requestBytes >= LARGE_REQUEST_BYTES);
    try {
      this.admission.admit(call, requestBytes);
    } catch (error) {
      call.end();
      throw error;
    }
    this.router.route(call);
    return call;
  }
}
