import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { curvesIn } from '../support/figures.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

describe('machines on the command line', () => {
  const { pendulum, write, read } = scratchCli();
  const motor = { resistance: 2, torqueConstant: 0.1 };

  before(() => {
    write('lab.json', {
      maxTime: 1,
      onCollision: 'bounce',
      carts: [{ id: 'arm', armLength: 10, angularVelocity: 2 }, { id: 'rail' }],
      pendulums: [{ hoistSpeed: 10 }, { pivotX: 200, stiffness: 25 }, { pivotX: 400, angle: 0.3, minAngle: 0, motor }],
    });
    write('formula.json', {
      maxTime: 4,
      parameters: { Length: 0, period: 1, mass: 0 },
      pendulums: [{ angle: 0.5 }],
      forces: [{ pendulum: 0, torque: '-(Length + mass) * period * 4.905 * sin(angle)' }],
    });
    write('peg.json', { maxTime: 4, pendulums: [{ angle: -0.2, string: true }], pegs: [{ x: 0, y: 40 }] });
  });

  it('have columns for what each body has, and a summary of arms and limits', async () => {
    const stdout = expectSuccess(await pendulum('run lab.json --csv t.csv --rate 1'));
    expect(stdout).to.include('3 pendulums and 1 cart and 1 arm').and.include('2 and its minAngle');
    expect(stdout).to.match(/Arms\n.*angle \(rad\).*\n *arm +2\.000000 +2\.000000/);
    const [hoist, spring, driven, arm, rail] = rowsOfCsv(read('t.csv')).slice(-5);
    expect(Object.keys(hoist).slice(9).join()).to.equal('current,length,hoistSpeed,stretch,stretchVelocity,tension');
    expect([hoist.length, hoist.tension, arm.angle, arm.position].map((cell) => Number(cell).toFixed(9))).to.eql(
      [60, 9.81, 2, 20].map((value) => value.toFixed(9)),
    );
    expect(Number(spring.tension)).to.be.closeTo(spring.stretch / 4, 1e-9);
    expect(Number(driven.current)).to.be.closeTo(-0.05 * driven.angularVelocity, 1e-12);
    expect([hoist.stretch, spring.current, driven.length, driven.tension, rail.angle]).to.eql(['', '', '', '', '']);
  });

  it("draw an arm's angle, and the readings that a scene has", async () => {
    expectSuccess(await pendulum('run lab.json --figure angle.svg'));
    expect(read('angle.svg')).to.include('arm arm');
    expectSuccess(await pendulum('run lab.json --plot tension --figure tension.svg'));
    expect(curvesIn(read('tension.svg'))).to.have.lengthOf(2);
    expect((await pendulum('run peg.json --plot current --figure no.svg')).stderr).to.include('no body');
  });

  it('sweep a parameter by its exact name, under a heading that is no column', async () => {
    const rows = rowsOfCsv(
      expectSuccess(await pendulum('sweep formula.json --vary Length=0,3 --vary period=1 --jobs 1')),
    );
    expect(rows[1]).to.include({ Length: '3', 'parameters.period': '1' });
    expect(Number(rows[0].period)).to.be.closeTo(exactPeriodSeconds(0.5), 1e-9);
    expect(Number(rows[1].period)).to.be.closeTo(exactPeriodSeconds(0.5) / 2, 1e-9);
    expect((await pendulum('sweep formula.json --vary mass=1 --jobs 1')).stderr).to.include('write parameters.mass');
  });

  it('sweep a peg, and a field that brings a part', async () => {
    const [near, far] = rowsOfCsv(
      expectSuccess(await pendulum('sweep peg.json --vary peg.peg-0.y=49cm,0.1m --jobs 1')),
    );
    expect(far.period / near.period).to.be.within(0.7, 0.75);
    const line = 'sweep --vary hoistSpeed=-5,5 --max-time 2 --jobs 1 --measure finalLength --figure length.svg';
    const lengths = rowsOfCsv(expectSuccess(await pendulum(line))).map(({ finalLength }) => Math.round(finalLength));
    expect(lengths).to.eql([40, 60]);
  });

  for (const [options, message] of [
    ['formula.json --vary parameters.length=1', 'there is no parameter "length"; did you mean Length?'],
    ['formula.json --vary perod=1', 'did you mean the parameter period?'],
    ['formula.json --vary Length=1cm', 'with no unit'],
    ['formula.json --vary Length=1 --vary parameters.Length=2', 'twice'],
    ['formula.json --vary Length=1 --measure finalStretch --figure no.svg', 'no body'],
    ['peg.json --vary peg.nail.x=1', 'there is no peg "nail"'],
  ]) {
    it(`refuse sweep ${options}`, async () => {
      const { code, stderr } = await pendulum(`sweep ${options}`);
      expect(stderr).to.include(message);
      expect(code).to.equal(2);
    });
  }
});
