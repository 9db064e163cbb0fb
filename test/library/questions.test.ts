import { expect } from 'chai';
import { runScenario } from '../../src/library/run.js';
import { answersAt, carriedAnswers } from '../../src/lab/sweeps/batch-of-outcomes.js';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { outcomeAt } from '../../src/lab/sweeps/run-one-point.js';
import { outcomesSideBySide } from '../../src/lab/sweeps/side-by-side.js';
import { Sweep } from '../../src/lab/sweeps/sweep.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

const double = (upper, lower, maxTime = 20) => ({
  maxTime,
  onCollision: 'pass-through',
  pendulums: [
    { angle: upper, length: 100 },
    { parent: 0, angle: lower, length: 100 },
  ],
});
const lone = (fields, maxTime = 3) => ({ maxTime, pendulums: [{ length: 100, ...fields }] });
/** It turns at a steady 1 rad/s from −0.505 rad. */
const steady = lone({ gravity: 0, angle: -0.505, angularVelocity: 1 }, 1);
// From SciPy's DOP853.
const TIMES = [
  1.011092737677401, 2.1671671602430336, 3.5226471730636537, 4.707993818251795, 6.032423274747143, 7.248452481577481,
  8.541034886337544, 9.788507677150902, 11.049146771767106, 12.328477110160057, 13.557467077065017, 14.868747916419158,
  16.06668412535679, 17.409456031768904, 18.577428218871148, 19.95029536273229,
];
const ANGLES = [
  -0.38578903167011663, 0.2472797217445179, -0.30038548704825646, 0.1739043095015512, -0.19802483422172612,
  0.09649736937331048, -0.08405901999869067, 0.01666464117622154, 0.03495220270982485, -0.06360440089359129,
  0.1518562267671972, -0.1422367924396429, 0.2597539356381641, -0.21744992573246022, 0.3527405466648455,
  -0.2878699797548317,
];
const FLIP = 'abs(angle[1]) - pi';
const timesOf = async (scenario, sectionAt, more = {}) =>
  (await runScenario(scenario, { sectionAt, ...more })).section.map(({ time }) => time);
const refusalOf = (run) =>
  run.then(
    () => 'no refusal',
    ({ message }) => message,
  );
const sweepOf = (scenario, ranges, options) =>
  new Sweep(
    scenario,
    ranges.map((text) => parseAxis(text, scenario)),
    options,
  );

function expectNear(actual, wanted, tolerance) {
  expect(actual).to.have.length(wanted.length);
  wanted.forEach((value, index) => expect(actual[index]).to.be.closeTo(value, tolerance));
}

