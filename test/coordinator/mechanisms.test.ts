import { expect } from 'chai';
import { runOnCluster } from '../../src/cli/run/on-cluster.js';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { Simulation } from '../../src/library/index.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const SCENARIO = {
  maxTime: 0,
  onCollision: 'bounce',
  carts: [{ id: 'free', mass: 2 }, { id: 'servo' }],
  pendulums: [
    { cart: 'free', angle: 0.4 },
    { parent: 0, rodMass: 0.1 },
    { cart: 'servo', pivotX: 400 },
    { pivotX: 800, angle: 0.2, friction: 0.01 },
  ],
  springs: [{ id: 's', pendulum: 3, anchor: { x: 850, y: 0 }, stiffness: 5 }],
};

async function started(scenario = SCENARIO) {
  const cluster = await virtualCluster(scenario, { instanceCount: 2 });
  await cluster.call('Start', { manual: true });
  return cluster;
}

describe('mechanisms on a cluster', () => {
  it('hold a force and an acceleration from step to step, and take a velocity once', async () => {
    const { call } = await started({ carts: SCENARIO.carts });
    const carts = [
      { cart: 'free', force: 1 },
      { cart: 'servo', velocity: 10, acceleration: -2 },
    ];
    await call('StepOnce', { carts, seconds: 0.25 });
    const [free, servo] = (await call('StepOnce', { seconds: 0.75 })).state.carts;
    const actual = [free.position, free.velocity, servo.position, servo.velocity];
    [25, 50, -90, -190].forEach((value, index) => expect(actual[index]).to.be.closeTo(value, 1e-9));
  });

  it('wait for the ack of an instance that owns only a cart', async () => {
    const { call } = await started({ pauseSeconds: 0, carts: [{ id: 'c', velocity: 10, maxPosition: 5 }] });
    const { acks } = (await call('AdvanceTime', { seconds: 1 })).state.lastStop;
    expect(acks).to.have.length(1);
    expect(acks[0]).to.include.keys('instanceId', 'stoppedMs', 'restartedMs');
  });

  it('refuse a whole step for one wrong input', async () => {
    const { refuses } = await started();
    const step = (input) => ({ torques: [{ pendulum: 0, torque: 1 }], carts: [{ cart: 'free', force: 1 }, input] });
    await refuses('StepOnce', step({ cart: 'servo', force: 1 }), 'INVALID_ARGUMENT', /^carts\[1\]\.force .* a servo/);
    await refuses('StepOnce', step({ cart: 'free', acceleration: 1 }), 'INVALID_ARGUMENT', /only a servo/);
    await refuses('StepOnce', step({ cart: 'free' }), 'INVALID_ARGUMENT', /changes nothing/);
    await refuses('StepOnce', step({ cart: 'gone', force: 1 }), 'NOT_FOUND', /"gone"; it must be the id of a cart/);
  });

  it('refuse an edit that would break the run, or the scenario that Reset returns to', async () => {
    const { call, refuses } = await started();
    const configure = (pendulum, message) => refuses('ConfigurePendulum', { pendulum }, 'INVALID_ARGUMENT', message);
    await refuses('RemovePendulum', { id: 0 }, 'FAILED_PRECONDITION', /pendulum 1 hangs from it/);
    await refuses('RemovePendulum', { id: 3 }, 'FAILED_PRECONDITION', /spring "s" is tied to it/);
    await configure({ id: 0, parent: 1 }, /cycle of parents: 0 → 1 → 0/);
    await configure({ id: 9, cart: 'new' }, /^pendulum\.cart is "new", but there is no cart/);
    await call('AddEvents', { events: [{ addCart: { id: 'new' } }, { removeSpring: { spring: 's' } }] });
    await configure({ id: 9, cart: 'new' }, /^in the scenario, which Reset returns to/);
    await refuses('RemovePendulum', { id: 3 }, 'FAILED_PRECONDITION', /^in the scenario, which Reset returns to/);
  });

  it('are built from nothing and taken apart by events, which say why they fail in the wrong order', async () => {
    const { call } = await started({ maxTime: 0 });
    const act = async (event) => {
      const [{ status, reason }] = (await call('AddEvents', { events: [event] })).events;
      await call('AdvanceTime', { seconds: 0.11 });
      return reason ?? status;
    };
    const build = [
      { addCart: { id: 'c', mass: 1 } },
      { addPendulum: { id: 0, cart: 'c', angle: 1 } },
      { addPendulum: { id: 1, parent: 0 } },
      { addSpring: { id: 's', pendulum: 1, anchor: { x: 90, y: 0 }, stiffness: 3 } },
    ];
    const dismantle = [
      { removeSpring: { spring: 's' } },
      { removePendulum: { pendulum: 1 } },
      { removePendulum: { pendulum: 0 } },
      { removeCart: { cart: 'c' } },
    ];
    for (const event of build.slice(1)) expect(await act(event)).to.match(/but there is no (cart "c"|pendulum [01])$/);
    for (const event of build) expect(await act(event)).to.equal('executed');
    for (const event of build) expect(await act(event)).to.match(/^there is already a /);
    const { carts, springs } = await call('GetScene');
    expect([...carts, ...springs].map(({ id }) => id)).to.eql(['c', 's']);
    expect(await act({ setCart: { cart: 'c', shakeY: 1 } })).to.include('only a servo');
    expect(await act({ set: { pendulum: 0, mass: 0 } })).to.include('no inertia at all');
    for (const event of dismantle.slice(1)) expect(await act(event)).to.include('cannot be removed while');
    for (const event of dismantle) expect(await act(event)).to.equal('executed');
    expect((await call('GetState')).state).to.deep.include({ carts: [], pendulums: [] });
  });

  it('have one past: in the library, a trajectory, a fork, an export, a rewind and a saved scenario', async () => {
    const { call, streamed, exported } = await started();
    const local = new Simulation(SCENARIO);
    const scheduled = [
      { time: 0.33, addSpring: { id: 't', pendulum: 1, otherPendulum: 2, stiffness: 1 } },
      { time: 0.61, addCart: { id: 'late', velocity: 5 } },
      { time: 0.87, removeSpring: { spring: 's' } },
    ];
    const step = async (index, simulation?) => {
      const carts = [
        { cart: 'free', force: index - 4 },
        { cart: 'servo', velocity: 3 * index },
      ];
      const torques = [{ pendulum: 1, torque: index / 10 }];
      return { carts, torques, ...(await call('StepOnce', { simulation, carts, torques, seconds: 0.125 })) };
    };
    await call('AddEvents', { events: scheduled });
    local.addEvents(scheduled);
    const states = [];
    for (let index = 0; index < 8; index++) {
      const { carts, torques, state } = await step(index);
      local.addEvents([...torques.map((set) => ({ set })), ...carts.map((setCart) => ({ setCart }))]);
      local.advance(0.125);
      expect(local.state()).to.deep.include({ stateHash: state.stateHash, carts: state.carts, energy: state.energy });
      states.push(state);
    }
    const last = states[7];
    expect(last.carts.map(({ id }) => id)).to.eql(['free', 'servo', 'late']);

    const samples = await streamed('GetTrajectory', { rate: 1 });
    expect(samples[1]).to.deep.include({ stateHash: last.stateHash, carts: last.carts });
    expect(replayRunFile(await exported()))
      .to.include({ stateHash: last.stateHash })
      .and.not.have.property('mismatch');

    await call('Fork', { name: 'twin', time: 0.625 });
    await call('Rewind', { time: 0.625 });
    for (const simulation of ['twin', 'default']) {
      for (const index of [5, 6, 7])
        expect((await step(index, simulation)).state).to.deep.include({
          stateHash: states[index].stateHash,
          carts: states[index].carts,
        });
    }

    await call('LoadScenario', { scenario: (await call('GetScenario')).scenario });
    await call('Start', { manual: true });
    expect((await step(0)).state.stateHash).to.equal(states[0].stateHash);
  });

  it('start an episode from the position that a cart is given after a reset', async () => {
    const { call } = await started();
    await call('StepOnce', { carts: [{ cart: 'free', force: 9 }], seconds: 1 });
    await call('Reset');
    expect((await call('GetScene')).carts[0]).to.include({ position: 0, velocity: 0, force: 0 });
    await call('AddEvents', { events: [{ setCart: { cart: 'free', position: 7, velocity: -3 } }] });
    const { state } = await call('Start', { manual: true });
    expect(state.carts[0]).to.eql({ id: 'free', position: 7, velocity: -3 });
    expect(state.energy.eventWork).to.equal(0);
  });

  it('list the carts on every page of a state, and none where no pendulums are wanted', async () => {
    const { call } = await started();
    const listed = async (filter) => (await call('GetState', { filter })).state.carts.length;
    expect([await listed({ limit: 1 }), await listed({ fromId: 3 }), await listed({ limit: 0 })]).to.eql([2, 2, 0]);
  });

  for (const [kind, mass, velocity] of [
    ['cart', 2, -25],
    ['servo', undefined, 0],
  ]) {
    it(`stop over MQTT when a ${kind} reaches its end stop`, async () => {
      const carts = [{ id: 'c', mass, velocity: 50, maxPosition: 20 }];
      const { call, on } = await started({ restitution: 0.5, carts, pendulums: [{}] });
      const { collisions, state } = await call('AdvanceTime', { seconds: 1, untilCollision: true });
      expect(collisions[0].time).to.be.closeTo(0.4, 1e-9);
      expect(state.carts[0].velocity).to.be.closeTo(velocity, 1e-9);
      const [stop] = on('pendulum/collision/stop');
      expect(stop.collisions).to.eql([{ cart: 'c', point: collisions[0].point }]);
      expect(on('pendulum/ack/stopped')).to.have.lengthOf(1);
      expect(on('pendulum/collision/restart')).to.have.lengthOf(1);
    });
  }

  it("meet an expectation of a cart's motion, with no pendulum", async () => {
    const cluster = await virtualCluster(undefined, { instanceCount: 1 });
    const position = (value) => ({ time: 1, cart: 'c', position: { value, tolerance: 1e-9 } });
    const check = new ExpectationCheck({ states: [position(50), position(51)] });
    const scenario = { maxTime: 2, carts: [{ id: 'c', acceleration: 1 }] };
    const result = await cluster.outcomeOf(runOnCluster(cluster.master, scenario, { check }));
    expect(check.verdicts(result).map(({ passed }) => passed)).to.eql([true, false]);
  });
});
