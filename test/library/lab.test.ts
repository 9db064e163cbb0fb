// Through the built package, whose sweeps have threads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { fit, PendulumError, runScenario, sweep } from '../../dist/library/index.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { runProgram } from '../support/programs.js';

const ONE = { maxTime: 6, pendulums: [{ angle: 0.5 }] };
const node = async (...args) => expectSuccess(await runProgram(process.execPath, args, { cwd: projectRoot }));
const failureOf = (promise) =>
  promise.then(
    () => expect.fail('it went through'),
    (error) => error,
  );

async function expectRefusal(promise, text) {
  const error = await failureOf(promise);
  expect(error).to.be.instanceOf(PendulumError);
  expect(error.message).to.include(text);
}

describe("the library's sweep", () => {
  it('gives each run as it is alone, with the last field changing fastest', async () => {
    const progress = [];
    const vary = { angle: '90deg,180deg', length: [30, 70] };
    const { rows } = await sweep(ONE, { vary, jobs: 2, onProgress: (...counts) => progress.push(counts.join('/')) });
    const points = [Math.PI / 2, Math.PI].flatMap((angle) => [30, 70].map((length) => ({ angle, length })));
    expect(rows.map(({ varied }) => varied)).to.deep.equal(points);
    expect(progress).to.deep.equal(['1/4', '2/4', '3/4', '4/4']);
    for (const { varied, stateHash, period } of rows) {
      const alone = await runScenario({ ...ONE, pendulums: [varied] });
      expect([stateHash, period]).to.deep.equal([alone.stateHash, alone.pendulums[0].period]);
    }
  });

  it('gives a section, also to a program whose own flags no thread could take', async () => {
    const program = `
      import { sweep } from 'pendulum-cluster';
      const scenario = { maxTime: 10, pendulums: [{ driveTorque: 0.1, driveFrequency: 1 }] };
      const { rows } = await sweep(scenario, { vary: { damping: [1] }, section: true, fromTime: 8 });
      console.log(rows.map(({ time }) => time).join());`;
    expect((await node('--input-type=module', '--eval', program)).trim()).to.equal('8,9,10');
  });

  it('doubts a number that looks like degrees', async () => {
    const { warnings } = await sweep(ONE, { vary: { angle: [45] } });
    expect(warnings[0]).to.include('`vary` angle has 45, which looks like');
  });

  it('ends in the middle of a run when its signal says so', async () => {
    const signal = AbortSignal.timeout(300);
    const error = await failureOf(sweep({ ...ONE, maxTime: 1e8 }, { vary: { length: [30, 70] }, jobs: 1, signal }));
    expect(error).to.equal(signal.reason);
  });

  it("refuses bad input in the options' own names", async () => {
    await expectRefusal(sweep(ONE), 'the options is missing');
    await expectRefusal(sweep(undefined, { vary: { length: [1] } }), 'the scenario is missing');
    await expectRefusal(sweep(ONE, { vary: { length: [] } }), 'vary.length is a list of 0');
    await expectRefusal(sweep(ONE, { vary: { lenght: [1] } }), 'lenght cannot be varied');
    await expectRefusal(sweep(ONE, { vary: { length: [50, -1] } }), 'at length=-1');
    await expectRefusal(sweep(ONE, { vary: { length: [50] }, fromTime: 1 }), '`fromTime` needs `section`');
    await expectRefusal(sweep(ONE, { vary: { length: [50] }, threads: 1 }), 'threads (1) is an unknown field');
  });
});

describe("the library's fit", () => {
  const PATH = 'examples/lab/recording.csv';
  const bytes = readFileSync(join(projectRoot, PATH));

  it("gives the command's numbers, and a scenario that has them", async () => {
    const printed = JSON.parse(await node('dist/cli/main.js', 'fit', PATH, '--to', '8', '--json'));
    const { parameters, rms, scenario } = await fit(bytes, { toTime: 8 });
    expect([parameters, rms]).to.deep.equal([printed.parameters, printed.rms]);
    expect(scenario.pendulums[0].length).to.equal(parameters.length.value);
  });

  it("refuses bad input in the options' own names", async () => {
    await expectRefusal(fit(PATH), "a file's content, not its path");
    await expectRefusal(fit(bytes, { free: 'length' }), 'free is "length"; it must be a list');
    await expectRefusal(fit(bytes, { fromTime: 1e6 }), 'between `fromTime` and `toTime`');
    await expectRefusal(fit(bytes, { pendulums: [7] }), '`pendulums` is 7');
  });
});