describe('formulas as questions', () => {
  it("end a run at a flip, at SciPy's instant and with the state of that instant", async () => {
    const { time, until, pendulums, isFinished } = await runScenario(double(2, 1), { until: FLIP });
    expect(time).to.be.closeTo(4.778201076706645, 1e-9);
    expect(pendulums[1].angle).to.be.closeTo(-Math.PI, 1e-14);
    expect([until.isReached, isFinished]).to.eql([true, true]);
  });

  it("list SciPy's section", async () => {
    const { section } = await runScenario(double(0.5, -0.2), { sectionAt: 'angle[0]' });
    expectNear(
      section.map(({ time }) => time),
      TIMES,
      1e-9,
    );
    expectNear(
      section.map(({ pendulums }) => pendulums[1].angle),
      ANGLES,
      1e-9,
    );
    expect(await timesOf(double(0.5, -0.2), 'angle[0]', { fromTime: 2, toTime: 4 })).to.eql([
      section[1].time,
      section[2].time,
    ]);
  });

  const scenes = {
    'impacts and resting contacts': [
      {
        maxTime: 4,
        onCollision: 'bounce',
        restitution: 0.3,
        pendulums: [{ angle: -0.8 }, { pivotX: 3 }, { pivotX: 20, angle: 0.3, minAngle: 0.1 }],
      },
      'angularVelocity[0]',
    ],
    'stops and resets': [
      { maxTime: 3, onCollision: 'stop-and-reset', pendulums: [{ angle: -0.8 }, { pivotX: 20 }] },
      'angle[0] + 0.4',
    ],
    'a string on a peg': [
      { maxTime: 2, pendulums: [{ angle: -1.4, string: true }], pegs: [{ x: 0, y: 30 }] },
      'x * angularVelocity',
    ],
    'friction, a cart and an event': [
      {
        maxTime: 3,
        carts: [{ id: 'c', mass: 1 }],
        pendulums: [{ cart: 'c', angle: 1, friction: 0.5 }],
        events: [{ time: 1.234, push: { pendulum: 0, angularVelocity: 3 } }],
      },
      'velocity',
    ],
  };
  for (const [name, [scenario, formula]] of Object.entries(scenes)) {
    it(`change no bit of a run with ${name}`, async () => {
      const { section, ...asked } = await runScenario(scenario, { sectionAt: formula, until: '-1' });
      const measured = await runScenario(scenario, { measure: [`rms(${formula})`, `max(abs(${formula}))`] });
      const { stateHash, pendulums, collisions, energy } = await runScenario(scenario);
      for (const result of [asked, measured])
        expect(result).to.deep.include({ stateHash, pendulums, collisions, energy });
      expect(section).not.to.eql([]);
      expect((await runScenario(scenario, { until: formula })).time).to.equal(section[0].time);
    });
  }

  it('miss no crossing, however brief, nor several in one tick', async () => {
    expectNear(await timesOf(steady, '1e-9 - abs(angle)'), [0.505 - 1e-9], 1e-14);
    expectNear(await timesOf(steady, 'exp(-(angle / 1e-7)^2) - exp(-1)'), [0.505 - 1e-7], 1e-14);
    expectNear(await timesOf(steady, 'angle * (angle - 0.001) * (angle - 0.002)'), [0.505, 0.507], 1e-13);
    expect(await timesOf(steady, 'sin(2000 * pi * t - 1)')).to.have.length(1000);
    expect(await timesOf(lone({ angle: -0.5 }), 'angle - 0.5 + 1e-11')).to.have.length(1);
  });

  it('count no start at 0, no touch, and nothing that stays 0', async () => {
    for (const formula of ['t', '1', '-angle^2', 'angle^2', 'min(angle, 0)', 'sin(angle)^2 + cos(angle)^2 - 1'])
      expect(await timesOf(steady, formula), formula).to.eql([]);
    const { time, until, warnings } = await runScenario(steady, { until: 't' });
    expect([time, until.isReached]).to.eql([1, false]);
    expect(warnings.join()).to.include('`until` "t" never rose through 0');
  });

  it('count a rise from a rest at 0, and warn of one at the very start', async () => {
    const struck = { maxTime: 2, onCollision: 'bounce', pendulums: [{ angle: -0.5 }, { pivotX: 4 }] };
    for (const until of ['angularVelocity[1]', 'angle[1]']) {
      const { time, collisions, warnings } = await runScenario(struck, { until });
      expect(time).to.be.closeTo(collisions[0].time, 1e-12);
      expect(warnings).to.eql([]);
    }
    expect(await timesOf(steady, 'abs(angle)')).to.eql([]);
    const { time, warnings } = await runScenario(lone({ angularVelocity: 1 }), { until: 'angle' });
    expect(time).to.be.above(2);
    expect(warnings.join()).to.include('`until` "angle" is 0 at the start and rises at once');
  });

  it('warn of a section at an angle that goes round, with a formula that cuts in every turn', async () => {
    const turning = (angularVelocity) => lone({ gravity: 0, angle: -1, angularVelocity }, 2);
    const [warning] = (await runScenario(turning(10), { sectionAt: 'angle' })).warnings;
    const [, formula] = /"(min.*)"/.exec(warning);
    const { section, warnings } = await runScenario(turning(10), { sectionAt: formula });
    const passes = [0, 1, 2, 3].map((turn) => (1 + 2 * Math.PI * turn) / 10);
    expectNear(
      section.map(({ time }) => time),
      passes,
      1e-9,
    );
    expect(warnings).to.eql([]);
    expect(await timesOf(turning(-10), formula)).to.eql([]);
  });

  it('place the crossings of a swing that has all but died', async () => {
    const times = await timesOf(lone({ angle: 1e-11, damping: 1 }, 20), 'angle');
    expect(times.length).to.be.above(4);
    const periods = times.slice(1).map((time, index) => time - times[index]);
    expectNear(
      periods,
      periods.map(() => (2 * Math.PI) / Math.sqrt(9.81 - 0.25)),
      1e-6,
    );
  });

  it('keep the points at both ends of a span', async () =>
    expectNear(await timesOf(lone({}, 4), 'sin(2*pi*t)', { fromTime: 1, toTime: 3 }), [1, 2, 3], 1e-14));

  it('warn of an unknown option', async () =>
    expect((await runScenario(steady, { untill: 't' })).warnings.join()).to.include('"untill" is an unknown option'));

  it('take a jump across 0 at its instant', async () => {
    const bounced = await runScenario(
      { ...lone({ angle: 0.5, minAngle: 0 }), onCollision: 'bounce' },
      { until: 'angularVelocity' },
    );
    expect(bounced.time).to.equal(bounced.collisions[0].time);
    expect(bounced.pendulums[0].angularVelocity).to.be.above(1);
    for (const time of [0.25, 0.2601, 1])
      expect(await timesOf({ ...steady, events: [{ time, set: { pendulum: 0, angle: 5 } }] }, 'angle - 2')).to.eql([
        time,
      ]);
    expectNear(await timesOf(steady, 'sign(angle)'), [0.505], 1e-13);
    expect((await runScenario(steady, { until: 't - 0.5' })).time).to.equal(0.5);
  });

  it('measure extremes and the root mean square as theory has them', async () => {
    const energy = 'angularVelocity^2 / 2 - 9.81 * cos(angle)';
    const measure = [
      'max(angularVelocity)',
      'max(angle) - min(angle)',
      `max(${energy}) - min(${energy})`,
      'max(1, 2) + time',
    ];
    const { measures } = await runScenario(lone({ angle: 2 }), { measure });
    expectNear(Object.values(measures), [Math.sqrt(2 * 9.81 * (1 - Math.cos(2))), 4, 0, 5], 1e-12);
    const ofSpan = await runScenario(steady, {
      measure: ['rms(abs(angle))', 'max(t)'],
      fromTime: 0.205,
      until: 'angle - 0.3',
    });
    expectNear(Object.values(ofSpan.measures), [0.3 / Math.sqrt(3), 0.805], 1e-13);
  });

  it('read every state as the result has it', async () => {
    const motor = { resistance: 2, torqueConstant: 0.1 };
    const scenario = {
      maxTime: 0.31,
      carts: [
        { id: 'arm', armLength: 10, angularVelocity: 2 },
        { id: 'rail', velocity: 3 },
      ],
      pendulums: [
        { angle: 1, hoistSpeed: 10, stiffness: 99 },
        { cart: 'arm', pivotX: 400, angle: 0.3, motor },
      ],
    };
    const names = {
      0: 'x y length hoistSpeed stretch stretchVelocity',
      1: 'x y length current',
      arm: 'angle angularVelocity',
      rail: 'position velocity',
    };
    const asked = Object.entries(names).flatMap(([id, states]) => states.split(' ').map((state) => [state, id]));
    const { measures, pendulums, carts } = await runScenario(scenario, {
      measure: asked.map(([state, id]) => `${state}[${id}]`),
    });
    expect(Object.values(measures)).to.eql(
      asked.map(([state, id]) => [...pendulums, ...carts].find((body) => String(body.id) === id)[state]),
    );
  });

  it('start with an energy, by the greater root', async () => {
    const scenario = double(0, 0, 0.01);
    scenario.pendulums[1].angularVelocity = -1;
    const starts = [];
    const samplers = [{ rate: 1, onSample: ({ pendulums }) => starts.push(pendulums[0].angularVelocity) }];
    // ω² − ω + 1/2 = 6.5
    await runScenario(scenario, { energy: 6.5, solve: '0.angularVelocity', samplers });
    expectNear(starts, [3], 1e-13);
  });

  for (const [scenario, options, words] of [
    [double(1, 1), { until: 'angle' }, 'say whose, as in angle[0] or angle[1]'],
    [steady, { measure: ['rms(angle)'], fromTime: 0.303, toTime: 0.301 }, 'must be before the end'],
    [steady, { until: 'angle', fromTime: 0.3 }, '`fromTime` needs `sectionAt`'],
    [steady, { sectionAt: 'angle', toTime: 2 }, 'the run is from 0 to 1 s'],
    [steady, { until: 'angle > 0' }, 'write a - b'],
    [steady, { until: 'angle - 10deg' }, 'take no units; write 10*pi/180'],
    [steady, { until: 'x - 10 cm' }, 'take no units'],
    [steady, { until: 'tension - 1' }, 'cannot read it, but only angle, angularVelocity, x, y'],
    [steady, { measure: ['mean(angle)'] }, 'min, max, rms'],
    [steady, { until: 'omega' }, 'did you mean angularVelocity'],
    [steady, { until: 'max(angle)' }, 'only a measure'],
    [steady, { measure: ['max(rms(angle))'] }, 'cannot hold another'],
    [steady, { sectionAt: 'sqrt(-angle) - 2' }, 'is not finite at 0.505 s'],
    [steady, { measure: ['max(1 / angle)'] }, 'is not finite at 0.505 s'],
    [{ ...steady, events: [{ time: 0.1, removePendulum: { pendulum: 0 } }] }, { until: 'angle' }, 'no longer there'],
    [double(1, 1), { energy: 30 }, 'name it with `solve`'],
    [lone({ angle: Math.PI }), { energy: 1 }, 'at least 19.62 J'],
    [{ ...steady, control: {} }, { lyapunov: true, controller: () => undefined }, 'cannot follow a controller'],
  ])
    it(`refuse ${JSON.stringify(options)}`, async () =>
      expect(await refusalOf(runScenario(scenario, options))).to.include(words));
});

