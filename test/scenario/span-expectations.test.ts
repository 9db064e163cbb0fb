import { expect } from 'chai';
import { runChecked } from '../../src/lab/runs/run-scenario.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { inspectScenario, parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { exactPeriodSeconds } from '../support/elliptic.js';

async function verdictsOf(file, change = {}) {
  const { scenario, expect: expected, writtenUnits } = parseScenario(JSON.stringify(file));
  const check = new ExpectationCheck(expected, writtenUnits);
  const result = await runChecked({ ...scenario, ...change }, {}, check);
  expect(result.stateHash).to.equal((await runChecked({ ...scenario, ...change }, {}, undefined)).stateHash);
  return check.verdicts(result);
}

const bounded = (file, bounds, change?) => verdictsOf({ ...file, expect: { bounds } }, change);

describe('expectations about a span of time', () => {
  it('find a reversal between ticks', async () => {
    const [low, high] = await bounded(
      { maxTime: 1, pendulums: [{ angle: 1 }] },
      { pendulum: 0, angle: { min: -1 + 1e-8, max: 1, tolerance: 0 } },
    );
    expect([low.passed, high.passed]).to.eql([false, true]);
    expect(low.actual).to.be.closeTo(-1, 1e-10);
    expect(low.time).to.be.closeTo(exactPeriodSeconds(1) / 2, 1e-5);
  });

  it("give a default tolerance in its own unit, not in the value's", async () => {
    const [{ message }] = await bounded(
      { maxTime: 1, pendulums: [{ angle: 1 }] },
      { pendulum: 0, angle: { max: '9 deg' } },
    );
    expect(message).to.match(/^expected at most 9 deg, .*tolerance 0\.000001 rad$/);
  });

  it('find the swings that lie wholly within a tick, alone and in a mechanism', async () => {
    for (const more of [{}, { mass: 0, rodMass: 1, length: 0.0015 }]) {
      const pendulums = [{ length: 0.001, angularVelocity: 100, radius: 0, ...more }];
      const [{ actual }] = await bounded({ maxTime: 0.016, pendulums }, { pendulum: 0, angle: { max: 0 } });
      expect(actual).to.be.closeTo(Math.acos(1 - 100 ** 2 / (2 * 981_000)), 1e-9);
    }
  });

  it('find an impact, and a jump that is undone within the tick or ends the run', async () => {
    const carts = [{ id: 'c', mass: 1, velocity: 70, maxPosition: 10 }];
    const [stop] = await bounded({ maxTime: 1, onCollision: 'bounce', carts }, { cart: 'c', position: { max: 9.99 } });
    expect(stop.actual).to.be.closeTo(10, 1e-6);
    expect(stop.time).to.be.closeTo(1 / 7, 1e-7);
    const push = (time, angle) => ({ time, push: { pendulum: 0, angle } });
    const events = [push(0.501, 2), push(0.502, -2), push(1, -3)];
    const file = { maxTime: 1, pendulums: [{ gravity: 0 }], events };
    const jumps = await bounded(file, [
      { pendulum: 0, angle: { min: -1, max: 1 } },
      { pendulum: 0, fromTime: 0.502, toTime: 0.9, angle: { max: 1 } },
    ]);
    expect(jumps.map(({ actual }) => actual)).to.eql([-3, 2, 0]);
  });

  it('fail on a span that was not seen whole', async () => {
    const file = { maxTime: 2, pendulums: [{}], events: [{ time: 1.5, removePendulum: { pendulum: 0 } }] };
    const bounds = [{ toTime: 1 }, { fromTime: 1 }].map((span) => ({ pendulum: 0, ...span, angle: { max: 1 } }));
    const outcomes = async (change?) => (await bounded(file, bounds, change)).map((one) => one.reason ?? one.passed);
    expect(await outcomes()).to.eql([true, 'pendulum 0 does not exist at 1.5 s']);
    expect((await outcomes({ maxTime: 0.5 })).join()).to.match(/ended before the span did.*before the span began/);
  });

  it('give the time at which a motion last enters its band', async () => {
    // The angle is 1 − exp(−t).
    const pendulums = [{ gravity: 0, damping: 1, angularVelocity: 1 }];
    const settling = [
      [4.61, 0.01],
      [4.6, 0.01],
      [1, 1e-9],
    ].map(([byTime, tolerance]) => ({ pendulum: 0, byTime, angle: { value: 1, tolerance } }));
    const [early, late, never] = await verdictsOf({ maxTime: 8, pendulums, expect: { settling } });
    expect([early.passed, late.passed, never.passed]).to.eql([true, false, false]);
    expect(early.actual).to.be.closeTo(Math.log(100), 1e-7);
    expect(late.message).to.match(/at worst 0\.9899\d+ rad, at 4\.6 s$/);
    expect(never.reason).to.include('outside the band at the end');
  });

  it('do not count as settled what leaves the band only between ticks', async () => {
    const settling = { pendulum: 0, byTime: 0.1, angle: { value: 0, tolerance: 1 - 1e-8 } };
    const [verdict] = await verdictsOf({ maxTime: 1, pendulums: [{ angle: 1 }], expect: { settling } });
    expect(verdict.passed).to.equal(false);
    expect(verdict.actual).to.be.closeTo(exactPeriodSeconds(1) / 2, 1e-4);
  });
});

