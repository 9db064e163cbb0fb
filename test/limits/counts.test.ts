import { expect } from 'chai';
import { LIMITS } from '../../src/core/basics/limits.js';
import { check } from '../../src/core/scenario/input-checks.js';
import { scenarioSchema } from '../../src/core/scenario/schema.js';
import { loweredLimits, many } from '../support/limits.js';
import { rejectionOf } from '../support/rpc-server.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const row = (count) => many(count, (index) => ({ pivotX: 50 * index }));
const polygon = (count) =>
  many(count, (index) => ({ x: Math.cos((6 * index) / count), y: Math.sin((6 * index) / count) }));
const EXHAUSTED = 'RESOURCE_EXHAUSTED';

describe('the limits on counts', () => {
  const lower = loweredLimits();

  it('refuse a list that is too long without looking at its items', () => {
    const lists = { pendulums: 200_000, obstacles: 10_000, events: 500_000, participants: 100 };
    for (const [field, most] of Object.entries(lists)) {
      expect(check(scenarioSchema, { [field]: Array(most + 1).fill(null) }, 'scenario').errors).to.deep.equal([
        `${field} is a list of ${most + 1}; it must be a list of at most ${most}`,
      ]);
    }
  });

  it('name the first faults of a long list by their places, and look no further', () => {
    // zod rewires a schema at its first use.
    check(scenarioSchema, { pendulums: row(1) }, 'scenario');
    const { errors } = check(
      scenarioSchema,
      { pendulums: many(100_000, (index) => ({ mass: index < 2500 ? 1 : -1 })) },
      'scenario',
    );
    expect(errors[0]).to.match(/^pendulums\[2500\]\.mass is -1/);
    expect(errors.length).to.be.within(1000, 2000);
    expect(check(scenarioSchema, { pendulums: row(2500) }, 'scenario').value.pendulums).to.deep.equal(row(2500));
  });

  it('refuse long names and shapes of too many vertices', async () => {
    const { refuses } = await virtualCluster();
    const [name, invalid] = ['x'.repeat(65), 'INVALID_ARGUMENT'];
    await refuses('CreateSimulation', { simulation: name }, invalid, /at most 64/);
    await refuses('Fork', { name }, invalid, /1 to 64/);
    await refuses('CreateCheckpoint', { name }, invalid, /1 to 64/);
    await refuses('LoadScenario', { scenario: { participants: [name] } }, invalid, /1 to 64/);
    await refuses('Clear', { requestId: name + name }, invalid, /at most 128/);
    await refuses('ConfigurePendulum', { pendulum: { id: 0, vertices: polygon(65) } }, invalid, /at most 64/);
  });

  it('count the vertices that defaults give, and those of events, pending or not', async () => {
    const { call, refuses } = await virtualCluster();
    const defaults = { vertices: polygon(64) };
    await refuses(
      'LoadScenario',
      { scenario: { defaults, pendulums: row(16_000) } },
      EXHAUSTED,
      /1024000 vertices; at most 1000000/,
    );
    lower({ totalVertices: 200 });
    await call('LoadScenario', { scenario: { defaults, pendulums: row(1) } });
    await call('AddEvents', { events: [{ addPendulum: { id: 1, pivotX: 99 } }] });
    await refuses('AddEvents', { events: [{ time: 1, addPendulum: { id: 2 } }] }, EXHAUSTED, /256 vertices/);
    await refuses('ConfigurePendulum', { pendulum: { id: 2 } }, EXHAUSTED, /256 vertices/);
    await call('ConfigurePendulum', { pendulum: { id: 1, pivotX: 99, vertices: polygon(3) } });
  });

  it('count the shapes that a reset would bring back', async () => {
    const { call, refuses } = await virtualCluster({ defaults: { vertices: polygon(64) }, pendulums: row(2) });
    lower({ totalVertices: 128 });
    await call('AddEvents', { events: [{ removePendulum: { pendulum: 0 } }] });
    await refuses('ConfigurePendulum', { pendulum: { id: 2, pivotX: -99 } }, EXHAUSTED, /192 vertices/);
  });

  it('count the journal that a reader of the past holds', async () => {
    const { call, streamed } = await virtualCluster({ pendulums: row(10) });
    await call('Start', { manual: true });
    const torques = many(10, (pendulum) => ({ pendulum, torque: 0.01 }));
    for (let step = 0; step < 60; step++) await call('StepOnce', { torques });
    lower({ heldItems: 200 });
    for (const method of ['GetTrajectory', 'ExportRun'])
      expect(await rejectionOf(streamed(method))).to.include({ code: EXHAUSTED });
    expect(await streamed('GetTrajectory', { toTime: 0.1 })).to.have.length(7);
  });

  it('refuse one more pendulum, event, checkpoint or simulation', async () => {
    const { call, refuses } = await virtualCluster({ pendulums: PAIR, events: [{ time: 1, pause: {} }] });
    lower({ pendulums: 2, pendingEvents: 1, checkpoints: 1, simulations: 1 });
    await call('CreateCheckpoint', { name: 'a' });
    await refuses('ConfigurePendulum', { pendulum: { id: 2 } }, EXHAUSTED, /already 2 pendulums/);
    await refuses('AddEvents', { events: [{ time: 1, pause: {} }] }, EXHAUSTED, /at most 1 may be pending/);
    await refuses('CreateCheckpoint', { name: 'b' }, EXHAUSTED, /already 1 checkpoints/);
    await refuses('CreateSimulation', { simulation: 'b' }, EXHAUSTED, /already 1 simulations/);
  });

  it('bound what a master holds, by whichever call it grows', async () => {
    const { call, refuses, streamed } = await virtualCluster({ pendulums: row(60) });
    await call('CreateCheckpoint', { name: 'large' });
    await call('LoadScenario', { scenario: { pendulums: row(50) } });
    await call('Fork', { name: 'other' });
    lower({ heldItems: 100 });
    const full = /holds 100 bodies, events and vertices, and this would add \d+; at most 100/;
    await refuses('Fork', { name: 'third' }, EXHAUSTED, full);
    await refuses('CreateSimulation', { simulation: 'third', scenario: { pendulums: PAIR } }, EXHAUSTED, full);
    await refuses('LoadScenario', { scenario: { pendulums: row(51) } }, EXHAUSTED, full);
    await refuses('ConfigurePendulum', { pendulum: { id: 50, pivotX: -99 } }, EXHAUSTED, full);
    await refuses('AddEvents', { events: [{ time: 1, pause: {} }] }, EXHAUSTED, full);
    await refuses('RestoreCheckpoint', { name: 'large' }, EXHAUSTED, full);
    for (const method of ['WatchState', 'GetTrajectory', 'ExportRun'])
      expect((await rejectionOf(streamed(method))).message).to.match(full);
    await call('LoadScenario', { scenario: { pendulums: row(50) } });
    await call('DeleteSimulation', { simulation: 'other' });
    await call('RestoreCheckpoint', { name: 'large' });
  });

  it('bound the past that is kept in memory', async () => {
    lower({ scratchStoreBytes: 2 ** 17 });
    const { call } = await virtualCluster();
    const create = (index) =>
      call('CreateSimulation', { simulation: `s${index}`, durable: false, scenario: { pendulums: row(500) } });
    const fill = async (index = 0) => index < 100 && (await create(index)) && fill(index + 1);
    expect((await rejectionOf(fill())).message).to.match(/not durable have filled the memory/);
    await call('DeleteSimulation', { simulation: 's0' });
    await create(0);
  });

  it('refuse a trajectory of too many samples', async () => {
    const { call, streamed } = await virtualCluster({ pendulums: row(1) });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 11 });
    const { message } = await rejectionOf(streamed('GetTrajectory', { rate: 1e6 }));
    expect(message).to.equal('rate is 1000000, which over 11 s makes 11000000 samples; at most 10000000 are allowed');
  });

  for (const [method, most] of Object.entries({ WatchState: LIMITS.watchers, GetTrajectory: LIMITS.pastReaders })) {
    it(`refuse more than ${most} of ${method}, until one is cancelled or ends`, async () => {
      const { master } = await virtualCluster({ pendulums: PAIR });
      const open = (controller = new AbortController()) => ({
        controller,
        items: master.watch(method, {}, controller.signal),
      });
      const [cancelled, left] = many(most, () => open());
      expect(open).to.throw(new RegExp(`^${most} .* are already open`));
      cancelled.controller.abort();
      await left.items.next();
      await left.items.return();
      many(2, () => open());
      expect(open).to.throw(/already open/);
    });
  }

  it('refuse a call when too many wait', async () => {
    const { call, master, refuses, clock } = await virtualCluster({ pendulums: PAIR, participants: ['silent'] });
    lower({ waitingCalls: 3 });
    await call('Start', { manual: true });
    for (let count = 0; count < 4; count++) master.call('AdvanceTime', { seconds: 1 }).catch(() => undefined);
    await clock.pass(100);
    await refuses('StepOnce', {}, EXHAUSTED, /3 calls already wait/);
  });

  it("let a crowd of readers delay only their own simulation's reads", async () => {
    const { call, master, clock } = await virtualCluster({ pendulums: row(1000) });
    await call('CreateSimulation', { simulation: 'other' });
    const order = [];
    const read = (simulation, signal?) =>
      master.call('GetState', { simulation }, signal).then(() => order.push(simulation));
    const crowd = many(20, () => read('default'));
    const leaver = new AbortController();
    const left = rejectionOf(read('default', leaver.signal));
    leaver.abort();
    clock.after(0, () => void read('other'));
    await clock.resultOf(Promise.all(crowd));
    expect(order).to.have.length(21);
    expect(order.indexOf('other')).to.be.below(3);
    expect((await left).code).to.equal('CANCELLED');
  });
});
