import { expect } from 'chai';
import { deviation, mean, range } from 'd3-array';
import { parseTargetOfRun, withValues } from '../../src/core/scenario/parse-field-path.js';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { parseScatter } from '../../src/lab/sweeps/scatter/parse-scatter.js';
import { Sweep } from '../../src/lab/sweeps/sweep.js';
import { explanationsOf } from '../../src/lab/sweeps/verdict/explain-failures.js';
import { confidenceIntervalOf } from '../../src/lab/sweeps/verdict/pass-rate.js';
import { PendulumError, readScenarioFile, runScenario, sweep } from '../../dist/library/index.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

/** A free swing is never wider than its start, so a run passes if that is within the bounds. */
const SWING = {
  maxTime: 1,
  pendulums: [{ angle: 0.3 }],
  expect: { bounds: [{ pendulum: 0, angle: { min: -0.5, max: 0.5, tolerance: 0 } }] },
};
const LOOP = {
  maxTime: 0.2,
  control: { rate: 100, lockstep: true },
  defaults: { sensor: { resolution: 1e-6 } },
  carts: [{ id: 'trolley', mass: 1, actuator: { limit: 5 } }],
  pendulums: [{ cart: 'trolley', angle: 0.3 }],
};
const controller = ({ pendulums: [{ angle }] }) => ({ carts: [{ cart: 'trolley', force: 10 * angle }] });
const messageOf = (promise) => promise.then(() => 'it went well', String);

function drawn(texts, options, scenario: object = { pendulums: [{}] }) {
  const axes = texts.map((text) => parseScatter(text, scenario));
  return new Sweep(scenario, axes, options);
}

describe('the draws of a scatter', () => {
  it('are even or normal, in any unit, and independent of each other', () => {
    const { points } = drawn(['length=0.4m..0.6m', 'mass=2kg±100g', 'gravity=10+-2%'], { runs: 10_000 });
    const columns = [0, 1, 2].map((axis) => points.map((point) => point[axis]));
    const scores = [
      [50, 20 / Math.sqrt(12)],
      [2, 0.1],
      [10, 0.2],
    ].map(([middle, spread], axis) => columns[axis].map((value) => (value - middle) / spread));
    for (const [axis, values] of scores.entries()) {
      expect(mean(values)).to.be.closeTo(0, 0.04);
      expect(deviation(values)).to.be.closeTo(1, 0.03);
      expect(mean(values, (value, run) => value * scores[(axis + 1) % 3][run])).to.be.closeTo(0, 0.04);
    }
    expect(columns[0].every((value) => value >= 40 && value <= 60)).to.equal(true);
    expect(mean(scores[1], (score) => Number(Math.abs(score) > 2))).to.be.closeTo(0.0455, 0.008);
  });

  it('depend only on the seed, the field and the number of the run', () => {
    const alone = drawn(['mass=2+-0.1'], { runs: 4, seed: 7 }).points;
    const among = drawn(['length=40..60', 'mass=2+-0.1'], { runs: 8, seed: 7, shard: { part: 2, partCount: 4 } });
    expect(among.points.map((point) => point.slice(1))).to.deep.equal(alone.slice(2));
    expect(drawn(['mass=2+-0.1'], { runs: 1, seed: 8 }).points[0]).not.to.deep.equal(alone[0]);
  });

  it('are made again, with a word, where a tail leaves the range', () => {
    const { points, firstWarnings } = drawn(['damping=0.1+-0.1'], { runs: 1000 });
    expect(points.every(([damping]) => damping > 0)).to.equal(true);
    expect(firstWarnings.join()).to.match(/^damping was drawn again in 1[3-8]\d runs, since it fell outside 0 to/);
  });

  it('reach the bodies that have no field of their own', () => {
    expect(drawn(['mass=1..2', '0.mass=2..3'], { runs: 1 }, { pendulums: [{}, {}] }).points).to.have.length(1);
  });

  it("take each whole sample of a sensor's delay as often", () => {
    const { points } = drawn(['0.sensor.delay=0..20ms'], { runs: 3000, controller }, LOOP);
    for (const seconds of [0, 0.01, 0.02])
      expect(points.filter(([delay]) => delay === seconds).length).to.be.closeTo(1000, 90);
  });

  for (const [texts, options, message] of [
    [['mass=2'], {}, '--vary holds a field at one value'],
    [['mass=-1..2'], {}, 'mass must be from 0 to'],
    [['mass=2+--1'], {}, 'must not be below 0'],
    [['angle=0+-5%'], {}, 'a percentage of 0 is 0'],
    [['angle=5+-1deg'], {}, 'give each its own'],
    [['restitution=0.5+-9'], {}, 'most draws would be out of range'],
    [['mass=1..2', 'mass=2..3'], {}, '--scatter names mass twice'],
    [['3.sensor.noise=0..1'], {}, '--scatter 3.sensor.noise: there is no pendulum 3'],
    [['events.0.time=0..1'], {}, 'the scenario has no events'],
    [['sensor.delay=1ms..2ms'], {}, 'no whole number of samples at 60 Hz'],
    [['mass=1..2', '0.mass=2..3'], {}, '--scatter mass would have no effect beside 0.mass'],
    [['sensor.delay=0..15ms'], {}, 'every run would have 0 s'],
    [['sensor.delay=5ms+-1ms'], {}, 'every run would have 0 s'],
    [['mass=1..2'], { check: true }, 'the scenario has none'],
    [['mass=1..2'], { carry: true }, 'give --carry or --scatter, not both'],
    [[], { runs: 5 }, '--runs needs something to draw'],
  ] as const)
    it(`refuse ${texts.join(' ')} ${JSON.stringify(options)}`, () =>
      void expect(() => drawn(texts, options)).to.throw(message));
});