describe('questions in a sweep', () => {
  it('give runs that fly side by side the very rows that they have alone', async () => {
    for (const [scenario, ranges, options] of [
      [double(0, 0, 3), ['0.angle=1..3:0.5', '1.angle=-3..3:1'], { until: FLIP, measure: ['rms(angle[0])', 'y[1]'] }],
      [lone({ driveTorque: 1, driveFrequency: 0.5 }), ['angle=0.1..1'], { until: '-angle - 0.5', measure: ['max(x)'] }],
    ]) {
      const { plan, points } = sweepOf(scenario, ranges, options);
      const alone = await Promise.all(points.map((point) => outcomeAt(plan, point)));
      expect(plan.isSideBySide).to.equal(true);
      expect(await outcomesSideBySide(plan, points)).to.eql(alone);
      expect(new Set(alone.map(({ rows }) => rows[0].time === undefined)).size).to.equal(2);
    }
  });

  it('leave out and count the starts that have too much energy', async () => {
    const sweep = sweepOf(lone({}), ['angle=0..3:1'], { energy: 10, measure: ['max(angle)'] });
    const answers = await answersAt(sweep.plan, sweep.points);
    const peaks = answers.flatMap((answer, index) =>
      sweep.take(sweep.points[index], answer).rows.map((row) => row['max(angle)']),
    );
    expectNear(peaks, Array(2).fill(Math.acos(1 - 10 / 9.81)), 1e-12);
    expect(sweep.notes.join()).to.include('2 of 4 runs cannot start');
  });

  it("carry the whole state and the drive's phase, as one long run would", async () => {
    const motor = { resistance: 2, inductance: 0.5, torqueConstant: 0.5 };
    const scenario = {
      maxTime: 1,
      parameters: { idle: 0 },
      carts: [{ id: 'c', velocity: 2, shakeX: 1, shakeFrequency: 0.8 }],
      pendulums: [
        { cart: 'c', angle: 0.3, stiffness: 200, driveTorque: 1, driveFrequency: 0.8 },
        { pivotX: 500, angle: 1, motor },
        { pivotX: 900, angle: 1, pump: 2, pumpFrequency: 1.6, pumpPhase: 1 },
      ],
    };
    const { plan, points } = sweepOf(scenario, ['idle=1..0:1'], { carry: true });
    const runs = [];
    for await (const [[idle], { rows }] of carriedAnswers(plan, points)) runs.push({ idle, rows });
    expect(runs.map(({ idle, rows }) => `${idle} ${rows[0].direction}`)).to.eql(['0 up', '1 up', '1 down', '0 down']);
    const { pendulums, carts } = await runScenario({ ...scenario, maxTime: 4 * 1.25 });
    const ends = runs[3].rows.map(({ finalAngle, finalPosition }) => finalAngle ?? finalPosition);
    expectNear(ends, [...pendulums.map(({ angle }) => angle), carts[0].position], 1e-9);
  });
});

