import { setMaxListeners } from 'node:events';
import { expect } from 'chai';
import { EngineRun } from '../support/engine.js';
import { randomScene } from '../support/random-scenes.js';
import { seededRandom } from '../support/random.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

async function started(scenario) {
  const cluster = await virtualCluster({ maxTime: 0, ...scenario });
  await cluster.call('Start', { manual: true });
  return cluster;
}

describe('advancing by call', () => {
  it('reaches exactly 1 in ten tenths, and moves by the least amount', async () => {
    const { call, state } = await started({ pendulums: PAIR });
    for (let count = 0; count < 10; count++) await call('AdvanceTime', { seconds: 0.1 });
    expect((await state()).time).to.equal(1);
    expect((await call('AdvanceTime', { seconds: 1e-30 })).state.time).to.be.above(1);
  });

  it('goes through the interlock without its pause, and can return at the collision', async () => {
    const { call, clock, messages } = await started({ pendulums: PAIR });
    const { state, endedBy, collisions } = await call('AdvanceTime', { seconds: 10, untilCollision: true });
    expect([endedBy, state.collisionDetected, collisions.map(({ time }) => time)]).to.deep.equal([
      'collision',
      false,
      [state.time],
    ]);
    expect(clock.nowMs).to.be.below(100);
    await clock.pass(1);
    const exchange = messages
      .filter(({ topic }) => !topic.endsWith('status'))
      .map(({ type, status }) => type ?? status);
    expect(exchange).to.deep.equal(['stop', 'stopped', 'stopped', 'restart', 'restarted', 'restarted']);
    expect((await call('SetTime', { time: state.time })).state.stateHash).to.equal(state.stateHash);
  });

  it('refuses what makes no sense, and says why', async () => {
    const { call, refuses } = await virtualCluster({ maxTime: 2, pendulums: PAIR });
    await refuses('AdvanceTime', { seconds: 1 }, 'FAILED_PRECONDITION', /not started/);
    await refuses('Start', { timeScale: 0 }, 'INVALID_ARGUMENT', /timeScale is 0; it must be a number from 0.01/);
    await call('Start', { manual: true });
    await refuses('Start', {}, 'FAILED_PRECONDITION', /already started/);
    for (const seconds of [0, -1, NaN, undefined])
      await refuses('AdvanceTime', { seconds }, 'INVALID_ARGUMENT', /seconds is .*above 0/);
    await call('SetTime', { time: 1 });
    await refuses(
      'SetTime',
      { time: 0.5 },
      'INVALID_ARGUMENT',
      /time is 0.5, which is in the past; it must be 1 s or later/,
    );
    await refuses('SkipToNextEvent', {}, 'FAILED_PRECONDITION', /no pending event/);
    await refuses(
      'StepOnce',
      {
        torques: [
          { pendulum: 0, torque: 1 },
          { pendulum: 7, torque: 1 },
        ],
      },
      'NOT_FOUND',
      /torques\[1\]\.pendulum is 7/,
    );
    await refuses('Reset', { pendulums: [{ id: 7 }] }, 'NOT_FOUND', /pendulums\[0\]\.id is 7/);
    expect(await call('AdvanceTime', { seconds: 50 })).to.nested.include({ endedBy: 'finish', 'state.time': 2 });
    await refuses('StepOnce', {}, 'FAILED_PRECONDITION', /finished/);
  });

  it('answers reads, and yields to Pause, Stop and cancellation, in a long advance', async () => {
    const scenario = { onCollision: 'bounce', pendulums: PAIR };
    const { call, clock, master, state } = await started(scenario);
    clock.readingMs = 0.05;
    const controller = new AbortController();
    const cancelled = master.call('AdvanceTime', { seconds: 1e8 }, controller.signal).catch((error) => error.code);
    const paused = master.call('AdvanceTime', { seconds: 1e8 });
    const stopped = master.call('AdvanceTime', { seconds: 1e8 });
    await clock.pass(50);
    expect((await state()).time).to.be.above(0);
    controller.abort();
    expect(await clock.resultOf(cancelled)).to.equal('CANCELLED');
    await call('Pause');
    expect((await paused).endedBy).to.equal('pause');
    const { summary } = await call('Stop');
    expect((await stopped).endedBy).to.equal('stop');
    expect(summary).to.include({
      stateHash: EngineRun.start(scenario).to(summary.time).state().stateHash,
      wasRunning: true,
    });
  });

  it('resets to other starting values for one run', async () => {
    const { call } = await started({ pendulums: PAIR });
    const motion = ({ state }) => state.pendulums.map(({ angle, angularVelocity }) => [angle, angularVelocity]);
    expect(motion(await call('Reset', { pendulums: [{ id: 1, angularVelocity: 2 }] }))).to.deep.equal([
      [-0.6, 0],
      [0.3, 2],
    ]);
    expect(motion(await call('Reset'))).to.deep.equal([
      [-0.6, 0],
      [0.3, 0],
    ]);
  });
});