describe('the fields of a sweep', () => {
  it('reach instruments, the loop and events, and leave the other numbers there', () => {
    const scenario = { ...LOOP, events: [{ time: 1, push: { pendulum: 0, angle: 0.1 } }] };
    const texts = [
      'cart.trolley.actuator.delay=5ms',
      'cart.sensor.noise=1mm',
      '0.sensor.noise=0.1',
      'control.rate=1kHz',
      'events[0].push.angle=0.5turn',
    ];
    const axes = texts.map((text) => parseAxis(text, scenario));
    expect(
      withValues(
        scenario,
        axes,
        axes.map(({ values }) => values[0]),
      ),
    ).to.deep.include({
      control: { rate: 1000, lockstep: true },
      carts: [{ id: 'trolley', mass: 1, actuator: { limit: 5, delay: 0.005 }, sensor: { noise: 0.1 } }],
      pendulums: [{ cart: 'trolley', angle: 0.3, sensor: { resolution: 1e-6, noise: 0.1 } }],
      events: [{ time: 1, push: { pendulum: 0, angle: Math.PI } }],
    });
    expect(() => parseAxis('cart.trolley.sensor.noise=1deg', scenario)).to.throw('a unit of angle, not of length');
    expect(parseTargetOfRun('seed', { parameters: { seed: 1 } })).to.include({ owner: 'parameters' });
  });
});

describe('the statistics of a check', () => {
  it("give Wilson's interval", () => {
    // Newcombe's example, 81 of 263.
    expect(confidenceIntervalOf(81 / 263, 263).map((end) => end.toFixed(4))).to.deep.equal(['0.2553', '0.3662']);
    expect(confidenceIntervalOf(1, 1000)[1]).to.equal(1);
  });

  const names = ['length', 'mass', 'damping', 'angle'];
  const named = (seed, hasFailed) => {
    const { points } = drawn(
      names.map((name) => `${name}=1..2`),
      { runs: 200, seed },
    );
    const fields = names
      .slice(0, 3)
      .map((name, axis) => ({ name, values: points.map((point) => point[axis]), repeatCount: 1 }));
    return explanationsOf(fields, points.map(hasFailed)).filter(({ isSignificant }) => isSignificant);
  };

  it('find failures at both ends of a range, which no correlation shows', () => {
    const [found, ...others] = named(1, ([, mass]) => Math.abs(mass - 1.5) > 0.4);
    expect(others).to.deep.equal([]);
    expect(found).to.include({ field: 'mass', failedCount: found.runCount });
    found.ranges.flat().forEach((end, index) => expect(end).to.be.closeTo([1, 1.1, 1.9, 2][index], 0.03));
  });

  it('name an innocent field in under 5% of sweeps', () => {
    expect(range(60).filter((seed) => named(seed, (point) => point[3] > 1.8).length > 0).length).to.be.below(3);
  });
});