describe('questions on the command line', () => {
  const { pendulum, write, read } = scratchCli();
  before(() => write('double.json', double(2, 1, 6)));

  it('end the CSV and the section with the run', async () => {
    const result = JSON.parse(
      expectSuccess(
        await pendulum('run double.json --until abs(angle[1])-pi --section-at angle[0] --csv t.csv --json'),
      ),
    );
    expect(rowsOfCsv(read('t.csv')).at(-1).time).to.equal(String(286 / 60));
    expect(result.section.map(({ pendulums }) => Math.abs(pendulums[0].angle) < 1e-14)).to.eql([true]);
  });

  for (const [line, words] of [
    ['run double.json --until t-1 --until t-2', 'max(t-1, t-2)'],
    ['sweep double.json --vary 0.angle=1..2:1 --section-at t-1 --section-at t-2', 'max(t-1, t-2)'],
    ['run double.json --section-at t-1 --plot-x t --figure a.gif', '--plot-x does not go with a .gif'],
    ['run double.json --until t-1 --from 2s --csv a.csv', 'ended the run before that, at 1 s'],
  ])
    it(`refuse ${line}`, async () => {
      const { code, stderr } = await pendulum(line);
      expect(stderr).to.include(words);
      expect(code).to.equal(2);
    });

  it('give the solved velocity, and the answers beside a printed CSV', async () => {
    write('lone.json', lone({}));
    expect(expectSuccess(await pendulum('run lone.json --energy 2'))).to.match(
      /angularVelocity at (2|1\.9{9}\d*|2\.0{9}\d*) rad\/s/,
    );
    const { stderr } = await pendulum('run lone.json --energy 2 --section-at angle --lyapunov --csv -');
    expect(stderr).to.include('Section').and.include('Lyapunov');
  });

  it('give a column to each measure, and no time to a run that never crosses', async () => {
    const { stdout, stderr } = await pendulum(
      'sweep double.json --vary 0.angle=0.5..2:1.5 --until abs(angle[1])-pi --measure min(angle[1]) --jobs 1',
    );
    const [calm, , flipped] = rowsOfCsv(stdout);
    expect(calm.time).to.equal('');
    expectNear([flipped.time, flipped['min(angle[1])']].map(Number), [4.778201076706645, -Math.PI], 1e-9);
    expect(stderr).to.include('In 1 of 2 runs');
  });
});
