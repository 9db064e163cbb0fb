// Through the built package, whose sweeps have threads.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { runScenario, sweep } from 'pendulum-cluster';
import { lineOf } from '../../src/lab/runs/controller-lines.js';
import { projectRoot } from '../support/cluster.js';
import { cliPath, scratchCli } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

const PLANT = { maxTime: 0.2, control: { rate: 50, lockstep: true }, pendulums: [{ angle: 1 }] };
const brake = ({ sample, pendulums }) => ({
  sample,
  torques: [{ pendulum: 0, torque: -pendulums[0].angularVelocity }],
});
const BRAKE = `node -e 'readline.createInterface(process.stdin).on("line", (line) => console.log(JSON.stringify((${brake.toString()})(JSON.parse(line)))))'`;
const eachLine = (action) => `while read -r line; do ${action}; done`;

function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('a controller that is a program', () => {
  const cli = scratchCli();
  before(() => cli.write('plant.json', PLANT));
  const launch = (...words) => spawn(process.execPath, [cliPath, ...words], cli.options());
  const outcomeOf = async (child) => {
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { stdout, stderr, code };
  };

  for (const lockstep of [true, false])
    it(`gives what the same law does as a function, with lockstep ${lockstep}`, async () => {
      const plant = { ...PLANT, control: { rate: 50, lockstep } };
      const { stateHash, warnings } = await runScenario(plant, { controller: BRAKE });
      expect(stateHash).to.equal((await runScenario(plant, { controller: brake })).stateHash);
      expect(stateHash).not.to.equal((await runScenario(plant)).stateHash);
      expect(warnings.join()).to.match(lockstep ? /^$/ : /each command acted a sample \(1\/50 s\) late/);
    });

  it('is sent the sign of a zero', () => {
    const sample = { sample: 0, time: 0, pendulums: [{ id: 0, angle: -0, angularVelocity: 1e-300 }], carts: [] };
    expect(JSON.parse(lineOf(sample))).to.eql(sample);
  });

  for (const section of [false, true])
    it(`is started for each run of a sweep, with section ${section}`, async () => {
      const plant = { ...PLANT, pendulums: [{ driveTorque: 0.1, driveFrequency: 10 }] };
      const rowsWith = async (controller) =>
        (await sweep(plant, { vary: { angle: [0.5, 1, 1.5] }, section, jobs: 2, controller })).rows;
      const rows = await rowsWith(BRAKE);
      expect(rows).to.eql(await rowsWith(brake));
      expect(rows).not.to.eql(await rowsWith(undefined));
    });

  it('is told what it did wrong', async () => {
    const faults: [string, RegExp, number?][] = [
      [' ', /must be a command/],
      ['no-such-program 2>/dev/null', /cannot be started: it was not found/],
      ['read line; echo {}; exit 3', /died before it answered sample 1: it exited with code 3/],
      ['sleep 600 & kill -s TERM $$', /died before it answered sample 0: it was killed by SIGTERM/],
      ['exec >&-; sleep 600', /closed its standard output/],
      ['sleep 600', /hangs: it did not answer sample 0 within 0.1 s; .* longer `wait`/, 0.1],
      ["sed 's/.*/{}/'", /did not flush: its answer to sample 0 came only once its input was closed/],
      ["cat | sed 's/.*/{}/'", /did not flush, it seems/, 0.1],
      [eachLine('printf {}'), /did not end its answer to sample 0 with a newline/],
      [eachLine(':'), /read sample 0 and printed no answer/],
      [eachLine('echo ready'), /printed "ready" in place of a command for sample 0/],
      [eachLine(`echo '{"torques":[{"pendulum":0,"torque":NaN}]}'`), /its numbers must be finite/],
      [eachLine(`echo '{"sample":0}'`), /answered sample 0 twice/],
      [eachLine(`echo '{"sample":5}'`), /wrong sample: it was sent 0, and its command names 5/],
      [eachLine('echo {}; echo {}'), /printed an extra line/],
      [eachLine(`echo '{"torque":1}'`), /answer to sample 0 is refused: torque \(1\) is an unknown field/],
      [eachLine(`echo '{"torques":[{"pendulum":9,"torque":1}]}'`), /answer to sample 0 is refused: torques\[0\]/],
    ];
    const check = async ([controller, message, wait]: (typeof faults)[number]) =>
      expect((await runScenario(PLANT, { controller, wait }).catch((error) => error)).message).to.match(message);
    await Promise.all(faults.map(check));
  });

  it('may be slow to start, and is heard on standard error', async () => {
    const controller = `echo loading >&2; sleep 1.5; ${eachLine('echo {}')}`;
    const { code, stderr } = await outcomeOf(launch('run', 'plant.json', '--controller', controller));
    expect({ code, stderr }).to.eql({ code: 0, stderr: 'loading\n' });
  });

  it('is not blamed for a stall of the command as it ends', async () => {
    const stall = 'kill -s STOP $PPID; (sleep 3.5; kill -s CONT $PPID) >/dev/null & sleep 0.1';
    const controller = `${eachLine('echo {}')}; ${stall}`;
    const { code, stdout, stderr } = await outcomeOf(launch('run', 'plant.json', '--controller', controller));
    expect({ code, stderr }).to.eql({ code: 0, stderr: '' });
    expect(stdout).not.to.include('was killed');
  });

  it("runs as the manual's Python does", async () => {
    const [, source] = /```python\n(.*?)```/s.exec(readFileSync(join(projectRoot, 'docs/control.md'), 'utf8'));
    const { stateHash } = await runScenario(PLANT, { controller: `python3 -c '${source}'` });
    const halved = ({ pendulums }) => ({ torques: [{ pendulum: 0, torque: -0.5 * pendulums[0].angularVelocity }] });
    expect(stateHash).to.equal((await runScenario(PLANT, { controller: halved })).stateHash);
  });

  it('does not go with a cluster', async () => {
    const { code, stderr } = await cli.pendulum('run plant.json --controller cat --server 127.0.0.1:1');
    expect(code).to.equal(2);
    expect(stderr).to.include('leave out --server');
  });

  const stubborn = () => {
    rmSync(cli.pathOf('pids'), { force: true });
    return `trap '' INT TERM; sleep 600 & echo $$ $! >'${cli.pathOf('pids')}'; wait`;
  };
  const startedPids = () => waitFor(() => cli.read('pids').match(/\d+/g), 'the program to start');
  const endOf = (pids) => waitFor(() => !pids.some(isAlive), 'the program and its child to end');

  for (const [signal, ...words] of [
    ['SIGINT', 'run'],
    ['SIGKILL', 'run'],
    ['SIGINT', 'sweep', '--vary', 'angle=1'],
  ])
    it(`leaves no process behind when ${words[0]} gets ${signal}`, async () => {
      const child = launch(...words, 'plant.json', '--controller', stubborn());
      const pids = await startedPids();
      child.kill(signal as NodeJS.Signals);
      await endOf(pids);
    });

  it('leaves none behind when a sweep is aborted', async () => {
    const abort = new AbortController();
    const options = { vary: { angle: [1] }, controller: stubborn(), signal: abort.signal };
    const ending = sweep(PLANT, options).catch((reason) => reason);
    const pids = await startedPids();
    abort.abort('enough');
    expect(await ending).to.equal('enough');
    await endOf(pids);
  });
});