describe('an expected period', () => {
  it('is that of the latest swing, and fails without one', async () => {
    const period = [exactPeriodSeconds(1), exactPeriodSeconds(1) + 1e-5];
    const file = { maxTime: 2, pendulums: [{ angle: 1 }], expect: { period } };
    expect((await verdictsOf(file)).map(({ passed }) => passed)).to.eql([true, false]);
    expect((await verdictsOf(file, { maxTime: 1 }))[0].reason).to.include('no whole swing');
  });
});

describe('a failed expectation', () => {
  it('is worded in the units of its file', async () => {
    const verdicts = await verdictsOf({
      maxTime: 1,
      pendulums: [{ gravity: 0, angularVelocity: '90 deg/s' }],
      expect: {
        states: { time: '500 ms', pendulum: 0, angle: { value: '30°', tolerance: '0.1 deg' } },
        bounds: { pendulum: 0, toTime: '250 ms', angle: { max: '20 deg', tolerance: 0 } },
      },
    });
    expect(verdicts[0].subject).to.equal('pendulum 0 at 500 ms');
    expect(verdicts[0].message).to.match(/^expected 30°, actual (45|44\.9{9}\d*|45\.0{9}\d*)°, tolerance 0\.1 deg$/);
    expect(verdicts[1].message).to.match(
      /^expected at most 20 deg, actual 22\.(5|49999)\d* deg at 250 ms, tolerance 0 deg$/,
    );
    expect(verdicts[0]).to.include({ unit: 'rad', expected: Math.PI / 6 });
  });
});

describe('a file', () => {
  const errorsOf = (text) => inspectScenario(text, 'f').errors;
  for (const [text, message] of [
    ['expect: { bounds: { pendulum: 0, angle: {} } }', /must have min, max or both/],
    ['expect: { bounds: { pendulum: 0, angle: { min: -5, max: 5 deg } } }', /min is -5; it must have a unit/],
    ['expect: { bounds: { pendulum: 0, angle: { min: 1, max: 0 } } }', /min is above max/],
    ['expect: { bounds: { pendulum: 0, fromTime: 2, toTime: 1, angle: { max: 0 } } }', /before toTime/],
    ['expect: { settling: { pendulum: 0, byTime: 1, angle: { value: 0 } } }', /tolerance is missing/],
    ['expect: { missedDeadlines: 0 }', /no samples to miss/],
    ['control: { lockstep: true }\nexpect: { missedDeadlines: 0 }', /no deadline to miss/],
    ['carts: { mass: 0 }', /for a servo, leave it out/],
  ])
    it(`is refused for ${text}`, () => {
      const errors = errorsOf(`angle: 1\n${text}`);
      expect(errors).to.have.lengthOf(1);
      expect(errors[0]).to.match(message);
    });

  it('is warned of a limit that looks like degrees, and of end stops that are passed', () => {
    const text =
      'onCollision: pass-through\ncarts: { maxPosition: 50 }\nangle: 1\nexpect: { bounds: { pendulum: 0, angle: { max: 10 } } }';
    expect(inspectScenario(text, 'f').warnings.join()).to.match(/f:2.*passes its end stops.*f:4.*looks like degrees/);
  });

  it('has each fault of a join listed once, beside those of its items', () => {
    const pendulums = [
      { mass: 0 },
      { parent: 2 },
      { parent: 1 },
      { parent: 2 },
      { parent: 9 },
      { cart: 'c' },
      { id: 0, parent: 0 },
    ];
    const springs = [{ pendulum: 0, otherPendulum: 8 }, { pendulum: 1, otherPendulum: 2 }, { pendulum: 0 }];
    const paths = errorsOf(JSON.stringify({ pendulums, springs })).map((error) => error.split(/:? /)[1]);
    const inPendulums = ['0].mass', '1].parent', '4].parent', '5].cart', '6].id'].map((end) => `pendulums[${end}`);
    expect(paths).to.have.members([...inPendulums, 'springs[0].otherPendulum', 'springs[2]']);
    const chain = Array.from({ length: 40 }, (_, id) => (id === 0 ? {} : { parent: id - 1 }));
    expect(errorsOf(JSON.stringify(chain)).join()).to.match(/^f:1: pendulums\[32\]\.parent[^[]*$/);
  });
});
