import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { WorkerReport } from '../worker-messages.js';
import type { Entry } from './simulation-entry.js';

/** One master's figures. Only the histograms are fed by the workers' reports; the rest is read off when asked for. */
export class Metrics {
  recoveredSimulations = 0;
  private readonly registry = new Registry();

  private readonly tickDuration = new Histogram({
    name: 'pendulum_tick_duration_seconds',
    help: "The master's working time for a tick, as the mean of each slice of ticks.",
    buckets: [1e-6, 1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.008, 0.016, 0.05, 0.25, 1],
    registers: [this.registry],
  });

  private readonly ackLatency = new Histogram({
    name: 'pendulum_ack_latency_seconds',
    help: 'From publishing an interlock command to each awaited ack.',
    labelNames: ['command', 'source'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [this.registry],
  });

  constructor() {
    // So that a rate over the first acks has a start.
    for (const command of ['stop', 'restart'])
      for (const source of ['instance', 'participant']) this.ackLatency.zero({ command, source });
  }

  observe({ tickSeconds, ackTimings }: WorkerReport): void {
    for (const seconds of tickSeconds) this.tickDuration.observe(seconds);
    for (const { command, source, seconds } of ackTimings) this.ackLatency.observe({ command, source }, seconds);
  }

  /** In Prometheus's text format. */
  async text(
    entries: readonly Entry[],
    instances: readonly { restarts: number }[],
    watcherCount: number,
  ): Promise<string> {
    const present = new Registry();
    const registers = [present];
    const usable = entries.filter(({ summary, failure }) => summary && !failure);
    const bySimulation = (Kind: typeof Counter | typeof Gauge, name: string, help: string, read: Reading): void => {
      const metric = new Kind({ name, help, labelNames: ['simulation'], registers });
      for (const entry of usable) metric.inc({ simulation: entry.name }, read(entry));
    };
    bySimulation(Counter, 'pendulum_ticks_total', 'Ticks computed.', ({ totals }) => totals.ticks);
    bySimulation(Counter, 'pendulum_collisions_total', 'Collisions met.', ({ totals }) => totals.collisions);
    bySimulation(
      Counter,
      'pendulum_solver_iterations_total',
      'Linear solves for impacts, resting contact and overlaps.',
      ({ totals }) => totals.solverIterations,
    );
    bySimulation(Counter, 'pendulum_loop_samples_total', 'Samples of the loop.', ({ totals }) => totals.samples);
    bySimulation(
      Counter,
      'pendulum_loop_missed_samples_total',
      'Samples that the controller did not answer in time.',
      ({ totals }) => totals.missedSamples,
    );
    bySimulation(
      Counter,
      'pendulum_loop_late_samples_total',
      'Samples that the master was late with.',
      ({ totals }) => totals.lateSamples,
    );
    bySimulation(
      Gauge,
      'pendulum_tick_lag_seconds',
      'Wall time by which a paced run is late.',
      ({ usage }) => usage?.lagSeconds ?? 0,
    );
    bySimulation(
      Gauge,
      'pendulum_achieved_time_scale_ratio',
      'Simulated seconds a wall second.',
      ({ usage }) => usage?.achievedTimeScale ?? 0,
    );

    const recoveries = new Counter({
      name: 'pendulum_recoveries_total',
      help: 'Instances that came back as a new process, and simulations that this master took up from the store.',
      labelNames: ['kind'],
      registers,
    });
    for (const { restarts } of instances) recoveries.inc({ kind: 'instance' }, restarts);
    recoveries.inc({ kind: 'simulation' }, this.recoveredSimulations);
    const help = 'Open WatchState and WatchCollisions streams.';
    new Gauge({ name: 'pendulum_watchers', help, registers }).set(watcherCount);
    return await Registry.merge([this.registry, present]).metrics();
  }
}

type Reading = (entry: Entry) => number;
