import { readMessage, topicFilters } from '../interlock/messages.js';
import { PendulumError } from '../model/errors.js';
import {
  UNARY_CALLS,
  WATCH_CALLS,
  type MasterApi,
  type RequestOf,
  type ResponseOf,
  type UnaryMethod,
  type WatchMethod,
} from './api.js';
import type { Call, Master } from './calls/call.js';
import { InstancePool } from './lockstep/instance-pool.js';
import type { Bus, Clock, InstanceLink, Logger } from './ports.js';
import type { Services } from './services.js';
import { Simulations } from './simulations.js';

export interface CoordinatorOptions {
  cluster: string;
  clock: Clock;
  bus: Bus;
  links: InstanceLink[];
  logger: Logger;
}

/** All that a master does. It routes calls, answers and MQTT messages to the simulations they are for. */
export class Coordinator implements MasterApi {
  private readonly master: Master;
  private readonly healthListeners: (() => void)[] = [];
  private closedBy: PendulumError | undefined;

  constructor({ cluster, clock, bus, links, logger }: CoordinatorOptions) {
    const pool = new InstancePool({
      cluster,
      epoch: Math.floor(clock.wallMs()),
      links,
      clock,
      logger,
      onAnswer: (instanceId, answer) => simulations.find(answer.simulation)?.onAnswer(instanceId, answer),
      onChange: (instanceId) => this.announceChange(instanceId),
      onBeat: () => simulations.all().forEach((runner) => runner.onBeat()),
    });
    const services: Services = { cluster, clock, logger, bus, pool, isBrokerUp: false, stopCount: 0 };
    const simulations = new Simulations(services);
    this.master = { services, simulations };

    const setBrokerUp = (isUp: boolean): void => {
      services.isBrokerUp = isUp;
      this.announceChange();
    };
    bus.open([...topicFilters(cluster, 'ack/+'), ...topicFilters(cluster, 'collision/+')], {
      onUp: () => setBrokerUp(true),
      onDown: () => setBrokerUp(false),
      onMessage: (message) => {
        const heard = readMessage(cluster, message);
        if (heard) simulations.find(heard.simulation)?.hear(heard);
      },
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
    return (WATCH_CALLS[method] as Call<unknown, AsyncIterable<ResponseOf<Method>>>)(
      request,
      this.master,
      method,
      signal,
    );
  }

  /** Empty when healthy. */
  problems(): string[] {
    const { pool, isBrokerUp } = this.master.services;
    return [...pool.problems(), ...(isBrokerUp ? [] : ['the MQTT broker is not connected'])];
  }

  onHealthChange(listener: () => void): void {
    this.healthListeners.push(listener);
  }

  /** Ticks are synchronous, so none is ever left half done. */
  close(): void {
    const reason = (this.closedBy = new PendulumError('UNAVAILABLE', 'the master is shutting down'));
    this.master.services.pool.close();
    for (const runner of this.master.simulations.all()) runner.end(reason);
  }

  private announceChange(instanceId?: number): void {
    if (this.closedBy) return;
    for (const runner of this.master.simulations.all()) runner.onClusterChange(instanceId);
    for (const listener of this.healthListeners) listener();
  }
}
