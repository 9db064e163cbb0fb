import { expect } from 'chai';
import { CHECK_IDS, NEED_STATE } from '../../src/rig/device-check/verdicts.js';
import { SOUND, startCheck } from './bench.js';

const NEED_CUT = ['staleAck', 'staleMove', 'connectsStopped'];
const withoutIds = { ackFields: () => ({ participant: 'door' }) };
const acksEveryStatus = {
  onStatus(mark) {
    this.obey(mark);
  },
};
const oneAtATime = {
  onRepeat(mark) {
    this.begin(mark);
  },
  begin(mark) {
    this.freeAtMs = Math.max(this.freeAtMs ?? 0, this.clock.nowMs) + this.delayMs();
    this.clock.after(this.freeAtMs - this.clock.nowMs, () => this.finish(mark));
  },
};

const SOUND_DEVICES = {
  'is plain': {},
  'drops any packet of more than 256 bytes': {
    receive(message) {
      if (7 + (message.topic + message.payload).length <= 256) SOUND.receive.call(this, message);
    },
  },
  'acts at once': { delayMs: () => 0 },
  'is slow, but in time': { delayMs: () => 2900 },
  'is slow to stop and quick to start': { delayMs: ({ isStopped }) => (isStopped ? 2500 : 0) },
  'takes another time for each command': {
    delayMs() {
      return ((this.turn = (this.turn ?? 0) + 7) % 10) * 280;
    },
  },
  'sends no stopId': withoutIds,
  'is slow, and sends no stopId': { ...withoutIds, delayMs: () => 2500 },
  'gives its name as instanceId': { ackFields: ({ stopId }) => ({ instanceId: 'door', stopId }) },
  'acks every status': acksEveryStatus,
  'acks every status, with no stopId': { ...acksEveryStatus, ...withoutIds },
  'works off each message in turn, slowly': { ...oneAtATime, delayMs: () => 1400 },
  'heeds a status without acking it': {
    onStatus(mark) {
      if (this.latest && this.compare(mark, this.latest) <= 0) return;
      Object.assign(this, { latest: mark, isDone: true }).move(!mark.isStopped);
    },
  },
  'comes late': { startMs: 25_000 },
  'takes long to reconnect': { reconnectMs: 25_000 },
  'acks a restart first, and starts a second later': {
    finish(mark) {
      if (mark.isStopped) return SOUND.finish.call(this, mark);
      this.ack(mark);
      this.cancel = this.clock.after(1000, () => this.move(true));
    },
  },
  'has its state overtaken by its ack': {
    finish(mark) {
      this.ack(mark);
      this.clock.after(40, () => this.move(!mark.isStopped));
    },
  },
  'repeats its state': {
    boot() {
      const beat = () => (this.tellState(), this.clock.after(300, beat));
      this.connect();
      beat();
    },
  },
  'stops when it loses the broker': {
    onCut() {
      this.move(false);
      SOUND.onCut.call(this);
    },
  },
  'stops for anything on the stop topic': {
    onMalformed({ topic }) {
      if (topic.endsWith('/stop')) this.move(false);
    },
  },
  'first sends an ack that it owed an earlier master': {
    boot() {
      this.connect();
      this.ack({ stopId: '1700000000000-4', isStopped: false });
    },
  },
};

async function expectUnchecked(check, ids) {
  const { checks, passed } = await check.report;
  const reasons = checks.map(({ reason }) => reason).join('\n');
  expect(
    checks.map(({ id, outcome }) => `${id} ${outcome}`),
    reasons,
  ).to.deep.equal(CHECK_IDS.map((id) => `${id} ${ids.includes(id) ? 'not-checked' : 'passed'}`));
  expect(passed).to.equal(true);
  return reasons;
}

