import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Master } from '../calls/call.js';
import type { Runner } from '../simulation/runner.js';

/** One master's figures. Only the histograms are fed as things happen; the rest is read off when asked for. */
export class Metrics {
  recoveredSimulations = 0;
  private readonly registry = new Registry();

  readonly tickDuration = new Histogram({
    name: 'pendulum_tick_duration_seconds',
    help: "The master's working time for a tick, as the mean of each slice of ticks.",
    buckets: [1e-6, 1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.008, 0.016, 0.05, 0.25, 1],
    registers: [this.registry],
  });

  readonly ackLatency = new Histogram({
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

  /** In Prometheus's text format. */
  async text({ simulations, services: { pool, streams } }: Master): Promise<string> {
    const present = new Registry();
    const registers = [present];
    const runners = simulations.all();
    const bySimulation = (Kind: typeof Counter | typeof Gauge, name: string, help: string, read: Reading): void => {
      const metric = new Kind({ name, help, labelNames: ['simulation'], registers });
      for (const runner of runners) metric.inc({ simulation: runner.history.name }, read(runner));
    };
    bySimulation(Counter, 'pendulum_ticks_total', 'Ticks computed.', ({ tally }) => tally.ticks);
    bySimulation(Counter, 'pendulum_collisions_total', 'Collisions met.', ({ tally }) => tally.collisions);
    bySimulation(
      Counter,
      'pendulum_solver_iterations_total',
      'Linear solves for impacts, resting contact and overlaps.',
      ({ tally }) => tally.solverIterations,
    );
    bySimulation(Gauge, 'pendulum_tick_lag_seconds', 'Wall time by which a paced run is late.', (runner) =>
      runner.lagSeconds(),
    );
    bySimulation(Gauge, 'pendulum_achieved_time_scale_ratio', 'Simulated seconds a wall second.', (runner) =>
      runner.achievedTimeScale(),
    );

    const recoveries = new Counter({
      name: 'pendulum_recoveries_total',
      help: 'Instances that came back as a new process, and simulations that this master took up from the store.',
      labelNames: ['kind'],
      registers,
    });
    for (const { restarts } of pool.peers) recoveries.inc({ kind: 'instance' }, restarts);
    recoveries.inc({ kind: 'simulation' }, this.recoveredSimulations);
    const help = 'Open WatchState and WatchCollisions streams.';
    new Gauge({ name: 'pendulum_watchers', help, registers }).set(streams.countOf('watchers'));
    return await Registry.merge([this.registry, present]).metrics();
  }
}

type Reading = (runner: Runner) => number;
