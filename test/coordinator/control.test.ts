import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { LIMITS } from '../../src/core/basics/limits.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { hashInLibrary, RIG, statefulController } from '../support/control-loop.js';
import { rejectionOf } from '../support/rpc-server.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const REAL_TIME = { ...RIG, control: { rate: 200, mqtt: false } };
const torque = (sample, value = 1) => ({ sample, torques: [{ pendulum: 0, torque: value }] });

const ignore = () => undefined;

async function rig(scenario, options = {}) {
  const cluster = await virtualCluster(scenario, { instanceCount: 2, ...options });
  const { clock, master } = cluster;
  const errors = [];
  const onMessage = ({ topic, payload }) =>
    topic.endsWith('/errors') && errors.push({ on: topic, ...JSON.parse(payload) });
  cluster.broker.connect().open(['#'], { onUp: ignore, onDown: ignore, onMessage });
  return {
    ...cluster,
    errors,
    stats: () => cluster.call('GetLoopStats'),
    move: (duty) => master.parts.registry.move(master.parts.registry.get('default'), duty),
    /** A Control stream whose controller, if any, takes `delayMs` for each sample. */
    connect(controller?, delayMs = 0.5) {
      const ending = new AbortController();
      const session = master.control({}, ending.signal);
      const [heard, refusals] = [[], []];
      const give = (command) => session.give(command).catch((error) => void refusals.push(error));
      const ended = (async () => {
        for await (const sample of session.samples) {
          heard.push({ ...sample, atMs: clock.nowMs });
          const command = controller?.(sample);
          if (command) clock.after(delayMs, () => void give(command));
        }
      })();
      return { heard, refusals, ended, give: (command) => clock.resultOf(give(command)), close: () => ending.abort() };
    },
    /** A controller with MQTT alone. */
    onMqtt(topic, listener) {
      const bus = cluster.broker.connect();
      bus.open([topic], { onUp: ignore, onDown: ignore, onMessage: ({ payload }) => listener(payload) });
    },
    say: (topic, payload) => cluster.broker.connect().publish({ topic, payload, qos: 0, retain: false }),
  };
}

const numbersOf = ({ heard }) => heard.map(({ sample }) => sample);
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

describe('the loop in lockstep', () => {
  for (const delayMs of [0.5, 1_500]) {
    it(`gives the library's hash to a controller that takes ${delayMs} ms, in an advance`, async () => {
      const { call, connect, clock, master, stats } = await rig(RIG);
      connect(statefulController(), delayMs);
      await call('Start', { manual: true });
      const { state } = await clock.resultOf(master.call('AdvanceTime', { seconds: 5 }), 200_000);
      expect(state).to.include({ time: 1, stateHash: hashInLibrary() });
      expect(await stats()).to.include({ samples: 100, missedSamples: 0, lateSamples: 0, lockstep: true });
      expect((await stats()).responseDelay.medianMs).to.be.closeTo(delayMs, delayMs / 100);
    });
  }

  it('gives the same over MQTT, paced, and through moves between workers', async () => {
    const { call, clock, onMqtt, say, state, move, on, stats, errors } = await rig(RIG);
    const controller = statefulController();
    onMqtt('pendulum/sample', (text) => say('pendulum/command', JSON.stringify(controller(JSON.parse(text)))));
    await call('Start');
    for (const duty of ['heavy', 'light', 'heavy']) await clock.pass(205).then(() => move(duty));
    await clock.pass(200);
    expect((await state()).time, 'it keeps to the clock').to.be.within(0.75, 0.85);
    await clock.pass(400);
    expect(await state()).to.include({ isFinished: true, stateHash: hashInLibrary() });
    expect(on('pendulum/sample').map(({ sample }) => sample)).to.deep.equal(upTo(100));
    expect([errors, (await stats()).samples]).to.deep.equal([[], 100]);
  });

  it('says what it waits for, and sends the sample again every second, and to a newcomer at once', async () => {
    const { call, connect, clock, state } = await rig(RIG);
    const first = connect();
    await call('Start');
    await clock.pass(2_500);
    expect(await state()).to.deep.include({ time: 0, waitingFor: ['a command for sample 0'] });
    expect(first.heard.map(({ atMs }) => Math.round(atMs - first.heard[0].atMs))).to.deep.equal([0, 1000, 2000]);
    const second = connect();
    await clock.pass(1);
    expect(numbersOf(second)).to.deep.equal([0]);
    await second.give(torque(0));
    await first.give(torque(0, 2));
    expect(first.refusals[0].message).to.match(/sample is 0, which has been answered already/);
    await clock.pass(20);
    expect([numbersOf(first).at(-1), numbersOf(second)]).to.deep.equal([1, [0, 1]]);
  });

  it('has stored a command before the next sample goes out, and sends none if it cannot', async () => {
    const store = openStore(':memory:');
    const { call, connect, clock, master } = await rig(RIG, { store });
    const answered = () => store.entriesAfter('default', -1, { tick: Infinity, thirds: 0 }).filter(isAnswer).length;
    const isAnswer = ({ command }) => command?.type === 'answer';
    const storedCounts = [];
    const controller = connect(({ sample }) => (storedCounts.push(answered()), sample < 3 && torque(sample)));
    await call('Start', { manual: true });
    void master.call('AdvanceTime', { seconds: 1 }).catch(() => undefined);
    await clock.pass(100);
    expect(storedCounts).to.deep.equal([0, 1, 2, 3]);
    store.commit = () => expect.fail('the disk is full');
    await controller.give(torque(3));
    await clock.pass(100);
    expect([controller.refusals[0].message, numbersOf(controller).at(-1)]).to.deep.equal(['the disk is full', 3]);
  });

  it('never makes StepOnce wait', async () => {
    const { call } = await rig(RIG);
    await call('Start', { manual: true });
    expect((await call('StepOnce', { seconds: 0.5 })).state).to.deep.include({ time: 0.5, waitingFor: [] });
  });

  it('goes on to the same hash after a rewind, and in a fork', async () => {
    const { call, connect, master, clock } = await rig(RIG);
    const [commands, controller] = [[], statefulController()];
    connect((sample) => (commands[sample.sample] ??= controller(sample)));
    await call('Start', { manual: true });
    await call('SetTime', { time: 0.8 });
    await call('Fork', { name: 'fork', time: 0.405 });
    await call('Rewind', { time: 0.405 });
    expect((await call('SetTime', { time: 1 })).state.stateHash).to.equal(hashInLibrary());

    const fork = master.control({ simulation: 'fork' }, new AbortController().signal);
    void (async () => {
      for await (const { sample } of fork.samples) await fork.give(commands[sample]);
    })();
    const { state } = await clock.resultOf(master.call('SetTime', { simulation: 'fork', time: 1 }));
    expect(state.stateHash).to.equal(hashInLibrary());
  });
});

