import { expect } from 'chai';
import { EngineRun } from '../support/engine.js';
import { rejectionOf } from '../support/rpc-server.js';
import { PAIR } from '../support/virtual-cluster.js';
import { FaultyCluster } from './faulty-cluster.js';

const SMALL = { maxTime: 0, onCollision: 'bounce', pendulums: PAIR };
const row = (count, fields = {}) => Array.from({ length: count }, (_, id) => ({ pivotX: 50 * id, ...fields }));
const LARGE = { ...SMALL, pendulums: row(6_000) };
/** Few bodies, whose ticks are costly. */
const FAST = { ...SMALL, onCollision: 'pass-through', pendulums: row(200, { angularVelocity: 1e4 }) };
const STOP = 'pendulum/collision/stop';

describe("a master's workers", () => {
  let cluster, clock;

  beforeEach(async () => {
    cluster = new FaultyCluster({ instanceCount: 2 });
    ({ clock } = cluster);
    await clock.until(() => cluster.isHealthy);
    await call('LoadScenario', { scenario: SMALL });
  });

  afterEach(() => {
    cluster.close();
    expect(cluster.violations).to.deep.equal([]);
  });

  const call = (method, request?) => cluster.call(method, request);
  const begin = (method, request = {}, signal?, caller?) =>
    cluster.master.coordinator.call(method, request, signal, caller);
  const entryOf = (name = 'default') => cluster.master.coordinator.parts.registry.get(name);
  const dutyOf = (name?) => entryOf(name).worker?.duty;
  const move = (duty) => cluster.master.coordinator.parts.registry.move(entryOf(), duty);
  const workerOf = (name) =>
    cluster.master.workers.find(({ isAlive, worker }) => isAlive && worker.simulations.find(name));
  const published = (wanted) =>
    cluster.broker.published.filter(({ topic }) => topic === wanted).map(({ payload }) => JSON.parse(payload));

  it('give each large simulation one of its own, by whichever call it grows, and take it back once it is small', async () => {
    await call('CreateSimulation', { simulation: 'made', scenario: LARGE });
    await call('CreateSimulation', { simulation: 'loaded', durable: false });
    const { state } = await call('LoadScenario', { simulation: 'loaded', scenario: LARGE });
    expect(state).to.include({ pendulumCount: 6_000, isDurable: false, timeline: 1 });
    expect(['default', 'made', 'loaded'].map(dutyOf)).to.deep.equal(['light', 'heavy', 'heavy']);
    expect(entryOf('made').worker).to.not.equal(entryOf('loaded').worker);

    await call('Clear', { simulation: 'loaded' });
    await clock.until(() => dutyOf('loaded') === 'light', 5_000);
    await clock.pass(31_000);
    expect(
      cluster.master.workers.filter(({ isAlive }) => isAlive),
      'the light one, and that of "made"',
    ).to.have.length(2);
  });

  it('move a small simulation whose tick turns out to be heavy, in mid-advance and to the same bits', async () => {
    const events = FAST.pendulums.map((_, pendulum) => ({ time: 0.105, set: { pendulum, angularVelocity: 1e4 } }));
    const scenario = { ...FAST, pendulums: row(200), events };
    await call('LoadScenario', { scenario });
    const { timeline } = (await call('Start', { manual: true })).state;
    expect(dutyOf()).to.equal('light');
    const { state, eventsExecuted } = await call('AdvanceTime', { seconds: 0.12 });
    expect([dutyOf(), eventsExecuted]).to.deep.equal(['heavy', 200]);
    expect(state).to.include({ timeline, stateHash: EngineRun.start(scenario).to(0.12).state().stateHash });
  });

  it('keep calls in their order, and watches going, through a move', async () => {
    await call('Start', { manual: true });
    const numbers = [];
    const watch = cluster.master.coordinator.watch('WatchCollisions', {}, new AbortController().signal);
    void (async () => {
      for await (const { collision, missed } of watch) numbers.push(collision.number + missed);
    })();
    const advances = [begin('AdvanceTime', { seconds: 2 }), begin('AdvanceTime', { seconds: 1 })];
    await clock.until(() => numbers.length > 0);
    move('heavy');
    advances.push(begin('AdvanceTime', { seconds: 4 }));
    const replies = await clock.resultOf(Promise.all(advances));
    await clock.pass(10);
    const whole = EngineRun.start(SMALL).to(7);
    expect([dutyOf(), ...replies.map(({ state }) => state.time)]).to.deep.equal(['heavy', 2, 3, 7]);
    expect(replies.flatMap(({ collisions }) => collisions)).to.have.length(whole.collisions.length);
    expect(numbers).to.deep.equal(whole.collisions.map(({ number }) => number));
  });

  it('leave a simulation where it is while the disk is full, and do its heavy work there', async () => {
    await call('LoadScenario', { scenario: { ...SMALL, pendulums: row(3_000) } });
    await call('Start', { manual: true });
    const torques = row(3_000).map((_, pendulum) => ({ pendulum, torque: 0.1 }));
    for (let step = 0; step < 2; step++) await call('StepOnce', { torques });
    cluster.isDiskFull = true;
    const pieces = cluster.master.coordinator.watch('ExportRun', {}, new AbortController().signal);
    expect((await clock.resultOf(pieces.next())).value.data).to.not.have.length(0);
    expect(dutyOf()).to.equal('light');
  });

  it('publish an emergency stop, and answer for the others, while its own worker is held up', async () => {
    await call('CreateSimulation', { simulation: 'large', scenario: LARGE });
    await call('Start');
    await clock.pass(1_000);
    const worker = workerOf('default');
    worker.holdUp();
    const reset = begin('Reset');
    cluster.broker.press(STOP);
    await clock.pass(15);
    const [relayed] = published(STOP);
    expect(relayed).to.include({ reason: 'emergency' });
    expect((await call('GetState', { simulation: 'large' })).state.pendulumCount).to.equal(6_000);
    const { simulations } = await call('ListSimulations');
    expect(simulations.map(({ problems }) => problems.join())).to.deep.equal([
      'its worker is busy, so this is how it stood 2 s ago',
      '',
    ]);

    worker.letGo();
    await clock.resultOf(reset);
    await clock.pass(1_100);
    const { lastStop, waitingFor } = await cluster.state();
    expect([lastStop.stopId, waitingFor]).to.deep.equal([relayed.stopId, ['emergency release']]);
    expect(published('pendulum/collision/restart')).to.deep.equal([]);
  });

  for (const [kind, scenario] of Object.entries({ small: SMALL, large: LARGE })) {
    it(`hold a ${kind} simulation for a stop that came while it was being made`, async () => {
      const worker = workerOf('default');
      worker.holdUp();
      const made = begin('CreateSimulation', { simulation: 'new', scenario });
      cluster.broker.press('pendulum/sim/new/collision/stop');
      await clock.pass(15);
      worker.letGo();
      await clock.resultOf(made);
      await clock.pass(1_100);
      expect((await call('GetState', { simulation: 'new' })).state.waitingFor).to.deep.equal(['emergency release']);
      expect(published('pendulum/sim/new/collision/restart')).to.deep.equal([]);
    });
  }

  it('restart the devices for a stop that came and was released while their simulation was being made', async () => {
    const worker = workerOf('default');
    worker.holdUp();
    const made = begin('CreateSimulation', { simulation: 'new', scenario: SMALL });
    const { hold } = await call('EmergencyStop', { simulation: 'new' });
    await clock.pass(15);
    await call('Release', { simulation: 'new', stopId: hold.stopId });
    cluster.broker.press('pendulum/sim/new/collision/restart');
    await clock.pass(15);
    worker.letGo();
    await clock.resultOf(made);
    await clock.pass(1_100);
    const [{ stopId }] = published('pendulum/sim/new/collision/stop');
    expect(published('pendulum/sim/new/collision/restart').at(-1)).to.include({ stopId });
  });

  it('restart no device for a Start that came before the release, and waited for its simulation to move', async () => {
    const { hold } = await call('EmergencyStop');
    await clock.pass(100);
    const [worker, { registry }] = [workerOf('default'), cluster.master.coordinator.parts];
    worker.holdUp();
    registry.move(registry.get('default'), 'heavy');
    const started = begin('Start');
    await clock.pass(15);
    await call('Release', { stopId: hold.stopId });
    worker.letGo();
    expect((await clock.resultOf(started)).state).to.include({ isRunning: true, emergency: 'released' });
  });

  it('publish the stop of a button that chatters, while its worker is busy', async () => {
    workerOf('default').holdUp();
    for (let count = 0; count < 5; count++) await (cluster.broker.press(STOP), clock.pass(3));
    expect(published(STOP)).to.have.length(1);
  });

  it('let go of the name of a simulation whose making was bounced, and then refused', async () => {
    const scenario = { ...LARGE, restitution: 2 };
    expect(await rejectionOf(call('CreateSimulation', { simulation: 'new', scenario }))).to.include({
      code: 'INVALID_ARGUMENT',
    });
    await call('CreateSimulation', { simulation: 'new', scenario: SMALL });
  });

  it('say that a restart does not count while the simulation is unusable', async () => {
    cluster.broker.press(STOP);
    for (let count = 0; count < 3; count++) {
      workerOf('default').kill();
      await clock.pass(100);
    }
    cluster.violations.splice(0);
    await call('Release', { stopId: published(STOP).at(-1).stopId });
    cluster.broker.press('pendulum/collision/restart');
    await clock.pass(100);
    expect(cluster.logs.at(-1)).to.include('did not count: the simulation is unusable');
    expect((await call('Clear')).state.emergency).to.equal('released');
    await call('Start');
    await clock.pass(100);
    expect(published('pendulum/collision/restart').at(-1)).to.include({ stopId: published(STOP).at(-1).stopId });
  });

  it('recover only the simulations of one that dies, those that are not durable too, with their holds', async () => {
    await call('CreateSimulation', { simulation: 'large', scenario: LARGE });
    await call('CreateSimulation', { simulation: 'fleeting', scenario: SMALL, durable: false });
    await call('Start', { simulation: 'fleeting', manual: true });
    const { state } = await call('AdvanceTime', { simulation: 'fleeting', seconds: 1 });
    const worker = workerOf('default');
    worker.holdUp();
    cluster.broker.press(STOP);
    const lost = rejectionOf(begin('GetState'));
    await clock.pass(5);
    worker.kill();
    expect(await clock.resultOf(lost)).to.include({ code: 'UNAVAILABLE' });
    expect((await call('GetState', { simulation: 'fleeting' })).state).to.include({
      stateHash: state.stateHash,
      timeline: state.timeline + 1,
    });
    expect((await call('GetState')).state.waitingFor).to.include('emergency release');
    expect((await call('GetState', { simulation: 'large' })).state.timeline).to.equal(0);
  });

  it('give up on a simulation that keeps dying, and say how to go on', async () => {
    for (let count = 0; count < 3; count++) {
      workerOf('default').kill();
      await clock.pass(100);
    }
    expect(cluster.violations.splice(0)).to.deep.equal([(await rejectionOf(call('GetState'))).message]);
    expect((await rejectionOf(call('GetState'))).message).to.match(/has failed 3 times .* clear it or load a scenario/);
    expect((await call('Clear')).state.phase).to.equal('idle');
  });

  it('let tokens take turns at validating large scenarios', async () => {
    const order = [];
    const validate = (caller) =>
      begin('Validate', { scenario: LARGE }, undefined, caller).then(() => order.push(caller));
    await clock.resultOf(Promise.all(['greedy', 'greedy', 'greedy', 'modest'].map(validate)));
    expect(order).to.deep.equal(['greedy', 'modest', 'greedy', 'greedy']);
    expect(dutyOf()).to.equal('light');
  });
});
