import { InstanceInterlock } from '../../../interlock/instance-interlock.js';
import { readMessage, topicFilters, topicOf } from '../../../interlock/messages.js';
import { messageOf } from '../../../../core/basics/errors.js';
import { LISTED } from '../../../../core/basics/limits.js';
import type { Answer, Hello, FlightRequest, FlightResponse, Order } from '../../../common/master-instance-messages.js';
import type { PendulumState } from '../../../../core/model/state-types.js';
import { DEFAULT_SIMULATION } from '../../../../core/model/scenario.js';
import { withinBudget } from '../../../../core/basics/work-budget.js';
import { PHYSICS_VERSION } from '../../../../core/dynamics/physics-version.js';
import { Portion } from './owned-mechanisms.js';
import { flawOf } from './validate-flight-order.js';
import type { Bus, BusMessage, Logger } from '../../../coordinator/io-interfaces.js';

export interface InstanceOptions {
  cluster: string;
  instanceId: number;
  pid: number;
  bus: Bus;
  logger: Logger;
}

export interface InstanceState {
  instanceId: number;
  time: number;
  isStopped: boolean;
  pendulums: PendulumState[];
  nextId?: number;
}

const NO_FLIGHTS = new Float64Array(0);

/** All that an instance does: it flies its portion of each simulation, and obeys and acks the interlock. */
export class InstanceNode {
  isBrokerConnected = false;
  private readonly portions = new Map<string, Portion>();
  private readonly healthListeners: (() => void)[] = [];
  private epoch = 0;
  /** The stream that was welcomed last. */
  private master: symbol | undefined;

  constructor(private readonly options: InstanceOptions) {
    const setConnected = (isConnected: boolean): void => {
      this.isBrokerConnected = isConnected;
      for (const listener of this.healthListeners) listener();
    };
    options.bus.open(topicFilters(options.cluster, 'collision/+'), {
      onUp: () => setConnected(true),
      onDown: () => setConnected(false),
      onMessage: (message) => this.hear(message),
    });
  }

  onHealthChange(listener: () => void): void {
    this.healthListeners.push(listener);
  }

  /** Returns what answers the requests of one stream. */
  connect(): (request: FlightRequest) => FlightResponse {
    const stream = Symbol('stream');
    return ({ hello, orders, forget }) => {
      const { pid } = this.options;
      if (hello) {
        const refusal = this.greet(hello, stream);
        return { welcome: { pid, epoch: this.epoch, refusal }, answers: [] };
      }
      if (this.master !== stream)
        return { welcome: { pid, epoch: this.epoch, refusal: 'it serves a newer master' }, answers: [] };
      for (const simulation of forget) this.portions.delete(simulation);
      return { answers: orders.map((order) => this.carryOut(order)) };
    };
  }

  state(simulation: string | undefined, fromId = 0): InstanceState {
    const portion = this.portions.get(simulation === undefined || simulation === '' ? DEFAULT_SIMULATION : simulation);
    const pendulums = portion?.pendulums().filter(({ id }) => id >= fromId) ?? [];
    return {
      instanceId: this.options.instanceId,
      time: portion?.time ?? 0,
      isStopped: portion?.interlock.isStopped ?? false,
      pendulums: pendulums.slice(0, LISTED.pendulums),
      nextId: pendulums.at(LISTED.pendulums)?.id,
    };
  }

  private greet(hello: Hello, stream: symbol): string {
    const { cluster, instanceId, logger } = this.options;
    if (hello.cluster !== cluster) return `it belongs to cluster "${cluster}", not "${hello.cluster}"`;
    if (hello.instanceId !== instanceId) return `it is instance ${instanceId}, not ${hello.instanceId}`;
    if (hello.physicsVersion !== PHYSICS_VERSION)
      return `it has physics version ${PHYSICS_VERSION}, not ${hello.physicsVersion}`;
    if (!Number.isSafeInteger(hello.epoch)) return `the epoch ${hello.epoch} is not a whole number`;
    if (hello.epoch < this.epoch) return 'it serves a newer master';
    if (this.master !== stream) {
      // The master loads everything afresh on a new stream.
      this.portions.clear();
      logger.info('master connected', { epoch: hello.epoch });
    }
    this.epoch = hello.epoch;
    this.master = stream;
    return '';
  }

  private carryOut(order: Order): Answer {
    const { simulation, generation, baseGeneration, ticks, stopId, isStopped } = order;
    const answer = (refusal: string, flights: Float64Array = NO_FLIGHTS): Answer => ({
      simulation,
      generation,
      flights,
      refusal,
    });
    let portion = this.portions.get(simulation);
    if (portion && generation <= portion.generation) return answer('the order is out of date');
    const flaw = flawOf(order, baseGeneration === 0 ? 0 : (portion?.rowCount ?? 0));
    if (flaw) return answer(flaw);
    if (baseGeneration === 0)
      this.portions.set(simulation, (portion = new Portion(new InstanceInterlock({ stopId, isStopped }))));
    else if (portion?.generation !== baseGeneration) return answer('it lacks the order that this one builds on');
    if (ticks > 0 && portion.interlock.isStopped) return answer('the interlock has stopped it');
    const committed = portion;
    try {
      portion.commit(order);
      return answer('', ticks > 0 ? withinBudget(() => committed.fly(ticks)) : NO_FLIGHTS);
    } catch (error) {
      this.portions.delete(simulation);
      return answer(messageOf(error));
    }
  }

  private hear(message: BusMessage): void {
    const { cluster, instanceId, bus } = this.options;
    const heard = readMessage(cluster, message);
    if (heard?.kind !== 'command') return;
    const { simulation, stopId, isStop } = heard;
    const portion = this.portions.get(simulation);
    if (!portion?.interlock.hear({ stopId, isStopped: isStop }) || portion.isEmpty) return;
    const status = isStop ? 'stopped' : 'restarted';
    const payload = JSON.stringify({ instanceId, status, stopId });
    bus.publish({ topic: topicOf(cluster, simulation, `ack/${status}`), payload, qos: 0, retain: false });
  }
}