describe('the device check is fair', () => {
  for (const [description, traits] of Object.entries(SOUND_DEVICES)) {
    it(`to a device that ${description}`, async () => {
      await expectUnchecked(startCheck(traits), []);
      await expectUnchecked(startCheck(traits, { isOwn: false }), NEED_CUT);
      await expectUnchecked(startCheck({ ...traits, tellState() {} }), NEED_STATE);
    });
  }

  it("under a simulation's prefix", async () => {
    await expectUnchecked(startCheck({ prefix: 'lab/sim/a' }, { prefix: 'lab/sim/a' }), []);
  });

  it('to a device that shares its broker with another', async () => {
    for (const isOwn of [true, false]) {
      const prepare = (broker) =>
        broker.clock.after(5, () =>
          ({ ...SOUND, name: 'gate', delayMs: () => 50, broker, clock: broker.clock }).boot(),
        );
      await expectUnchecked(startCheck({}, { isOwn, prepare }), isOwn ? [] : NEED_CUT);
    }
  });

  it('and passes nothing that it could not see', async () => {
    expect(await expectUnchecked(startCheck({ onCut() {} }), NEED_CUT)).to.include('was not back in 30 s');
    expect(await expectUnchecked(startCheck({ isMoving: false, move() {} }), NEED_STATE)).to.include('never said');
    expect(await expectUnchecked(startCheck({ isMoving: 'yes', move() {} }), NEED_STATE)).to.include('was neither');
  });

  it('and holds every stop for a second', async () => {
    const check = startCheck({ delayMs: () => 0 });
    await check.report;
    const commands = check.broker.published.filter(({ topic, qos }) => topic.startsWith('pendulum/collision/') && qos);
    const fields = commands.map(({ payload }) => JSON.parse(payload));
    const holdsMs = fields
      .filter(({ type }) => type === 'stop')
      .flatMap(({ stopId }) => {
        const [stop, restart] = ['stop', 'restart'].map((type) =>
          fields.find((one) => one.type === type && one.stopId === stopId),
        );
        return restart ? [restart.timestamp - stop.timestamp] : [];
      });
    expect(holdsMs).to.have.length.above(5);
    expect(Math.min(...holdsMs)).to.be.at.least(1000);
  });
});

describe('the device check on an outside broker', () => {
  const retaining = (topic, payload) => (broker) => broker.retained.set(topic, { topic, payload, retain: true });
  const status = (phase) => JSON.stringify({ phase, stopId: '1700000000000-4' });
  const failureOf = (check) =>
    check.report.then(
      () => expect.fail('it ran'),
      ({ message }) => message,
    );

  it("retains nothing, and leaves an earlier master's status alone", async () => {
    const check = startCheck({}, { isOwn: false, prepare: retaining('pendulum/status', status('running')) });
    await expectUnchecked(check, NEED_CUT);
    expect([...check.broker.retained.values()].map(({ payload }) => payload)).to.deep.equal([status('running')]);
  });

  for (const [prefix, topic, payload, words] of [
    ['pendulum', 'pendulum/availability', 'online', 'a master is using the prefix pendulum'],
    ['lab/sim/a', 'lab/availability', 'online', 'a master is using the prefix lab/sim/a'],
    ['pendulum', 'pendulum/status', status('stopped'), 'is in force, and the check would end it'],
  ]) {
    it(`sends nothing where ${topic} is ${payload}`, async () => {
      const check = startCheck({}, { isOwn: false, prefix, prepare: retaining(topic, payload) });
      expect(await failureOf(check)).to.include(words);
      expect(check.broker.published).to.deep.equal([]);
    });
  }

  it('gives way to a master that comes meanwhile', async () => {
    const check = startCheck({}, { isOwn: false });
    check.clock.after(6000, () => check.broker.publish({ topic: 'pendulum/status', payload: status('running') }, {}));
    expect(await failureOf(check)).to.include('a master is using');
    expect(check.clock.nowMs).to.be.below(6010);
  });

  it('ends at once when interrupted, and starts no machine', async () => {
    const check = startCheck({}, { isOwn: false });
    check.clock.after(8000, () => check.interruption.abort(new Error('interrupted')));
    expect(await failureOf(check)).to.equal('interrupted');
    expect(check.clock.nowMs).to.equal(8000);
    await check.clock.pass(5000);
    expect(check.device.isMoving).to.equal(false);
  });
});
