import { once } from 'node:events';
import { expect } from 'chai';
import { ShownUnits } from '../../src/core/scenario/display-units.js';
import { svgOf } from '../../src/lab/figures/figure.js';
import { onLogAxes } from '../../src/lab/figures/log-axes.js';
import { figureReport } from '../../src/lab/sweeps/figure.js';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { outcomeAt } from '../../src/lab/sweeps/run-one-point.js';
import { Sweep } from '../../src/lab/sweeps/sweep.js';
import { curvesIn, textsIn } from '../support/figures.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

const FREE = { maxTime: 1, pendulums: [{ angle: 0.3 }] };
const DRIVEN = { maxTime: 70, pendulums: [{ length: 100, damping: 0.2, driveTorque: 1, driveFrequency: 0.3 }] };
const sweepOf = (scenario, ranges, options) =>
  new Sweep(
    scenario,
    ranges.map((text) => parseAxis(text, scenario)),
    options,
  );

describe('a sweep, before it runs', () => {
  it('refuses to vary the velocity that it solves, by whichever name', () => {
    const two = { maxTime: 1, pendulums: [{}, { parent: 0 }] };
    const onCart = { maxTime: 1, carts: [{ id: 'a' }] };
    for (const [scenario, varied, solve] of [
      [FREE, '0.angularVelocity', undefined],
      [two, 'angularVelocity', '0.angularVelocity'],
      [onCart, 'cart.velocity', 'cart.a.velocity'],
    ])
      expect(() => sweepOf(scenario, [`${varied}=1,2`], { energy: 5, solve })).to.throw(`cannot set ${varied}`);
    expect(sweepOf(two, ['1.angularVelocity=1,2'], { energy: 5, solve: '0.angularVelocity' }).points).to.have.length(2);
  });

  it('refuses a measure that the scene lacks, or warns of it', () => {
    const measuring = (name) => sweepOf(FREE, ['mass=1,2'], { measure: [name] });
    expect(() => measuring('steadyAmplitude')).to.throw('nothing is driven');
    expect(measuring('finalVelocity').advice[0]).to.include('has no cart');
    expect(measuring('repeatCycles').advice[0]).to.include('nothing is driven');
  });

  it("refuses a formula that has a column's name, and takes it in brackets", () => {
    const measuring = (text) => sweepOf({ ...FREE, parameters: { id: 7 } }, ['mass=1,2'], { measure: [text] });
    expect(() => measuring('id')).to.throw('write it as (id)');
    expect(measuring('(id)').columns).to.include.members(['id', '(id)']);
  });
});

describe('a sweep of a steady phase', () => {
  it('tells the runs that had not settled from those with no drive', async () => {
    const runs = sweepOf(DRIVEN, ['driveTorque=0,1', 'damping=0.01,2'], { measure: ['steadyPhase'] });
    for (const point of runs.points) runs.take(point, await outcomeAt(runs.plan, point));
    expect(runs.advice.slice(-2).map((line) => line.split(', so')[0])).to.eql([
      '1 of 4 runs had not settled to 0.2%',
      '2 of 4 runs rest, rotate or have no drive',
    ]);
  });
});

describe("a sweep's figure of Lyapunov exponents", () => {
  const figureOf = (ranges, log) => {
    const axes = ranges.map((text) => parseAxis(text));
    const options = { measure: ['lyapunov'], log };
    const report = figureReport(axes, new ShownUnits(), options, (figure) => figure);
    for (const point of new Sweep(FREE, axes, options).points)
      report.add(point, [{ id: 0, lyapunov: point[0] / 10, lyapunovUncertainty: 0.25 }]);
    return report.finish(true);
  };

  it('has error bars inside its axis, and a rule at 0', () => {
    const figure = figureOf(['mass=3,4']);
    expect(figure.panels[0].y.domain).to.eql([0, 0.65]);
    expect(svgOf(figure)).to.include('aria-label="rule"');
    expect(curvesIn(svgOf(figure))[0]).to.have.length(6);
    expect(svgOf(onLogAxes(figureOf(['mass=1,4'], ['y']), ['y']))).not.to.match(/NaN|Infinity/);
  });

  it('gives no colour to a cell within its uncertainty', () => {
    const svg = svgOf(figureOf(['mass=1..7:1', 'length=1..7:1']));
    expect(/aria-label="rect"[^>]*>([^]*?)<\/g>/.exec(svg)[1].match(/<rect/g)).to.have.length(5 * 7);
    expect(textsIn(svg)).to.include('grey where the value is within its uncertainty of 0');
  });
});

describe('the sweep command', () => {
  const { pendulum, launch, write, read } = scratchCli();
  before(() => {
    write('free.json', { maxTime: 3, angle: '10 deg' });
    write('driven.json', DRIVEN);
  });

  it('says once, and on the figure, how many runs had not settled', async () => {
    const { stderr } = await pendulum(
      'sweep driven.json --vary damping=0.01,2 --measure steadyAmplitude --figure a.svg',
    );
    for (const text of [stderr, read('a.svg')])
      expect(text.match(/1 of 2 runs had not settled to 0.2%.*longer --max-time/g)).to.have.length(1);
  });

  it('writes its files though nobody reads even the first line', async () => {
    for (const outputs of ['--figure unread.svg', '--json --csv unread.csv']) {
      const child = launch(`sweep free.json --vary mass=1,2 ${outputs}`);
      child.stdout.destroy();
      expect((await once(child, 'exit'))[0]).to.equal(0);
    }
    expect(curvesIn(read('unread.svg'))[0]).to.have.length(2);
    expect(rowsOfCsv(read('unread.csv'))).to.have.length(2);
  });

  it('labels orbits as their values were typed', async () => {
    await pendulum('sweep free.json --vary angle=0.5,1 --section-at angle --figure orbits.svg');
    expect(textsIn(read('orbits.svg'))).to.include.members(['0.5 rad', '1 rad']);
  });

  it('points from --lyapunov to the measure, and refuses a title that the font cannot draw', async () => {
    expect((await pendulum('sweep --vary mass=1,2 --lyapunov')).stderr).to.include('--measure lyapunov');
    for (const command of ['sweep --vary mass=1,2 --figure a.png', 'run --figure a.pdf', 'run --figure a.gif'])
      expect((await pendulum(`${command} free.json --title θ振子`)).stderr).to.include(
        'has 振 子, which the font lacks',
      );
  });
});
