import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { sharedCluster } from '../support/shared-cluster.js';
import { PAIR } from '../support/virtual-cluster.js';

describe('the commands for the past', () => {
  const simulation = 'past';
  let cluster, directory, atOne, atTwo;

  const call = (method, request = {}) => cluster.master.call(method, { simulation, ...request });
  const attempt = (line, ...rest) => cluster.pendulum(...line.split(' '), ...rest, '--simulation', simulation);
  const text = async (line, ...rest) => expectSuccess(await attempt(line, ...rest));
  const json = async (line, ...rest) => JSON.parse(await text(line, ...rest, '--json'));

  before(async () => {
    cluster = await sharedCluster();
    directory = mkdtempSync(join(tmpdir(), 'pendulum-cli-'));
  });
  after(() => rmSync(directory, { recursive: true }));

  beforeEach(async () => {
    await call('CreateSimulation', { scenario: { maxTime: 0, pendulums: PAIR } });
    await call('Start', { manual: true });
    atOne = (await call('AdvanceTime', { seconds: 1 })).state;
    atTwo = (await call('StepOnce', { seconds: 1, torques: [{ pendulum: 0, torque: 0.3 }] })).state;
  });
  afterEach(async () => {
    const { simulations } = await cluster.master.call('ListSimulations', {});
    for (const state of simulations) {
      if (state.simulation.startsWith(simulation)) await call('DeleteSimulation', { simulation: state.simulation });
    }
  });

  it('saves a checkpoint, rewinds, and comes back to it', async () => {
    expect(await text('checkpoints create two')).to.equal('Saved "two" at 2 s.\n');
    expect((await json('rewind 1')).state).to.include({ time: 1, stateHash: atOne.stateHash });
    expect(await text('checkpoints')).to.match(new RegExp(`^two +2 +${atTwo.stateHash} +\\d{4}-`, 'm'));
    expect((await json('checkpoints restore two')).state).to.include({ time: 2, stateHash: atTwo.stateHash });
    await text('checkpoints delete two');
    expect((await call('ListCheckpoints')).checkpoints).to.deep.equal([]);
  });

  it("gives the run's warnings on going back", async () => {
    const simulation = 'past-warned';
    await cluster.pendulum('simulations', 'create', simulation);
    await call('LoadScenario', { simulation, scenario: { pendulums: [{ actuator: { timeout: 0.1 } }] } });
    await call('Start', { simulation, manual: true });
    await call('StepOnce', { simulation, seconds: 1, torques: [{ pendulum: 0, torque: 1 }] });
    const rewound = await cluster.pendulum('rewind', '0.5', '--simulation', simulation);
    expect(rewound.stdout + rewound.stderr).to.include('Warning: pendulum 0 had no new command');
  });

  it('forks at a time or a checkpoint, durable or not', async () => {
    await call('CreateCheckpoint', { name: 'two' });
    const [early, late, created] = await Promise.all([
      json('fork past-early --time 1'),
      json('fork past-late --checkpoint two --not-durable'),
      cluster.pendulum('simulations', 'create', 'past-brief', '--not-durable'),
    ]);
    expect(early.state).to.include({ simulation: 'past-early', stateHash: atOne.stateHash, isDurable: true });
    expect(late.state).to.include({ simulation: 'past-late', stateHash: atTwo.stateHash, isDurable: false });
    expect(expectSuccess(created)).to.match(/^past-brief: .*; not durable$/m);
  });

  it('prints in a trajectory a cart that was added after its first sample', async () => {
    await call('AddEvents', { events: [{ addCart: { id: 'late', velocity: 10 } }] });
    await call('AdvanceTime', { seconds: 1 });
    const lines = (await text('trajectory --rate 1')).trim().split('\n');
    expect(lines[0]).to.match(/,cart,position,velocity$/);
    expect(lines.at(-1)).to.match(/^3,,,,,,late,(10|9\.9{9}|10\.0{9})\d*,10$/);
  });

  it('prints a trajectory as CSV or JSON lines, with every digit', async () => {
    const [csv, lines, refused] = await Promise.all([
      text('trajectory --from-time 1 --rate 2 --pendulum 1'),
      text('trajectory --rate 1 --json'),
      attempt('trajectory --to-time 3'),
    ]);
    const [heading, ...rows] = csv.trimEnd().split('\n');
    const { angle, angularVelocity, x, y } = atTwo.pendulums[1];
    expect(heading).to.equal('time,id,angle,angularVelocity,x,y');
    expect(rows.map((row) => row.split(',')[0])).to.deep.equal(['1', '1.5', '2']);
    expect(rows[2].split(',').map(Number)).to.deep.equal([2, 1, angle, angularVelocity, x, y]);
    const samples = lines
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(samples.slice(1).map(({ stateHash }) => stateHash)).to.deep.equal([atOne.stateHash, atTwo.stateHash]);
    expect(refused).to.include({ code: 2, stdout: '' });
    expect(refused.stderr).to.include('toTime is 3');
  });

  it('exports a run that replays, and says what is wrong with one that does not', async () => {
    const path = join(directory, 'run.json');
    await text('export', path);
    const run = JSON.parse(readFileSync(path, 'utf8'));
    const replayWith = (name, changes) => {
      writeFileSync(join(directory, name), JSON.stringify({ ...run, ...changes }));
      return cluster.pendulum('replay', join(directory, name));
    };
    const journal = run.journal.with(-1, { ...run.journal.at(-1), stateHash: 'other' });
    const [whole, altered, foreign, newer, unwritable] = await Promise.all([
      cluster.pendulum('replay', path, '--json'),
      replayWith('altered', { journal }),
      replayWith('foreign', { physicsVersion: 1, journal }),
      replayWith('newer', { formatVersion: 999 }),
      attempt('export', join(directory, 'missing', 'run.json')),
    ]);
    expect(JSON.parse(expectSuccess(whole))).to.include({ verified: true, time: 2, stateHash: atTwo.stateHash });
    expect([altered, foreign, newer, unwritable].map(({ code }) => code)).to.deep.equal([1, 1, 2, 2]);
    expect(altered.stdout).to.include(
      `at 2 s, in journal[${run.journal.length - 1}]: recorded other, computed ${atTwo.stateHash}`,
    );
    expect(foreign.stdout).to.match(/Replayed to 2 s. Cannot verify: from .*2 s, the run differs .* version 1/);
    expect(newer.stderr).to.match(/newer: its formatVersion is 999/);
    expect(unwritable.stderr).to.include('cannot write the file');
  });

  it('replaces an earlier export, but no other file', async () => {
    const [run, scenario] = [join(directory, 'twice.json'), join(directory, 'scenario.yaml')];
    await text('export', run);
    await text('export', run);
    writeFileSync(scenario, 'angle: 1');
    expect((await attempt('export', scenario)).stderr).to.include('is not an export');
    expect(readFileSync(scenario, 'utf8')).to.equal('angle: 1');
  });
});