describe('stepping', () => {
  it('returns the next tick 50,000 times in a row', async () => {
    const { call } = await started({ pendulums: PAIR });
    let wrongCount = 0;
    let state;
    for (let tick = 1; tick <= 50_000; tick++) {
      ({ state } = await call('StepOnce'));
      if (state.tick !== tick || state.time !== tick / 60) wrongCount++;
    }
    expect(wrongCount).to.equal(0);
    expect(state.stateHash).to.equal(
      EngineRun.start({ pendulums: PAIR }).to({ tick: 50_000, thirds: 0 }).state().stateHash,
    );
  });

  it('holds a torque until it is changed, like an event at that time', async () => {
    const { call } = await started({ pendulums: PAIR });
    await call('StepOnce', { seconds: 0.21 });
    await call('StepOnce', { seconds: 0.5, torques: [{ pendulum: 1, torque: 0.4 }] });
    const { state } = await call('StepOnce', { seconds: 0.5 });
    const events = [{ time: 0.21, set: { pendulum: 1, torque: 0.4 } }];
    expect(state.stateHash).to.equal(EngineRun.start({ pendulums: PAIR, events }).to(1.21).state().stateHash);
  });

  it('serialises clients, and drops a waiting one that dies', async () => {
    const { clock, master } = await started({ pendulums: PAIR });
    const dying = new AbortController();
    const steps = [undefined, dying.signal, undefined, undefined].map((signal) =>
      master.call('StepOnce', {}, signal).then(
        ({ state }) => state.tick,
        ({ code }) => code,
      ),
    );
    dying.abort();
    expect(await clock.resultOf(Promise.all(steps))).to.deep.equal([1, 'CANCELLED', 2, 3]);
  });
});

describe('a retry with a requestId', () => {
  it('acts once, and gives the first result', async () => {
    const { call, refuses } = await started({ pendulums: PAIR });
    for (const [method, request] of [
      ['StepOnce', { seconds: 0.5, requestId: 'a' }],
      ['AddEvents', { events: [{ push: { pendulum: 0, angularVelocity: 1 } }], requestId: 'b' }],
      ['Stop', { requestId: 'c' }],
      ['Start', { manual: true, requestId: 'd' }],
    ]) {
      const first = await call(method, request);
      expect(await call(method, request)).to.deep.equal(first);
    }
    await refuses('Pause', { requestId: 'a' }, 'INVALID_ARGUMENT', /requestId is "a", which a StepOnce call has used/);
  });

  for (const [between, endedBy] of [
    ['Pause', 'target'],
    ['Stop', 'stop'],
  ]) {
    it(`ends a cancelled advance at its ${endedBy} after ${between}`, async () => {
      const { call, clock, master } = await started({ onCollision: 'bounce', pendulums: PAIR });
      clock.readingMs = 0.05;
      const request = { seconds: 100, requestId: 'long' };
      const controller = new AbortController();
      const first = master.call('AdvanceTime', request, controller.signal).catch(() => undefined);
      await clock.pass(20);
      controller.abort();
      await clock.resultOf(first);
      const { time } = (await call(between)).state;
      expect(time).to.be.within(0.1, 99);
      const retried = await call('AdvanceTime', request);
      expect(retried).to.nested.include({ endedBy, 'state.time': endedBy === 'stop' ? time : 100 });
      expect(retried.collisions).to.have.length(retried.state.collisionCount);
    });
  }
});

describe('a run sliced at random', () => {
  for (let seed = 0; seed < 24; seed++) {
    it(`has the hash of the whole, for seed ${seed}`, async () => {
      const random = seededRandom(seed);
      const events = [0, 1, 2].map(() => ({
        time: random.between(0, 3),
        push: { pendulum: random.below(2), angularVelocity: 1 },
      }));
      const onCollision = random.pick(['bounce', 'stop-and-resume', 'stop-and-reset']);
      const scenario = { ...randomScene(seed), onCollision, events, maxTime: 3, pauseSeconds: 0.02 };
      const { call, clock, master, state } = await virtualCluster(scenario, { instanceCount: 1 + random.below(5) });
      clock.readingMs = random.pick([0, 0.3]);
      const watching = new AbortController();
      setMaxListeners(0, watching.signal);
      const watch = async () => {
        for await (const update of master.watch('WatchState', { rate: random.between(1, 200) }, watching.signal))
          void update;
      };
      const slices = [
        () => call('AdvanceTime', { seconds: random() ** 3 / 2 + 1e-9, untilCollision: random() < 0.5 }),
        () => call('StepOnce'),
        () => call('Pause'),
        () => call('Resume'),
        () => call('SetTimeScale', { timeScale: 10 ** random.between(-2, 0.7) }),
        () => clock.pass(random() * 200),
        () => void watch(),
      ];
      await call('Start', { manual: random() < 0.3 });
      const finished = (error) => expect(error.message).to.contain('finished');
      while (!(await state()).isFinished) await random.pick(slices)()?.catch(finished);
      watching.abort();
      const whole = EngineRun.start(scenario).to(3).state();
      expect(await state()).to.deep.include({
        stateHash: whole.stateHash,
        collisionCount: whole.collisionCount,
        energy: whole.energy,
      });
    });
  }
});