describe('a checked sweep in the library', () => {
  it('gives each run its own noise, and a worst run that comes out the same alone', async () => {
    const scenario = { ...LOOP, expect: { states: [{ time: 0.2, pendulum: 0, angle: { value: 0, tolerance: 1 } }] } };
    const { rows, verdict } = await sweep(scenario, {
      vary: { '0.sensor.noise': [0.01] },
      runs: 5,
      check: true,
      controller,
    });
    expect(new Set(rows.map(({ stateHash }) => stateHash)).size).to.equal(5);
    const { expect: kept, ...worst } = verdict.worst.scenario;
    expect(kept).to.deep.equal(scenario.expect);
    expect((await runScenario(worst, { controller })).stateHash).to.equal(verdict.worst.stateHash);
    expect(verdict.worst.margin).to.equal(Math.min(...rows.map(({ margin }) => margin)));
  });

  it('tries the same draws at each varied value, and counts a draw once', async () => {
    const options = { vary: { angle: [0.4, 0.6] }, scatter: { length: '40..60' }, runs: 10, check: true, jobs: 1 };
    const { rows, verdict } = await sweep(SWING, options);
    const lengths = rows.map(({ varied }) => varied.length);
    expect(lengths.slice(10)).to.deep.equal(lengths.slice(0, 10));
    expect(verdict.byVaried.map(({ varied, passRate }) => [varied.angle, passRate])).to.deep.equal([
      [0.4, 1],
      [0.6, 0],
    ]);
    expect(verdict.confidenceInterval).to.deep.equal(confidenceIntervalOf(0.5, 10));
    expect(verdict.explainingFields.map(({ field }) => field)).to.deep.equal(['angle']);
  });

  it('takes the expect of a file, and measures the period that it asks for', async () => {
    const file = await readScenarioFile('examples/lab/balance.yaml', { withExpect: true });
    expect(file.expect.settling).to.have.lengthOf(1);
    const scenario = {
      maxTime: 4,
      pendulums: [{ angle: 0.01 }],
      expect: { period: [{ value: 1.42, tolerance: 0.01 }] },
    };
    const { rows } = await sweep(scenario, { vary: { length: [50, 60] }, check: true, jobs: 1 });
    expect(rows.map(({ passed }) => passed)).to.deep.equal([true, false]);
  });

  it('tells a plant that cannot be from a failure of its controller', async () => {
    const scatter = { angle: '0.1+-0.1', maxAngle: '0.2..0.3' };
    const { verdict } = await sweep(SWING, { scatter, runs: 40, check: true, jobs: 1 });
    expect(verdict.failures).to.deep.equal([{ cause: 'could not start', runCount: 40 - verdict.passedCount }]);
    expect(verdict.worst.passed).to.equal(true);
  });

  it('goes on past a controller that dies on some plants, but not one that never works', async () => {
    let runCount = 0;
    const dyingAbove = (limit) => (sample) => {
      runCount += Number(sample.sample === 0);
      if (sample.pendulums[0].angle > limit) throw new PendulumError('FAILED_PRECONDITION', 'it died');
      return undefined;
    };
    const scenario = { ...SWING, maxTime: 0.1 };
    const options = { scatter: { angle: '0..0.4' }, runs: 30, check: true };
    const { rows } = await sweep(scenario, { ...options, controller: dyingAbove(0.2) });
    for (const { varied, failure } of rows)
      expect(failure).to.equal(varied.angle > 0.2 ? 'broke down: it died' : undefined);
    expect(await messageOf(sweep(scenario, { ...options, controller: dyingAbove(-1) }))).to.include('given up');
    // A whole sweep repeats its first run, to see that the function has no memory.
    expect(runCount).to.equal(30 + 1 + 8);
  });

  it('refuses a pass rate that would mislead', async () => {
    const refusal = (scenario, scatter) => messageOf(sweep(scenario, { scatter, check: true }));
    expect(await refusal(SWING, { 'actuator.delay': '0..1' })).to.include('can have no effect without `controller`');
    expect(await refusal({ ...SWING, expect: { stateHash: '0'.repeat(16) } }, { mass: '1..2' })).to.include(
      'belongs to one plant',
    );
    const late = { ...SWING, expect: { states: [{ time: 1, pendulum: 0, angle: { value: 0 } }] } };
    expect(await refusal(late, { maxTime: '0.5..2' })).to.include('which a run never reaches');
  });
});

