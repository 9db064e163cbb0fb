import type { HeardAck, HeardFlaw, Quotation } from '../../interlock/messages.js';
import { PendulumError, type Failure } from '../../../core/basics/errors.js';
import type { Answer } from '../../common/master-instance-messages.js';
import { LIGHT_ALLOWANCE } from '../../../core/basics/work-budget.js';
import { BoundedLog } from '../logging/bounded-log.js';
import type { Store } from '../history/store-interface.js';
import { BEAT_MS } from '../instances/instance-pool.js';
import type { LoopMemory } from '../control-loop/state-across-workers.js';
import type { Clock, Logger } from '../io-interfaces.js';
import { SharedCounters } from '../shared-counters.js';
import {
  forwarding,
  type Briefing,
  type CallMessage,
  type ClusterView,
  type WorkerCommands,
  type WorkerEvents,
  type WorkerSetup,
} from '../worker-messages.js';
import { CallServer, type Codec } from './call-server.js';
import { ClusterMirror } from './cluster-health-copy.js';
import { mustShedCollisions } from './collision-memory-limit.js';
import { HeldItems } from './memory-quota.js';
import type { Runner } from './simulation-loop.js';
import type { Services } from './shared-services.js';
import { Simulations } from './worker-simulations.js';
import { Turns } from './time/fair-turns.js';

/** The list of simulations falls back on these summaries while a worker is busy. */
const BEATS_BETWEEN_SUMMARIES = 10;

export interface WorkerParts {
  clock: Clock;
  store: Store;
  scratchStore: Store;
  codec?: Codec;
  isAlone?: boolean;
}

/** All that a worker does: it hands each of the main thread's messages to the simulation or the call that it is for. */
export class SimulationWorker implements WorkerCommands {
  readonly simulations: Simulations;
  private readonly services: Services;
  private readonly calls: CallServer;
  /** The version of each runner's changes when its state was last reported. */
  private readonly summarised = new WeakMap<Runner, number>();
  private beatCount = 0;

  constructor({ index, isLight, view, ...setup }: WorkerSetup, events: WorkerEvents, { codec, ...parts }: WorkerParts) {
    const counters = new SharedCounters(setup.counters);
    this.services = {
      ...parts,
      events,
      logger: new BoundedLog(
        forwarding<Logger>((level, [message, fields]) => events.onLog(level, message as string, fields as object)),
        parts.clock,
      ),
      turns: new Turns(parts.clock),
      cluster: new ClusterMirror(view, counters, events),
      held: new HeldItems(counters, index),
      checkpointEveryMs: setup.checkpointEveryMs,
      allowance: isLight ? LIGHT_ALLOWANCE : Infinity,
      timings: { tickSeconds: [], ackTimings: [] },
    };
    this.simulations = new Simulations(this.services);
    this.calls = new CallServer(this.services, this.simulations, codec);
  }

  call(message: CallMessage): void {
    void this.calls.serve(message);
  }

  pull(id: number, itemCount: number): void {
    this.calls.pull(id, itemCount);
  }

  abort(id: number, reason: Failure | undefined): void {
    this.calls.abort(id, reason);
  }

  adopt(simulation: string, briefing: Briefing, isRecovery: boolean, loop?: LoopMemory): void {
    this.simulations.adopt(simulation, briefing, isRecovery, loop);
  }

  wake(simulation: string): void {
    this.simulations.find(simulation)?.wake();
  }

  handOver(simulation: string): void {
    this.simulations.handOver(simulation);
  }

  discard(simulation: string): void {
    this.simulations.discard(simulation);
  }

  updateCluster(view: ClusterView, instanceId?: number): void {
    const { cluster } = this.services;
    const before = cluster.view;
    cluster.view = view;
    const isOnlyNews =
      instanceId === undefined &&
      view.isBrokerUp === before.isBrokerUp &&
      view.isAwaitingBacklog === before.isAwaitingBacklog &&
      view.placement.serial === before.placement.serial;
    for (const runner of this.simulations.all()) {
      if (isOnlyNews) runner.changes.raise();
      else runner.onClusterChange(instanceId);
    }
  }

  answer(instanceId: number, answer: Answer): void {
    this.simulations.find(answer.simulation)?.onAnswer(instanceId, answer);
  }

  hearEmergency(simulation: string, briefing: Briefing): void {
    this.simulations.find(simulation)?.hearEmergency(briefing);
  }

  hearAck(simulation: string, ack: HeardAck | HeardFlaw, quotation: Quotation, heardAtMs: number): void {
    this.simulations.find(simulation)?.hearAck(ack, quotation, heardAtMs);
  }

  report(purpose: 'beat' | 'metrics' | 'states'): void {
    const { events, timings } = this.services;
    const runners = this.simulations.all();
    if (purpose === 'beat') this.beat(runners);
    const isSummaryDue = purpose === 'beat' && ++this.beatCount % BEATS_BETWEEN_SUMMARIES === 0;
    events.onReport({
      usages: this.simulations.takeUsages(),
      states: runners.flatMap((runner) => {
        const isWanted =
          purpose === 'states' || (isSummaryDue && this.summarised.get(runner) !== runner.changes.version);
        if (isWanted) this.summarised.set(runner, runner.changes.version);
        return isWanted ? runner.state({ limit: 0 }) : [];
      }),
      tickSeconds: timings.tickSeconds.splice(0),
      ackTimings: timings.ackTimings.splice(0),
    });
  }

  close(): void {
    this.simulations.close(new PendulumError('UNAVAILABLE', 'the master is shutting down'));
    this.services.logger.tellLeftOut();
    this.services.events.onClosed();
  }

  private beat(runners: Runner[]): void {
    const { clock, logger } = this.services;
    logger.beat();
    const shedding = mustShedCollisions(runners.map(({ history }) => history));
    // Spread out, or their commits would all wait for the disk in one go, and hold up every read.
    runners.forEach((runner, index) =>
      clock.after((BEAT_MS * index) / runners.length, () => runner.onBeat(shedding.has(runner.history))),
    );
  }
}