describe('the loop in real time', () => {
  for (const rate of [7, 200, 10_000]) {
    it(`sends each sample at its own instant, at ${rate} Hz`, async () => {
      const maxTime = 50 / rate;
      const { call, connect, clock, stats } = await rig({ maxTime, control: { rate }, pendulums: [{ angle: 1 }] });
      const controller = connect(({ sample }) => torque(sample), 100 / rate);
      await call('Start');
      await clock.pass(1000 * maxTime + 100);
      expect(numbersOf(controller)).to.deep.equal(upTo(50));
      for (const { time, atMs } of controller.heard)
        expect(atMs - controller.heard[0].atMs).to.be.closeTo(1000 * time, 0.002);
      expect(await stats()).to.include({ samples: 50, missedSamples: 0, lateSamples: 0, controllers: 1 });
    });
  }

  it('replays from its export to the same bits, through a move', async () => {
    const { call, connect, clock, state, exported, move, stats } = await rig(REAL_TIME);
    const controller = connect(statefulController());
    await call('Start');
    await clock.pass(402);
    move('heavy');
    await clock.pass(1_000);
    const { stateHash, isFinished, warnings } = await state();
    expect([isFinished, warnings, numbersOf(controller)]).to.deep.equal([true, [], upTo(200)]);
    expect(await stats()).to.include({ samples: 200, missedSamples: 0 });
    const text = await exported();
    expect(text.match(/"answer"/g)).to.have.length(200);
    expect(replayRunFile(text)).to.include({ stateHash }).and.not.have.property('mismatch');
  });

  it("counts a slow controller's misses, and warns in the state and once in the log", async () => {
    const { call, connect, clock, state, stats, logs } = await rig(REAL_TIME);
    connect(({ sample }) => torque(sample), 7);
    await call('Start');
    await clock.pass(2_000);
    const { responseDelay, ...counts } = await stats();
    expect(counts).to.include({ samples: 200, missedSamples: 199, lateSamples: 0 });
    expect(responseDelay.p99Ms).to.be.closeTo(7, 0.07);
    expect((await state()).warnings[0]).to.match(/^199 of 200 samples got no command in time/);
    expect(logs.filter(({ message }) => /got no command in time/.test(message))).to.have.length(1);
    expect((await call('GetMetrics')).text).to.include('pendulum_loop_missed_samples_total{simulation="default"} 199');
    await call('Reset');
    expect([(await stats()).samples, (await state()).warnings]).to.deep.equal([0, []]);
  });

  it('does not blame the controller for its own stall, nor for a pause or a stop', async () => {
    const scenario = { maxTime: 1, pauseSeconds: 0.1, control: { rate: 200 }, pendulums: PAIR };
    const { call, connect, clock, state, stats } = await rig(scenario);
    connect(({ sample }) => ({ sample }), 4);
    await call('Start');
    await clock.pass(102);
    clock.nowMs += 50;
    await clock.pass(100);
    await call('Pause');
    await clock.pass(300);
    await call('Resume');
    await clock.pass(3_000);
    expect(await state()).to.include({ isFinished: true });
    expect((await call('ListStops')).stops).not.to.deep.equal([]);
    expect(await stats()).to.include({ samples: 200, missedSamples: 0 });
    expect((await stats()).lateSamples).to.be.within(9, 11);
  });

  it("lets a dead controller's torque fall to 0, and counts what it misses", async () => {
    const { call, connect, clock, state, stats } = await rig(REAL_TIME);
    const controller = connect(({ sample }) => torque(sample, 6));
    await call('Start');
    await clock.pass(302);
    controller.close();
    expect((await state()).pendulums[0]).to.include({ torque: 2, isClipped: true });
    await clock.pass(1_000);
    const { pendulums, warnings } = await state();
    expect(pendulums[0].torque).to.equal(0);
    expect(warnings[0]).to.match(/pendulum 0 had no new command within its actuator's timeout, first at 0.425 s/);
    expect((await stats()).missedSamples).to.be.within(135, 139);
  });

  it('refuses a bad command with its reason, changes nothing, and goes on', async () => {
    const { call, connect, clock, state, stats } = await rig({ ...REAL_TIME, maxTime: 0 });
    const controller = connect();
    await call('Start');
    await clock.pass(1_502);
    await call('Pause');
    const before = await state();
    const bad = [
      [torque(300, NaN), /torques\[0\].torque is NaN/],
      [torque(300, '1'), /torque is "1"/],
      [
        {
          sample: 300,
          torques: [
            { pendulum: 0, torque: 1 },
            { pendulum: 9, torque: 1 },
          ],
        },
        /pendulum is 9/,
      ],
      [{ sample: 300, carts: [{ cart: 'x', force: 1 }] }, /cart is "x"/],
      [torque(3), /more than 1 s old/],
      [torque(301), /has not been taken yet/],
      [torque(undefined), /sample is missing/],
    ];
    for (const [command, reason] of bad) {
      await controller.give(command);
      expect(controller.refusals.pop().message).to.match(reason);
    }
    await controller.give({ ...torque(300), simulation: 'other' });
    expect(controller.refusals.pop().message).to.match(/must be this stream's/);
    expect([await state(), (await stats()).refusedCommands]).to.deep.equal([before, bad.length]);
    await controller.give(torque(300));
    expect([controller.refusals, (await state()).pendulums[0].command]).to.deep.equal([[], 1]);
  });

  it('keeps showing the contact of a stop-and-reset when a command comes during the stop', async () => {
    const { call, connect, clock, state } = await rig({ onCollision: 'stop-and-reset', pendulums: PAIR });
    const controller = connect();
    await call('Start');
    await clock.pass(500);
    const { stateHash } = await state();
    await controller.give(torque(numbersOf(controller).at(-1)));
    expect([controller.refusals, (await state()).stateHash]).to.deep.equal([[], stateHash]);
  });

  it('loses no command when a commit that it did not wait for fails', async () => {
    const store = openStore(':memory:');
    let begunCount = 0;
    store.beginCommit = (...batch) => {
      const isFailing = ++begunCount === 2;
      if (!isFailing) store.commit(...batch);
      return { isOver: () => true, finish: () => isFailing && expect.fail('the disk is full') };
    };
    const { call, connect, clock, state, exported } = await rig({ ...REAL_TIME, maxTime: 2 }, { store });
    connect(statefulController());
    await call('Start');
    await clock.pass(3_000);
    const text = await exported();
    expect([begunCount > 3, text.match(/"answer"/g).length]).to.deep.equal([true, 400]);
    expect(replayRunFile(text)).to.include({ stateHash: (await state()).stateHash });
  });

  it('warns of a Step, which still works', async () => {
    const { call } = await rig({ pendulums: [{}] });
    await call('Start');
    const { state } = await call('StepOnce', { seconds: 1 });
    expect(state.time).to.be.at.least(1);
    expect(state.warnings.join()).to.match(/use the Control stream/);
  });

  it('ends a stream with its simulation, and refuses one whose samples would be too large', async () => {
    const { call, master, clock } = await rig(undefined);
    const next = (simulation) => master.control({ simulation }, new AbortController().signal).samples.next();
    await call('CreateSimulation', { simulation: 'gone' });
    const ended = rejectionOf(next('gone'));
    await call('DeleteSimulation', { simulation: 'gone' });
    expect((await clock.resultOf(ended)).code).to.equal('NOT_FOUND');
    const pendulums = upTo(LIMITS.sampledBodies + 1).map((id) => ({ pivotX: 50 * id }));
    await call('LoadScenario', { scenario: { pendulums } });
    expect((await clock.resultOf(rejectionOf(next('default')))).message).to.match(/20001 pendulums and carts/);
  });
});

describe("the loop's topics", () => {
  const CART = 'pendulum/cart/a%2F%23%2B%20%C3%A9';

  it('carry bare numbers both ways, with a cart id that is safe', async () => {
    const { call, clock, onMqtt, say, state, on } = await rig(RIG);
    const [angles, positions] = [[], []];
    onMqtt('pendulum/pendulum/0/angle', (text) => angles.push(text));
    onMqtt(`${CART}/position`, (text) => positions.push(text));
    await call('Start');
    for (const [topic, payload] of [
      ['pendulum/pendulum/0/torque/set', ' -1.5e0\n'],
      [`${CART}/force/set`, '3'],
    ]) {
      await clock.pass(50);
      say(topic, payload);
    }
    await clock.pass(50);
    const samples = on('pendulum/sample');
    expect(angles).to.deep.equal(samples.map(({ pendulums }) => String(pendulums[0].angle)));
    expect(positions).to.deep.equal(samples.map(({ carts }) => String(carts[0].position)));
    const { sample, pendulums, carts } = await state();
    expect([sample, pendulums[0].command, carts[0].command]).to.deep.equal([2, -1.5, 3]);
  });

  it('give the reason for whatever is refused, acks too', async () => {
    const { call, clock, say, state, errors } = await rig(RIG);
    await call('CreateSimulation', { simulation: 'plain', scenario: { pendulums: [{}] } });
    await call('Start', { manual: true });
    const before = await state();
    for (const [channel, payload, reason, prefix = 'pendulum'] of [
      ['command', '{', /must be JSON/],
      ['command', '7', /must be an object/],
      ['command', '{"sample":0,"torque":1}', /unknown field/],
      ['command', '{"a":'.repeat(20_000) + '1' + '}'.repeat(20_000), /must be JSON/],
      ['command', ' '.repeat(LIMITS.mqttCommandBytes + 1), /more than 131072 bytes/],
      ['pendulum/0/torque/set', 'NaN', /must be a bare number/],
      ['pendulum/0/torque/set', '0x10', /must be a bare number/],
      ['pendulum/0/torque/set', '1e999', /is Infinity/],
      ['pendulum/x/torque/set', '1', /pendulum is "x"/],
      ['pendulum/5/torque/set', '1', /pendulum is 5/],
      ['cart/%/force/set', '1', /percent-encoded/],
      ['ack/stopped', '{"participant":"nobody"}', /not among the scenario's participants/],
      ['command', '{"sample":0}', /control.mqtt is not set/, 'pendulum/sim/plain'],
      ['command', '{"sample":0}', /no such simulation/, 'pendulum/sim/none'],
    ]) {
      say(`${prefix}/${channel}`, payload);
      await clock.pass(1);
      expect(errors.at(-1)).to.include({ on: `${prefix}/errors`, topic: `${prefix}/${channel}` });
      expect(errors.pop().reason).to.match(reason);
    }
    expect(await state()).to.deep.equal(before);
  });

  it('limit the rate of errors, and say how many were left out', async () => {
    const { clock, say, errors } = await rig(RIG);
    for (let count = 0; count < 500; count++) say('pendulum/command', '{');
    await clock.pass(2_000);
    expect(errors).to.have.length(21);
    expect(errors.at(-1).reason).to.equal('480 more messages were refused');
  });

  it('are silent without control.mqtt, and say what a large scene leaves out', async () => {
    const { call, clock, messages, state } = await rig(REAL_TIME);
    await call('Start');
    await clock.pass(100);
    expect(messages.filter(({ topic }) => /sample|angle/.test(topic))).to.deep.equal([]);
    const pendulums = upTo(LIMITS.mqttBareBodies + 1).map((id) => ({ pivotX: 50 * id }));
    await call('LoadScenario', { scenario: { control: { mqtt: true, lockstep: true }, pendulums } });
    await call('Start');
    await clock.pass(100);
    expect(messages.filter(({ topic }) => /sample|angle/.test(topic))).to.have.length(1);
    expect((await state()).warnings.join()).to.match(/MQTT carries no bare numbers, since there are 101/);
  });
});
