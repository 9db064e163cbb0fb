import { expect } from 'chai';
import { connect, PendulumError, runScenario, Simulation } from '../../src/library/index.js';
import { referenceCase, referenceCases, referenceResult, runInProcess } from '../support/reference.js';
import { rejectionOf } from '../support/rpc-server.js';
import { virtualCluster } from '../support/virtual-cluster.js';

describe("the library's simulation", () => {
  const reset = referenceCase('hit-and-reset').scenario;

  it("ends every reference case on a master's very state", async () => {
    for (const { name, scenario } of referenceCases.filter(({ scenario }) => scenario.maxTime < 100)) {
      const { stateHash, collisions, energy, warnings } = await referenceResult(name);
      expect(await runScenario(scenario), name).to.deep.include({ stateHash, collisions, energy, warnings });
    }
  });

  it('gives the same result, swings included, whoever samples it', async () => {
    const scenario = { ...referenceCase('hit-five').scenario, onCollision: 'bounce' };
    const samplers = [7, 1000].map((rate) => ({ rate, onSample: () => undefined }));
    expect(await runScenario(scenario, { samplers })).to.deep.equal(await runScenario(scenario));
  });

  it("samples a pendulum's current, with and without an inductance", async () => {
    const pendulums = [0, 0.1].map((inductance, index) => ({
      pivotX: 200 * index,
      gravity: 0,
      friction: 10,
      voltage: 6,
      motor: { resistance: 2, torqueConstant: 0.1, inductance },
    }));
    const samples = [];
    const samplers = [{ rate: 7, onSample: (one) => samples.push(one) }];
    await runScenario({ maxTime: 1, pendulums: [...pendulums, { pivotX: 400 }] }, { samplers });
    const [atOnce, rising, motorless] = samples[1].pendulums;
    expect(atOnce.current).to.be.closeTo(3, 1e-12);
    expect(rising.current).to.be.closeTo(3 * (1 - Math.exp(-20 * samples[1].time)), 1e-12);
    expect(motorless).not.to.have.property('current');
  });

  it('samples the states that advancing gives, from 0 to the end', async () => {
    const samples = [];
    await runScenario({ ...reset, maxTime: 2 }, { samplers: [{ rate: 8, onSample: (one) => samples.push(one) }] });
    expect(samples.map(({ time }) => time)).to.deep.equal(Array.from({ length: 17 }, (_, index) => index / 8));
    const simulation = new Simulation(reset);
    for (const { pendulums } of samples) {
      simulation.state().pendulums.forEach((pendulum, index) => expect(pendulum).to.include(pendulums[index]));
      simulation.advance(1 / 8);
    }
  });

  it('gives one hash and each collision once, however time is sliced', async () => {
    const { stateHash, collisions } = await runInProcess(reset);
    const simulation = new Simulation(reset);
    simulation.addEvents([{ time: 0.2, pause: {} }]);
    const met = [];
    while (!simulation.state().isFinished) met.push(...simulation.advance(0.037));
    expect(met).to.deep.equal(collisions);
    expect(simulation.state().stateHash).to.equal(stateHash);
    expect(() => simulation.advance(1)).to.throw(PendulumError, /finished, at maxTime/);
  });

  it('acts on an event now as on one in the scenario, and says if it could not', async () => {
    const [scenario, set] = [
      { maxTime: 1, pendulums: [{}] },
      { pendulum: 0, torque: 0.4 },
    ];
    const simulation = new Simulation(scenario);
    simulation.advance(0.31);
    const records = simulation.addEvents([{ set }, { push: { pendulum: 9, angularVelocity: 1 } }]);
    expect(records.map(({ status }) => status)).to.deep.equal(['executed', 'failed']);
    simulation.advance(5);
    const { stateHash } = await runInProcess({ ...scenario, events: [{ time: 0.31, set }] });
    expect(simulation.state()).to.include({ time: 1, stateHash });
  });

  it("is in a master's state after a live change that makes a stop-and-reset", async () => {
    const scenario = { onCollision: 'stop-and-reset', pendulums: [{}, { pivotX: 4 }] };
    const events = [{ push: { pendulum: 0, angularVelocity: 1 } }];
    const { call } = await virtualCluster(scenario);
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 1 });
    const simulation = new Simulation(scenario);
    simulation.advance(1);
    simulation.addEvents(events);
    const { stateHash } = (await call('AddEvents', { events })).state;
    expect(simulation.state()).to.include({ collisionCount: 1, stateHash });
  });

  it('has a client that names a misspelt field or method before it calls', async () => {
    const client = connect('127.0.0.1:1');
    const signal = AbortSignal.abort();
    expect((await rejectionOf(client.call('GetState', { simulaton: 'x' }, signal))).message).to.match(
      /^simulaton .* unknown/,
    );
    expect((await rejectionOf(client.call('GetStat', {}, signal))).message).to.match(/^the method is "GetStat"/);
    expect((await rejectionOf(client.watch('WatchState', { rte: 1 }, signal).next())).message).to.match(/^rte /);
    client.close();
  });

  it('refuses bad input by name', () => {
    expect(() => new Simulation({ pendulums: [{ mass: -1 }] })).to.throw(PendulumError, /pendulums\[0\]\.mass/);
    expect(() => new Simulation({ maxTime: 1n })).to.throw(PendulumError, /maxTime is a bigint/);
    const simulation = new Simulation({});
    simulation.advance(1);
    expect(() => simulation.advance(NaN)).to.throw(PendulumError, /seconds is NaN/);
    expect(() => simulation.addEvents([{ time: 0.5, pause: {} }])).to.throw(PendulumError, /in the past/);
  });

  it('reports progress, and ends on a signal', async () => {
    const controller = new AbortController();
    const onProgress = (time, maxTime) => time > 0 && controller.abort(new Error(`enough of ${maxTime} s`));
    const running = runScenario({ maxTime: 1e9, pendulums: [{ angle: 1 }] }, { onProgress, signal: controller.signal });
    expect(await running.catch(({ message }) => message)).to.equal('enough of 1000000000 s');
  });
});
