import { join } from 'node:path';
import { expect } from 'chai';
import { responseTo } from '../../src/lab/linear/algebra/frequency-response.js';
import { linearize, readScenarioFile, runScenario } from '../../src/library/index.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { textsIn } from '../support/figures.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { scratchCli } from '../support/scratch-cli.js';

const ROTARY = join(projectRoot, 'examples/rotary-pendulum.yaml');
const UPRIGHT = `linearize ${ROTARY} --at 0.angle=180deg --without-forces`;

describe('pendulum linearize', () => {
  const { pendulum, write, read, pathOf } = scratchCli();

  it('gives python-control a model whose LQR balances the real rotary pendulum', async function () {
    const python = requireProgram(this, 'python3');
    const model = JSON.parse(expectSuccess(await pendulum(`${UPRIGHT} --json`)));
    write('model.json', model);
    const design = await runProgram(python, [join(projectRoot, 'test/linear/design_lqr.py'), pathOf('model.json')]);
    if (design.stderr.includes("No module named 'control'")) {
      console.log("      skipped, because Python's control is not installed:");
      this.skip();
    }
    const { gains, held, response } = JSON.parse(expectSuccess(design));
    const terms = model.states.map((name, at) => {
      const [field, body] = name.split('.').reverse();
      return `(${-gains[at]}) * (${field}[${body}] - ${model.equilibrium[name]})`;
    });
    const plant = await readScenarioFile(ROTARY);
    const { pendulums, carts } = await runScenario({
      ...plant,
      maxTime: 4,
      pendulums: [{ ...plant.pendulums[0], angle: Math.PI - 0.2 }],
      forces: [{ cart: 'arm', voltage: `max(-8, min(8, ${terms.join(' + ')}))` }],
    });
    expect(pendulums[0].angle).to.be.closeTo(Math.PI, 1e-5);
    expect(carts[0].angle).to.be.closeTo(0, 1e-5);

    const { A, B } = await linearize(plant, { at: { angle: Math.PI }, withoutForces: true, rate: 100 });
    held.forEach((row, at) =>
      row.forEach((value, column) => expect([...A[at], ...B[at]][column]).to.be.closeTo(value, 1e-12)),
    );
    responseTo(
      0,
      model,
    )(2).forEach(({ real, imaginary }, at) =>
      expect(Math.hypot(real - response[at][0], imaginary - response[at][1])).to.be.below(1e-6),
    );
  });

  it('says what the model is of, and draws its response', async () => {
    const summary = expectSuccess(
      await pendulum(`${UPRIGHT} --output 0.angle --plot bode --figure bode.svg --title Rig`),
    );
    expect(summary).to.match(/is unstable[^]*\(180°\)[^]*It is controllable[^]*not observable from 0.angle: mode 1 /);
    expect(summary).not.to.include('formulas');
    expect(textsIn(read('bode.svg'))).to.include.members(['Rig', 'Gain (dB)', 'Frequency (Hz)', '0 dB is 1 rad per V']);
    expect(expectSuccess(await pendulum(`linearize ${ROTARY}`))).to.include(
      'formulas of force-0 are part of the model',
    );
  });

  it('leaves out all forces or some, wherever the file is named', async () => {
    const forces = ['a', 'b'].map((id) => ({ id, pendulum: 0, torque: '-angle' }));
    write('two.json', { pendulums: [{}], forces });
    const formulasOf = async (flags) =>
      JSON.parse(expectSuccess(await pendulum(`linearize ${flags} two.json --json`))).formulas;
    expect(await Promise.all(['--without-forces', '--without-force a'].map(formulasOf))).to.eql([[], ['b']]);
  });

  it('refuses a response with no input', async () => {
    write('lone.json', { angle: 1 });
    const { code, stderr } = await pendulum('linearize lone.json --plot bode --figure bode.png');
    expect([code, stderr.includes('needs an input')]).to.eql([2, true]);
  });
});
