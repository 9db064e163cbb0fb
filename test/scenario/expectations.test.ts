import { expect } from 'chai';
import { runOnCluster } from '../../src/cli/run/on-cluster.js';
import { KEPT } from '../../src/core/basics/limits.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { inspectScenario, parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { referenceCase } from '../support/reference.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

/** `ackMs` is how long the participant "door" takes over each kind of ack; it is silent without one. */
async function run(file, ackMs = {}) {
  const { scenario, expect: expected } = parseScenario(JSON.stringify(file));
  const { master, clock, messages, publish, outcomeOf } = await virtualCluster(undefined, { instanceCount: 1 });
  const check = expected && new ExpectationCheck(expected);
  const result = await outcomeOf(runOnCluster(master, scenario, { check }), () => {
    for (const { topic, type, stopId } of messages.splice(0)) {
      const ackTopic = topic.replace(/collision\/.*/, type === 'stop' ? 'ack/stopped' : 'ack/restarted');
      if (type in ackMs) clock.after(ackMs[type], () => publish(ackTopic, { participant: 'door', stopId }));
    }
  });
  return { ...result, verdicts: check?.verdicts(result) };
}

const outcomes = ({ verdicts }) => verdicts.map(({ passed, reason }) => reason ?? passed);

describe('an expect block', () => {
  const { scenario, expect: exact, tolerance } = referenceCase('hit-restitution');
  const [{ id, angle, angularVelocity }] = exact.pendulums;
  const offBy = (error) => ({
    collisionCount: exact.collisions.length + Math.sign(error),
    firstCollisionTime: { value: exact.collisions[0].time + error, tolerance },
    states: {
      time: scenario.maxTime,
      pendulum: id,
      angle: { value: angle + error, tolerance },
      angularVelocity: { value: angularVelocity + error, tolerance },
    },
  });

  it('passes on values worked out independently, and fails on either side of their tolerance', async () => {
    expect(outcomes(await run({ ...scenario, expect: offBy(0) }))).to.deep.equal([true, true, true, true]);
    for (const error of [2 * tolerance, -2 * tolerance]) {
      expect(outcomes(await run({ ...scenario, expect: offBy(error) }))).to.deep.equal([false, false, false, false]);
    }
  });

  it('sees each state at its own time, in any order, between ticks and after events', async () => {
    const at = (time, angle) => ({ time, pendulum: 0, angle: { value: angle, tolerance: 1e-12 } });
    const result = await run({
      maxTime: 1,
      pendulums: [{ gravity: 0, angularVelocity: 1 }],
      events: [0, 0.5].flatMap((time) => [
        { time, pause: {} },
        { time, push: { pendulum: 0, angle: 1 } },
      ]),
      expect: { states: [at(1, 3), at(0.123, 1.123), at(0, 1), at(0.5, 2.5), at(0.123 + 1e-12, 1.123)] },
    });
    expect(outcomes(result)).to.deep.equal([true, true, true, true, true]);
  });

  it('leaves the hash as it is', async () => {
    const states = Array.from({ length: 40 }, (_, index) => ({ time: index * 0.0731, pendulum: 1, x: 0 }));
    for (const onCollision of ['stop-and-resume', 'stop-and-reset', 'bounce']) {
      const plain = { maxTime: 3, onCollision, pendulums: PAIR };
      const { stateHash } = await run(plain);
      expect(outcomes(await run({ ...plain, expect: { states, stateHash } })).at(-1)).to.equal(true);
    }
  });

  it('fails on another hash, and on what the run does not have', async () => {
    const result = await run({
      maxTime: 1,
      pendulums: [{}],
      participants: ['door'],
      events: [{ time: 0.5, removePendulum: { pendulum: 0 } }],
      expect: {
        firstCollisionTime: 0,
        states: { time: 0.6, pendulum: 0, angle: 0 },
        stateHash: '0000000000000000',
        slowestAcks: { participant: 'door', atMostMs: 1000 },
      },
    });
    expect(result.verdicts.map(({ passed }) => passed)).to.deep.equal([false, false, false, false]);
    expect(outcomes(result).join()).to.match(/no collision.*does not exist.*false.*no stop/);
  });

  describe("bounds a participant's acks", () => {
    const fileWith = (...bounds) => ({
      maxTime: 0.5,
      pendulums: PAIR,
      participants: ['door'],
      ackTimeoutSeconds: 2,
      expect: { slowestAcks: bounds.map((bound) => ({ participant: 'door', ...bound })) },
    });

    it('of stops and of restarts', async () => {
      const file = fileWith({ atMostMs: '0.05 s' }, { atMostMs: 39 }, { atMostMs: 39, toleranceMs: 2 });
      for (const ackMs of [
        { stop: 40, restart: 5 },
        { stop: 5, restart: 40 },
      ]) {
        const result = await run(file, ackMs);
        expect(outcomes(result)).to.deep.equal([true, false, true]);
        expect(result.verdicts[0].actual).to.be.closeTo(40, 0.5);
      }
    });

    it('and fails on a silence', async () => {
      const file = fileWith({ atMostMs: 1e6 });
      expect(outcomes(await run(file)).join()).to.match(/^the stop at .* had no ack$/);
      expect(outcomes(await run(file, { stop: 1 })).join()).to.match(/^the restart at .* had no ack$/);
    });
  });

  it('does not pass on a past that is no longer kept', () => {
    const text = '{ participants: a, expect: { slowestAcks: { participant: a, atMostMs: 9 } } }';
    const check = new ExpectationCheck(parseScenario(text).expect);
    check.stops = Array(KEPT.stops).fill({ acks: [{ participant: 'a', stoppedMs: 1, restartedMs: 1 }] });
    const verdicts = check.verdicts({});
    expect(verdicts.filter(({ passed, reason }) => !passed && /cannot be checked/.test(reason))).to.have.lengthOf(1);
  });

  const refusals = {
    'is empty': ['', /expect checks nothing/],
    'has only empty lists': ['{ states: [] }', /expect checks nothing/],
    'has a state with no value': ['{ states: { time: 1, pendulum: 0 } }', /states\[0\] checks nothing/],
    'looks past maxTime': ['{ states: { time: 61, pendulum: 0, x: 0 } }', /time is 61 s.*maxTime/],
    'names an unknown pendulum': ['{ states: { time: 1, pendulum: 1, x: 0 } }', /pendulum is 1;/],
    'names an unknown participant': ['{ slowestAcks: { participant: a, atMostMs: 1 } }', /participant is "a"/],
    'has a tolerance with no value': ['{ collisionCount: { tolerance: 1 } }', /value is missing/],
    'leaves the unit of a tolerance in doubt': ['{ firstCollisionTime: { value: 9 ms, tolerance: 1 } }', /have a unit/],
  };
  for (const [name, [block, message]] of Object.entries(refusals)) {
    it(`is an error if it ${name}`, () => {
      const { errors } = inspectScenario(`angle: 1\nexpect: ${block}`, 'f');
      expect(errors).to.have.lengthOf(1);
      expect(errors[0])
        .to.match(/^f:2: expect/)
        .and.match(message);
    });
  }

  it('takes a hash that looks like a number', () => {
    expect(parseScenario('expect: { stateHash: 0012e45678901234 }').expect.stateHash).to.equal('0012e45678901234');
  });
});
