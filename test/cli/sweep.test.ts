import { expect } from 'chai';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { gridOf } from '../../src/lab/sweeps/grid.js';
import { runScenario } from '../../src/library/index.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

describe('pendulum sweep', () => {
  const { pendulum, write, read, readBriefly } = scratchCli();

  it('gives period against amplitude in one command', async () => {
    const rows = rowsOfCsv(expectSuccess(await pendulum('sweep --vary angle=5deg..175deg:10deg')));
    expect(rows).to.have.lengthOf(18);
    rows.forEach(({ angle, period, amplitude }, index) => {
      const angleRad = ((5 + 10 * index) * Math.PI) / 180;
      expect(Number(angle)).to.be.closeTo(angleRad, 1e-14);
      expect(Number(amplitude)).to.be.closeTo(angleRad, 1e-11);
      expect(Number(period)).to.be.closeTo(exactPeriodSeconds(angleRad), 1e-10);
    });
  });

  it('keeps the order of two ranges though later runs finish first, and gives the hashes of single runs', async () => {
    const [first, second] = [{ angle: -0.7 }, { id: 7, pivotX: 20 }];
    write('pair.json', { pendulums: [first, second] });
    const line = 'sweep pair.json --vary maxTime=100..2:98 --vary 7.mass=1..2:1 --jobs 3 --csv out.csv --json';
    const rows = expectSuccess(await pendulum(line))
      .trimEnd()
      .split('\n')
      .map((text) => JSON.parse(text));
    const expected = [];
    for (const maxTime of [100, 2]) {
      for (const mass of [1, 2]) {
        const { stateHash } = await runScenario({ maxTime, pendulums: [first, { ...second, mass }] });
        expected.push(...[0, 7].map((id) => [maxTime, mass, id, stateHash].join()));
      }
    }
    for (const table of [rows, rowsOfCsv(read('out.csv'))]) {
      expect(table.map((row) => [row.maxTime, row['7.mass'], row.id, row.stateHash].join())).to.deep.equal(expected);
    }
  });

  it('gives lone pendulums, which it flies side by side, what each has in a run of its own', async () => {
    const start = { id: 7, angle: 2, torque: 0.1 };
    write('lone.json', { maxTime: 9.005, pendulums: [start] });
    const line = 'sweep lone.json --vary damping=0..0.6:0.3 --vary angularVelocity=-20..20:10 --jobs 1 --json';
    const rows = expectSuccess(await pendulum(line))
      .trimEnd()
      .split('\n')
      .map((text) => JSON.parse(text));
    expect(new Set(rows.map(({ motion }) => motion)))
      .to.include('swinging')
      .and.include('rotating');
    expect(rows).to.have.lengthOf(15);
    for (const { damping, angularVelocity, ...row } of rows) {
      const alone = await runScenario({ maxTime: 9.005, pendulums: [{ ...start, damping, angularVelocity }] });
      const [{ motion, period, angle }] = alone.pendulums;
      expect(row).to.include({ id: 7, motion, period, finalAngle: angle, stateHash: alone.stateHash });
    }
  });

  it('refuses a range that ends out of bounds, before the first run', async () => {
    const { code, stdout, stderr } = await pendulum('sweep --vary length=50..0');
    expect({ code, stdout }).to.deep.equal({ code: 2, stdout: '' });
    expect(stderr).to.match(/^at length=0: pendulums\[0\]\.length is 0/);
  });

  it('gives period against length with the angle held, and warns if nothing moves', async () => {
    const rows = rowsOfCsv(expectSuccess(await pendulum('sweep --vary length=20..100:40 --vary angle=0.2')));
    expect(rows.map(({ length }) => length)).to.deep.equal(['20', '60', '100']);
    for (const { length, period } of rows) expect(+period).to.be.closeTo(exactPeriodSeconds(0.2, +length), 1e-10);
    expect((await pendulum('sweep --vary length=20..100:40')).stderr).to.match(/every pendulum ends at rest/);
  });

  it('ends quietly when its reader has gone', async () => {
    expect(await readBriefly('sweep --vary angle=0..1:0.00005')).to.deep.equal({ code: 0, stderr: '' });
  });

  const ranges = {
    'restitution=0..0.3:0.1': [0, 0.1, 0.2, 0.3],
    'torque=0.3..-0.1:0.1': [0.3, 0.2, 0.1, 0, -0.1],
    'Angular_Velocity=0..10': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    'mass=1..2:0.4': [1, 1.4, 1.8],
    'mass=2..2': [2],
    'length=0.5 m..1 m:250mm': [50, 75, 100],
  };
  for (const [text, values] of Object.entries(ranges)) {
    it(`reads ${text}`, () => expect(parseAxis(text).values).to.deep.equal(values));
  }

  const refusals = [
    [[], /once or twice/],
    [['angle=0:1'], /FIELD=FROM\.\.TO/],
    [['angle=0...5'], /two dots/],
    [['lenght=1..2'], /lenght cannot be varied.*length/],
    [['0.restitution=0..1'], /cannot be varied/],
    [['3.mass=1..2'], /no pendulum 3/],
    [['mass=1..2:0'], /must not be 0/],
    [['mass=0,5..2'], /decimal comma/],
    [['mass=1..2cm'], /kg or g/],
    [['angle=5deg..90deg:5'], /unit/],
    [['angle=0..1:1e-12'], /at most 1000000 runs/],
    [['angle=0..1:1e-3', 'mass=1..2:1e-3'], /1002001 runs/],
    [['mass=1..2', 'mass=2..3'], /twice/],
  ];
  for (const [texts, message] of refusals) {
    it(`refuses ${texts.join(' with ') || 'no range'}`, () => {
      expect(() => gridOf({ pendulums: [{}] }, texts.map(parseAxis))).to.throw(message);
    });
  }
});
