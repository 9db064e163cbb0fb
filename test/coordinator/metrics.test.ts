import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { seriesIn } from '../support/metrics.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const OWN = '{simulation="default"}';

async function measured(scenario, options?) {
  const cluster = await virtualCluster(scenario, options);
  return { ...cluster, metrics: async () => seriesIn((await cluster.call('GetMetrics')).text) };
}

describe("the master's metrics", () => {
  it('time an ack from the publication, which does not wait for the disk', async () => {
    const { call, clock, store, publish, on } = await measured({ pendulums: PAIR, participants: ['door'] });
    await call('Start');
    await clock.pass(300);
    const commit = store.commit.bind(store);
    let commitBeganAtMs;
    store.commit = (...batch) => {
      commitBeganAtMs ??= clock.nowMs;
      clock.nowMs += 50;
      return commit(...batch);
    };
    await clock.until(() => on('pendulum/collision/stop').length > 0);
    await clock.pass(commitBeganAtMs + 80 - clock.nowMs);
    publish('pendulum/ack/stopped', { participant: 'door' });
    await clock.pass(1);
    expect((await call('ListStops')).stops[0].acks.at(-1).stoppedMs).to.be.closeTo(80.1, 1e-9);
  });

  it('count ticks, collisions, solves and acks, and never go back with time', async () => {
    const { call, metrics } = await measured({ pendulums: PAIR });
    await call('Start', { manual: true });
    const { state } = await call('AdvanceTime', { seconds: 0.5 });
    expect(state.collisionCount).to.equal(1);
    await call('Rewind', { time: 0 });
    await call('AdvanceTime', { seconds: 0.5 });
    const series = await metrics();
    expect(series).to.include({
      [`pendulum_ticks_total${OWN}`]: 60,
      [`pendulum_collisions_total${OWN}`]: 2,
      [`pendulum_solver_iterations_total${OWN}`]: 2,
      'pendulum_ack_latency_seconds_count{command="stop",source="instance"}': 4,
      'pendulum_ack_latency_seconds_count{command="restart",source="instance"}': 4,
    });
    // The virtual broker takes 0.1 ms each way.
    expect(series['pendulum_ack_latency_seconds_sum{command="stop",source="instance"}']).to.be.closeTo(
      4 * 0.0002,
      1e-9,
    );
  });

  it("time a participant's ack", async () => {
    const { clock, publish, metrics } = await measured({ pendulums: PAIR, participants: ['door'] });
    publish('pendulum/collision/stop', {});
    await clock.pass(300);
    for (const participant of ['door', 'door', 'stranger']) publish('pendulum/ack/stopped', { participant });
    await clock.pass(10);
    const series = await metrics();
    expect(series['pendulum_ack_latency_seconds_count{command="stop",source="participant"}']).to.equal(1);
    expect(series['pendulum_ack_latency_seconds_sum{command="stop",source="participant"}']).to.be.closeTo(0.3, 0.001);
  });

  it('show the time scale achieved, the time of a tick, and lag only when the master is late', async () => {
    const { call, clock, master, metrics } = await measured({ maxTime: 0, onCollision: 'bounce', pendulums: PAIR });
    clock.readingMs = 0.01;
    await call('Start', { timeScale: 2 });
    await clock.pass(3000);
    const series = await metrics();
    expect(series[`pendulum_achieved_time_scale_ratio${OWN}`]).to.be.closeTo(2, 0.05);
    expect(series[`pendulum_tick_lag_seconds${OWN}`]).to.be.below(0.02);
    expect(series.pendulum_tick_duration_seconds_sum / series.pendulum_tick_duration_seconds_count).to.be.within(
      1e-5,
      1e-4,
    );
    clock.nowMs += 200;
    expect(seriesIn((await master.call('GetMetrics', {})).text)[`pendulum_tick_lag_seconds${OWN}`]).to.be.closeTo(
      0.2,
      0.02,
    );
  });

  it('follow watchers, recoveries and deletions', async () => {
    const first = await measured({ pendulums: PAIR });
    await first.call('Fork', { name: 'other' });
    first.master.close();
    const { call, master, metrics } = await measured(undefined, { store: first.store });
    const watcher = new AbortController();
    master.watch('WatchState', {}, watcher.signal);
    master.watch('WatchCollisions', {}, watcher.signal);
    expect(await metrics()).to.include({
      pendulum_watchers: 2,
      'pendulum_recoveries_total{kind="simulation"}': 2,
      'pendulum_ticks_total{simulation="other"}': 0,
    });
    watcher.abort();
    await call('DeleteSimulation', { simulation: 'other' });
    expect(await metrics())
      .to.include({ pendulum_watchers: 0 })
      .and.not.have.property('pendulum_ticks_total{simulation="other"}');
  });

  it('are all in the manual', async () => {
    const { call } = await virtualCluster();
    const manual = readFileSync(new URL('../../docs/reference/metrics.md', import.meta.url), 'utf8');
    const names = [...(await call('GetMetrics')).text.matchAll(/^# TYPE (\S+)/gm)].map(([, name]) => name);
    expect(names).to.have.length(12);
    for (const name of names) expect(manual).to.include(`\`${name}\``);
  });
});
