import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { sweep } from 'pendulum-cluster';
import { codeBlocksOf } from '../support/markdown.js';
import { cliPath, rowsOfCsv } from '../support/scratch-cli.js';
import { MAX_ARRAY_SIZE, startSlurm } from '../support/slurm.js';
import { waitFor } from '../support/wait.js';

const PLANT = {
  maxTime: 0.2,
  control: { rate: 20, lockstep: true },
  pendulums: [{ angle: 1, sensor: { noise: 0.01 } }],
  expect: { bounds: [{ pendulum: 0, angle: { max: 1 } }] },
};
/**
 * It counts its starts and its ends. While there is a file `gate`, a task's first run is slow enough to be saved, and its second waits,
 * so that the task is known to be midway.
 */
const CONTROLLER = `echo >>starts
task=$SLURM_ARRAY_JOB_ID\\_$SLURM_ARRAY_TASK_ID
if [ -e gate ]; then
  if [ -e "began-$task" ]; then echo $$ >"waits-$task"; while [ -e gate ]; do sleep 0.1; done; else touch "began-$task"; sleep 1.1; fi
fi
while read -r line; do echo '{"torques":[{"pendulum":0,"torque":-0.1}]}'; done
echo >>ends
`;
const RUN_COUNT = 8;
const CAMPAIGN = [
  'plant.json',
  '--scatter',
  'angle=0.8..1.2',
  '--scatter',
  'length=50+-2',
  '--runs',
  `${RUN_COUNT}`,
  '--check',
  '--controller',
  'sh controller.sh',
  '--wait',
  '300',
];
const ON_SLURM = ['--on', 'slurm', '--parts', '2'];

