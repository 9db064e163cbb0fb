import { expect } from 'chai';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const TICK = 1 / 60;
const FREE = { maxTime: 0, pendulums: [{ angle: 1 }] };

describe('real time', () => {
  for (const timeScale of [0.01, 1, 7.5]) {
    it(`follows the clock without drift at scale ${timeScale}`, async () => {
      const { call, clock, state } = await virtualCluster(FREE);
      await call('Start', { timeScale });
      await clock.pass(100_005);
      const { time, achievedTimeScale } = await state();
      expect(100.005 * timeScale - time).to.be.within(0, TICK * (1 + timeScale));
      expect(achievedTimeScale / timeScale).to.be.closeTo(1, 0.05);
    });
  }

  it('pauses, steps, resumes and changes scale with no jump', async () => {
    const { call, clock, state } = await virtualCluster(FREE);
    await call('Start');
    await clock.pass(1005);
    expect((await call('Pause')).state).to.include({ time: 1, phase: 'paused', isRunning: true });
    await clock.pass(60_000);
    expect((await call('AdvanceTime', { seconds: 0.5 })).state).to.include({ time: 1.5, isPaused: true });
    expect((await call('Resume')).state.time).to.equal(1.5);
    await clock.pass(1005);
    expect((await call('SetTimeScale', { timeScale: 10 })).state.time).to.equal(2.5);
    await clock.pass(1005);
    expect((await state()).time).to.be.closeTo(12.5, TICK);
  });

  it('does not race after the machine has slept', async () => {
    const { call, clock, state } = await virtualCluster(FREE);
    await call('Start');
    await clock.pass(1000);
    clock.nowMs += 3_600_000;
    await clock.pass(1000);
    expect((await state()).time).to.be.within(2 - TICK, 2.25);
  });

  it('falls behind when it cannot keep up, shows the rate, and skips no tick', async () => {
    const { call, clock, state } = await virtualCluster(FREE);
    clock.readingMs = 0.1;
    await call('Start', { timeScale: Infinity });
    await clock.pass(1000);
    const behind = await state();
    expect(behind.achievedTimeScale)
      .to.be.closeTo(behind.time, behind.time / 20)
      .and.be.within(10, 1000 * TICK * 10);
    await call('Reset');
    await call('Start', { manual: true });
    expect((await call('SetTime', { time: behind.time })).state.stateHash).to.equal(behind.stateHash);
  });

  it('keeps a stop-and-reset at its contact through Pause, Resume and a change of scale', async () => {
    const { call, clock, state } = await virtualCluster({ onCollision: 'stop-and-reset', pendulums: PAIR });
    await call('Start');
    await clock.pass(1000);
    const { stateHash } = await state();
    for (const method of ['Pause', 'Resume']) await call(method);
    expect((await call('SetTimeScale', { timeScale: 2 })).state).to.include({ stateHash, phase: 'stopped' });
  });
});

describe('many simulations', () => {
  it('keep real time beside one that runs flat out and one that waits for an ack', async () => {
    const { call, clock, state, on } = await virtualCluster(FREE);
    await call('CreateSimulation', { simulation: 'fast', scenario: FREE });
    await call('CreateSimulation', { simulation: 'stuck', scenario: { pendulums: PAIR, participants: ['absent'] } });
    clock.readingMs = 0.02;
    await call('Start', { simulation: 'fast', timeScale: Infinity });
    await call('Start', { simulation: 'stuck' });
    await call('Start');
    await clock.pass(2000);
    expect((await state()).time).to.be.closeTo(2, 3 * TICK);
    expect((await state('fast')).time).to.be.above(100);
    expect((await state('stuck')).waitingFor).to.deep.equal(['participant absent']);
    expect([on('pendulum/sim/stuck/collision/stop').length, on('pendulum/collision/stop').length]).to.deep.equal([
      2, 0,
    ]);
  });

  it('are created, listed and deleted by name', async () => {
    const { call, clock, master, refuses, on } = await virtualCluster();
    await call('CreateSimulation', { simulation: 'a', scenario: { pendulums: PAIR, participants: ['absent'] } });
    await refuses('CreateSimulation', { simulation: 'a' }, 'ALREADY_EXISTS', /"a", which exists/);
    await refuses(
      'CreateSimulation',
      { simulation: 'a/#' },
      'INVALID_ARGUMENT',
      /simulation is "a\/#"; it must be .* letters/,
    );
    await refuses('DeleteSimulation', {}, 'INVALID_ARGUMENT', /always exists/);
    expect((await call('ListSimulations')).simulations.map(({ simulation }) => simulation)).to.deep.equal([
      'a',
      'default',
    ]);

    await call('Start', { simulation: 'a', manual: true });
    const waiting = master.call('AdvanceTime', { simulation: 'a', seconds: 1 });
    await clock.pass(100);
    for (let attempt = 0; attempt < 2; attempt++) await call('DeleteSimulation', { simulation: 'a', requestId: 'x' });
    expect((await waiting).endedBy).to.equal('stop');
    await clock.pass(1);
    expect(on('pendulum/sim/a/collision/restart')).to.have.length(1);
    await refuses('GetState', { simulation: 'a' }, 'NOT_FOUND', /simulation is "a"/);
  });
});
