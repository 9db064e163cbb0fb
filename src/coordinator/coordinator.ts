import type { NoteTable } from '../interlock/note-table.js';
import { messageOf, PendulumError } from '../model/errors.js';
import {
  UNARY_CALLS,
  STREAM_CALLS,
  type MasterApi,
  type RequestOf,
  type ResponseOf,
  type UnaryMethod,
  type WatchMethod,
} from './api.js';
import type { Call, Master } from './calls/call.js';
import { BEAT_MS, InstancePool } from './lockstep/instance-pool.js';
import { Metrics } from './registry/metrics.js';
import { OpenStreams } from './simulation/open-streams.js';
import type { Bus, Clock, InstanceLink, Logger } from './ports.js';
import type { StopNote } from './relay/announcer.js';
import { StopRelay } from './relay/stop-relay.js';
import { problemsOf, type Services } from './simulation/services.js';
import type { Store } from './history/store-port.js';
import { Simulations } from './simulation/simulations.js';

export interface CoordinatorOptions {
  cluster: string;
  clock: Clock;
  bus: Bus;
  links: InstanceLink[];
  logger: Logger;
  store: Store;
  /** For the simulations that are not durable. */
  scratchStore: Store;
  stopNotes: NoteTable<StopNote>;
  checkpointEveryMs?: number;
}

/** All that a master does. It routes calls, answers and MQTT messages to the simulations they are for. */
export class Coordinator implements MasterApi {
  private readonly master: Master;
  private readonly healthListeners: (() => void)[] = [];
  private diskProblem: string | undefined;
  private closedBy: PendulumError | undefined;

  /** Carries on with what the store holds, or throws if it cannot. */
  constructor({ links, checkpointEveryMs = 10_000, ...options }: CoordinatorOptions) {
    const { cluster, clock, logger, store } = options;
    const pool = new InstancePool({
      cluster,
      epoch: Math.max(store.epoch() + 1, Math.floor(clock.wallMs())),
      onEpoch: (epoch) => {
        // With a full disk it must still serve reads, and the wall clock and the instances keep epochs rising.
        try {
          store.saveEpoch(epoch);
        } catch (error) {
          logger.error(messageOf(error));
        }
      },
      links,
      clock,
      logger,
      onAnswer: (instanceId, answer) => simulations.find(answer.simulation)?.onAnswer(instanceId, answer),
      onChange: (instanceId) => this.announceChange(instanceId),
      onBeat: () => {
        relay.beat();
        this.checkDisk();
        // Spread out, or their commits would all wait for the disk in one go, and hold up every read.
        simulations
          .all()
          .forEach((runner, index, all) => clock.after((BEAT_MS * index) / all.length, () => runner.onBeat()));
      },
    });
    const relay = new StopRelay({ ...options, epoch: () => pool.epoch });
    const services: Services = {
      ...options,
      checkpointEveryMs,
      pool,
      streams: new OpenStreams(),
      metrics: new Metrics(),
      relay,
      damaged: new Map(),
    };
    const simulations = new Simulations(services);
    this.master = { services, simulations };
    simulations.recover();
    pool.open();
    relay.open({
      exists: (name) => simulations.find(name) !== undefined || services.damaged.has(name),
      find: (name) => [simulations.find(name)].find((runner) => runner && !runner.ended),
      onBrokerChange: () => this.announceChange(),
    });
  }

  async call<Method extends UnaryMethod>(
    method: Method,
    request: RequestOf<Method>,
    signal?: AbortSignal,
  ): Promise<ResponseOf<Method>> {
    if (this.closedBy) throw this.closedBy;
    return await (UNARY_CALLS[method] as Call<unknown, Promise<ResponseOf<Method>>>)(
      request,
      this.master,
      method,
      signal,
    );
  }

  watch<Method extends WatchMethod>(
    method: Method,
    request: RequestOf<Method>,
    signal: AbortSignal,
  ): AsyncIterable<ResponseOf<Method>> {
    return (STREAM_CALLS[method] as Call<unknown, AsyncIterable<ResponseOf<Method>>>)(
      request,
      this.master,
      method,
      signal,
    );
  }

  /** Empty when healthy. */
  problems(): string[] {
    return problemsOf(this.master.services);
  }

  /** Whether each part that the master depends on is there, by the name that the health check gives it. */
  parts(): [name: string, isWell: boolean][] {
    const { pool, store, relay } = this.master.services;
    return [
      ['broker', relay.isBrokerUp],
      ['disk', store.problem() === undefined],
      ...pool.peers.map(({ id, isReady }): [string, boolean] => [`instance-${id}`, isReady]),
    ];
  }

  onHealthChange(listener: () => void): void {
    this.healthListeners.push(listener);
  }

  /** Ticks are synchronous, so none is ever left half done. */
  close(): void {
    if (this.closedBy) return;
    const reason = (this.closedBy = new PendulumError('UNAVAILABLE', 'the master is shutting down'));
    this.master.services.pool.close();
    this.master.services.relay.close();
    for (const runner of this.master.simulations.all()) {
      // A checkpoint lets a later release go on from this very state, whatever its physics.
      runner.history.extras.wantsCheckpoint = true;
      runner.executor.commitOrPause();
      runner.end(reason);
    }
  }

  private checkDisk(): void {
    const { store, logger } = this.master.services;
    store.checkRoom();
    const problem = store.problem();
    if (problem === this.diskProblem) return;
    this.diskProblem = problem;
    if (problem === undefined) logger.info('the store has room again');
    else logger.warn(problem);
    for (const runner of this.master.simulations.all()) runner.changes.raise();
    for (const listener of this.healthListeners) listener();
  }

  private announceChange(instanceId?: number): void {
    if (this.closedBy) return;
    for (const runner of this.master.simulations.all()) runner.onClusterChange(instanceId);
    for (const listener of this.healthListeners) listener();
  }
}