describe('pendulum sweep --scatter --check', () => {
  const { pendulum, write, read } = scratchCli();
  const LINE = 'sweep swing.json --scatter angle=-0.7..0.7 --scatter length=50+-5 --runs 60 --seed 3 --check';
  let whole;
  before(async () => {
    write('swing.json', SWING);
    whole = await pendulum(`${LINE} --jobs 2 --worst worst.yaml --junit report.xml --figure runs.svg`);
  });

  it('judges each run, explains the failures and exits 1', () => {
    const rows = rowsOfCsv(whole.stdout);
    expect(rows.map(({ run }) => Number(run))).to.deep.equal(range(1, 61));
    for (const { angle, passed, margin } of rows) {
      expect(passed).to.equal(String(Math.abs(angle) <= 0.5));
      expect(Number(margin)).to.be.closeTo(1 - 2 * Math.abs(angle), 1e-9);
    }
    const failedCount = rows.filter(({ passed }) => passed === 'false').length;
    expect(whole.code).to.equal(1);
    expect(whole.stderr).to.match(new RegExp(`^${60 - failedCount} of 60 runs passed: .*95% confidence interval`));
    expect(whole.stderr).to.match(/explain them:\n {2}angle: at -0.\d+ rad to .* and at .*\nThe worst/);
    expect(read('report.xml')).to.include(`tests="60" failures="${failedCount}"`);
    expect(read('runs.svg')).to.include('Passed and failed runs, against angle and length');
  });

  it('saves the worst run, which fails alone with the same hash', async () => {
    const [widest] = rowsOfCsv(whole.stdout).sort((p, q) => Math.abs(q.angle) - Math.abs(p.angle));
    const { code, stdout } = await pendulum('run worst.yaml --json');
    expect([code, JSON.parse(stdout).stateHash]).to.deep.equal([1, widest.stateHash]);
  });

  it('gives the same bytes on one thread, in shards', async () => {
    const first = await pendulum(`${LINE} --jobs 1 --shard 1/2`);
    const second = await pendulum(`${LINE} --jobs 1 --shard 2/2`);
    expect(first.stdout + second.stdout.replace(/.*\n/, '')).to.equal(whole.stdout);
  });

  it('makes a failed row of a breakdown, checked or not, and draws the rest', async () => {
    write('root.json', { ...SWING, parameters: { a: 1 }, forces: [{ pendulum: 0, torque: '0.01 * sqrt(a)' }] });
    for (const flag of [' --check', '']) {
      const line = `sweep root.json --scatter a=1+-2 --runs 12 --jobs 1 --json --measure angle --figure a.svg${flag}`;
      const { code, stdout, stderr } = await pendulum(line);
      const rows = stdout
        .trimEnd()
        .split('\n')
        .map((text) => JSON.parse(text));
      expect([code, rows.length], stderr).to.deep.equal([1, 12]);
      for (const { a, failure = '' } of rows) expect(failure.includes('not finite'), failure).to.equal(a < 0);
      expect(read('a.svg')).to.include('against a');
    }
  });
});