describe('a sweep on Slurm', () => {
  let slurm, root, cwd, alone;
  const children = [];
  const at = (name) => join(cwd, name);

  function launch(words, env = {}) {
    const child = spawn(process.execPath, [cliPath, 'sweep', ...words], {
      cwd,
      env: { ...slurm.env, PENDULUM_HOME: root, ...env },
    });
    children.push(child);
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (printed[name] += chunk));
    return { child, printed, ending: once(child, 'close').then(([code]) => ({ code, ...printed })) };
  }
  const run = (words, env?) => launch(words, env).ending;
  const folders = () => readdirSync(cwd).filter((name) => name.startsWith('pendulum-sweep-'));
  const startCount = () => readFileSync(at('starts')).length;
  // Slurm may kill a controller before its task, which then starts another. So only the ends are a certain count.
  const endCount = () => readFileSync(at('ends')).length;
  const emptyQueue = () => waitFor(async () => (await slurm.queue()).length === 0, 'the queue to empty');
  async function launchToMidway(words) {
    writeFileSync(at('gate'), '');
    const launched = launch(words);
    const areTwoSaved = () => launched.printed.stderr.includes('2 of 8 runs are done');
    await waitFor(() => areTwoSaved() && startCount() === 4, 'both tasks to be at their second run');
    return launched;
  }
  function enterNewFolder() {
    // A name that would go wrong in a shell, or in Slurm's patterns.
    cwd = mkdtempSync(join(root, `a "b' $(c) %j-`));
    writeFileSync(at('plant.json'), JSON.stringify(PLANT));
    writeFileSync(at('controller.sh'), CONTROLLER);
  }

  before(async function () {
    slurm = await startSlurm(this);
    root = mkdtempSync(join(tmpdir(), 'on-slurm-'));
    enterNewFolder();
    alone = await run([...CAMPAIGN, '--jobs', '1']);
    expect(alone.stdout).to.include(',true').and.to.include(',false');
  });
  beforeEach(enterNewFolder);
  afterEach(async () => {
    children.splice(0).forEach((child) => child.kill());
    await slurm.cancelAll();
  });
  after(async () => {
    await slurm?.stop();
    if (root) rmSync(root, { recursive: true });
  });

  it('gives the bytes of one thread and of two, with a task killed midway', async () => {
    const files = ['figure.svg', 'junit.xml', 'worst.yaml'];
    const words = [...CAMPAIGN, ...files.flatMap((name) => [`--${name.split('.')[0]}`, name])];
    const takeFiles = () =>
      files.map((name) => {
        const content = readFileSync(at(name), 'utf8');
        rmSync(at(name));
        return content;
      });
    expect(await run([...words, '--jobs', '2'])).to.eql(alone);
    const written = takeFiles();
    for (const name of ['starts', 'ends']) rmSync(at(name));
    const { ending, printed } = await launchToMidway([...words, ...ON_SLURM]);
    const [task] = await slurm.queue();
    await slurm.call('scancel', task);
    await waitFor(() => printed.stderr.includes(`Task ${task} was lost (CANCELLED) with 3 runs to go`), 'the loss');
    rmSync(at('gate'));
    const { code, stdout, stderr } = await ending;
    expect({ code, stdout }, stderr).to.eql({ code: 1, stdout: alone.stdout });
    expect(takeFiles()).to.eql(written);
    expect(stderr).to.include(alone.stderr);
    expect(endCount(), 'no finished run is made again').to.equal(RUN_COUNT);
    expect(folders()).to.eql([]);
  });

  it('takes no death of a controller for a result, if its task is killed a while later', async () => {
    const { ending, printed } = await launchToMidway([...CAMPAIGN, ...ON_SLURM]);
    const [task] = await slurm.queue();
    const pid = await waitFor(() => Number(readFileSync(at(`waits-${task}`), 'utf8')), 'the controller to wait');
    // Until the task's next save is due, and then until one that did not wait would have been made.
    await delay(1100);
    process.kill(pid, 'SIGTERM');
    await delay(1000);
    await slurm.call('scancel', task);
    await waitFor(() => printed.stderr.includes(`Task ${task} was lost`), 'the loss');
    rmSync(at('gate'));
    expect((await ending).stdout).to.equal(alone.stdout);
  });

  it('cancels at Ctrl-C, and goes on from the runs that were finished', async () => {
    const { child, ending } = await launchToMidway([...CAMPAIGN, ...ON_SLURM, '--csv', 'out.csv']);
    child.kill('SIGINT');
    expect((await ending).stderr)
      .to.include('the same command goes on')
      .and.to.include('interrupted by SIGINT');
    await emptyQueue();
    expect(existsSync(at('out.csv'))).to.equal(false);
    rmSync(at('gate'));
    const { stderr } = await run([...CAMPAIGN, '--on', 'slurm', '--parts', '1', '--csv', 'out.csv', '--resume']);
    expect(stderr).to.include('with 2 runs done and 0 tasks');
    expect(readFileSync(at('out.csv'), 'utf8')).to.equal(alone.stdout);
    expect(endCount()).to.equal(RUN_COUNT);
  });

  it('finds the tasks of a submitter that was killed, but not of one that lives', async () => {
    const words = [...CAMPAIGN, ...ON_SLURM];
    const first = await launchToMidway(words);
    expect((await run(words)).stderr).to.include(`process ${first.child.pid} on`);
    first.child.kill('SIGKILL');
    await first.ending;
    expect((await run(words)).stderr).to.include('2 runs done and 2 tasks still in Slurm. The controller, what it');
    const { printed, ending } = launch([...words, '--resume']);
    await waitFor(() => printed.stderr.includes('2 runs done and 2 tasks still in Slurm'), 'the resumption');
    rmSync(at('gate'));
    const { stdout, stderr } = await ending;
    expect(stdout).to.equal(alone.stdout);
    expect(stderr).not.to.include('Submitted');
    expect(startCount()).to.equal(RUN_COUNT);
  });

  it('never mixes in the runs or the tasks of a controller whose import has changed', async () => {
    const words = [...CAMPAIGN, '--controller', 'sh importer.sh'];
    writeFileSync(at('importer.sh'), '. ./controller.sh');
    const first = await launchToMidway([...words, ...ON_SLURM]);
    first.child.kill('SIGKILL');
    await first.ending;
    // A new file, since the shells that wait have the old one open.
    rmSync(at('controller.sh'));
    writeFileSync(at('controller.sh'), 'while read -r line; do echo {}; done');
    const refused = await run([...words, ...ON_SLURM]);
    expect(refused.code).to.equal(1);
    expect(rowsOfCsv(refused.stdout)).to.eql([]);
    expect(refused.stderr).to.include('give --resume to go on; or else delete that folder');
    rmSync(at(folders()[0]), { recursive: true });
    const [afresh, here] = await Promise.all([run([...words, ...ON_SLURM]), run(words)]);
    expect(afresh.stderr).to.include('Cancelling the tasks that an earlier start left');
    expect(afresh.stdout).to.equal(here.stdout).and.not.to.equal(alone.stdout);
  });

  it("runs the manual's command, in several arrays if one may not be so large", async () => {
    const line = codeBlocksOf('docs/sweeps.md', 'sh').find((block) => block.includes('--on slurm'));
    const words = [...line.trim().split(' ').slice(2), '--max-time', '2', '--parts', `${MAX_ARRAY_SIZE + 1}`];
    const [there, here] = await Promise.all([run(words), run([...words.slice(0, 2), '--max-time', '2'])]);
    expect(there.stderr.match(/in \d tasks?/g)).to.eql(['in 3 tasks', 'in 1 task']);
    expect(readFileSync(at('out.csv'), 'utf8')).to.equal(here.stdout);
  });

  it('carries a section in one task, for the library', async () => {
    const driven = { maxTime: 2, pendulums: [{ driveTorque: 0.1, driveFrequency: 1 }] };
    const options = { vary: { damping: [0, 0.1, 0.2] }, carry: true, section: true };
    process.env.SLURM_CONF = slurm.env.SLURM_CONF;
    const there = await sweep(driven, { ...options, on: 'slurm', workDir: cwd }).finally(
      () => delete process.env.SLURM_CONF,
    );
    expect(there).to.eql(await sweep(driven, options));
  });

  it('keeps the finished runs at a fault, and not the fault', async () => {
    const controller = 'sh flaky.sh';
    writeFileSync(at('flaky.sh'), '[ -e starts ] && [ ! -e failed ] && touch failed && exit 127; sh controller.sh');
    const words = [...CAMPAIGN, '--controller', controller, '--on', 'slurm', '--parts', '1'];
    // An option that lacks its value must not swallow the sweep's own.
    const first = await run([...words, '--sbatch=--comment']);
    expect(first.stderr).to.include('cannot be started').and.to.include('The finished runs are kept');
    const { stdout, stderr } = await run([...words, '--resume']);
    expect(stderr).to.include('with 1 run done');
    expect(stdout).to.equal(alone.stdout);
    expect(startCount()).to.equal(RUN_COUNT);
  });

  it('gives up on a task that always dies, with its log', async () => {
    const controller = 'echo out of luck >&2; kill -s KILL $PPID';
    const { code, stderr } = await run(['plant.json', '--vary', 'angle=1', '--controller', controller, ...ON_SLURM]);
    expect(code).to.equal(1);
    expect(stderr).to.match(/gave up after 3 tries: task \d+_0 was lost \(FAILED\).*ends:\nout of luck/);
  });

  it('says what is in the way', async () => {
    const words = ['--vary', 'angle=1', ...ON_SLURM];
    mkdirSync(at('empty'));
    const [absent, refused, unwritable, unstartable] = await Promise.all([
      run(words, { PATH: at('empty') }),
      run(words, { SBATCH_PARTITION: 'nowhere' }),
      run([...words, '--work-dir', 'plant.json']),
      run([...words, '--controller', 'no-such-program']),
    ]);
    expect(absent.stderr).to.include("needs Slurm's sbatch, which is not on the PATH");
    expect(refused.stderr).to.match(/sbatch failed: .*invalid partition/);
    expect(unwritable.stderr).to.include("cannot keep the sweep's parts in");
    expect(unstartable.stderr).to.include('no-such-program: not found').and.to.include('cannot be started');
    expect(folders()).to.eql([]);
    const { child, printed, ending } = launch([...words, '--sbatch=--partition=closed']);
    await waitFor(() => printed.stderr.includes('Slurm keeps tasks waiting: PartitionDown'), 'the reason');
    child.kill('SIGINT');
    await ending;
    await emptyQueue();
  });
});
