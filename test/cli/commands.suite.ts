import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { freePorts } from '../support/ports.js';
import { sharedCluster } from '../support/shared-cluster.js';
import { PAIR } from '../support/virtual-cluster.js';
import { waitFor } from '../support/wait.js';

describe('the commands that drive a cluster', () => {
  const simulation = 'cli';
  let cluster, directory;

  const call = (method, request = {}) => cluster.master.call(method, { simulation, ...request });
  const stateNow = async () => (await call('GetState')).state;
  const attempt = (line, ...rest) => cluster.pendulum(...line.split(' '), ...rest, '--simulation', simulation);
  const text = async (line, ...rest) => expectSuccess(await attempt(line, ...rest));
  const json = async (line, ...rest) => JSON.parse(await text(line, ...rest, '--json'));
  const launch = (...args) =>
    spawn(process.execPath, ['dist/cli/main.js', ...args], { env: cluster.env, cwd: projectRoot });

  before(async () => {
    cluster = await sharedCluster();
    directory = mkdtempSync(join(tmpdir(), 'pendulum-cli-'));
  });
  after(() => rmSync(directory, { recursive: true }));
  beforeEach(() => call('CreateSimulation', { scenario: { maxTime: 0, pendulums: PAIR } }));
  afterEach(() => call('DeleteSimulation'));

  function fileOf(name, content) {
    const path = join(directory, name);
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  }

  async function expectFailure(running, code, message) {
    const result = await running;
    expect(result.stderr).to.match(message);
    expect(result).to.include({ code, stdout: '' });
  }

  it('edits a scenario, and prints it as a file that loads', async () => {
    await Promise.all([text('configure 4 --pivot-x -80 --angle -1e-1 --vertices', '-2,0 2,0 0,3'), text('remove 1')]);
    const { scenario } = await call('GetScenario');
    expect(scenario.pendulums.map(({ id }) => id)).to.deep.equal([0, 4]);
    expect(scenario.pendulums[1]).to.include({ pivotX: -80, angle: -0.1 });
    expect(scenario.pendulums[1].vertices).to.deep.include({ x: -2, y: 0 });
    const file = fileOf('printed.yaml', await text('scenario'));
    expect(await text('clear')).to.equal('cli: idle at 0 s; 0 pendulums, 0 collisions\n');
    await text('load', file);
    expect((await call('GetScenario')).scenario).to.deep.equal(scenario);
  });

  it('validates a file with no cluster, and a simulation with one', async () => {
    const nowhere = `127.0.0.1:${await freePorts()}`;
    const validate = (name, content) => attempt('validate --json --server', nowhere, fileOf(name, content));
    await call('AddEvents', { events: [{ time: 1, removePendulum: { pendulum: 9 } }] });
    const [odd, wrong, empty, loaded] = await Promise.all([
      validate('odd.yaml', 'pendulums: [{ gravity: 981 }]'),
      validate('wrong.yaml', 'pendulums: [{ mass: -1, lenght: 3 }]'),
      validate('empty.yaml', ''),
      text('validate'),
    ]);
    expect(JSON.parse(expectSuccess(odd)).warnings.join()).to.include('981');
    expect([wrong.code, empty.code]).to.deep.equal([2, 2]);
    expect(JSON.parse(wrong.stdout).errors.join()).to.match(/mass is -1.*lenght/);
    expect(loaded).to.match(/^Valid\.\nWarning: .*9/);
  });

  it('paces, holds, ends and resets a run', async () => {
    await call('RemovePendulum', { id: 1 });
    expect(await text('start --speed 0.5')).to.include('(speed 0.5)');
    await Promise.all([text('pause'), text('speed max')]);
    expect(await stateNow()).to.include({ phase: 'paused', timeScale: 1e6 });
    await call('SetTimeScale', { timeScale: 1 });
    expect(await text('resume')).to.include('running');
    expect(await text('stop')).to.match(/^Stopped at .* 0 collisions/);
    const { state } = await json('reset --angle 0=-0.2 --angular-velocity 0=3');
    expect(state.pendulums[0]).to.include({ angle: -0.2, angularVelocity: 3 });
  });

  it('moves time exactly, and shows what happened', async () => {
    await text('start --manual');
    expect(await text('advance 5 --until-collision')).to.match(/at 0\.4173\d+ s.*\nEnded by: collision/);
    await call('SetTime', { time: 0.5 });
    const step = () => text('step --torque 0=-0.4 --torque 1=0.1 --request-id once');
    await Promise.all([step(), step()]);
    const [{ state }, collisions, stops, watched, instances] = await Promise.all([
      json('state --pendulum 0'),
      text('collisions --pendulum 1'),
      text('stops'),
      text('watch collisions --after 0 --count 1'),
      text('instances'),
    ]);
    expect(state.tick).to.equal(31);
    expect(state.pendulums.map(({ torque }) => torque)).to.deep.equal([-0.4]);
    expect(collisions).to.match(/0\.4173\d+ +0 and 1/);
    expect(stops).to.match(/collision +instance 0 [\d.]+\/[\d.]+, instance 1/);
    expect(watched).to.match(/^Collision 1 at 0\.4173\d+ s: pendulums 0 and 1/);
    expect(instances.match(/running/g)).to.have.lengthOf(2);
  });

  it('schedules, runs, skips and cancels events, and lists every page', async () => {
    await call('Start', { manual: true });
    const later = Array.from({ length: 1200 }, (_, index) => ({ time: 10 + index, pause: {} }));
    await text('events add --file', fileOf('events.json', later), '{ time: 0.1, push: { pendulum: 0, angle: 0.01 } }');
    const [pushed] = await Promise.all([
      json('push 1 -1.5'),
      text('set 0 --mass 3 --time 0.2'),
      text('events cancel 1'),
    ]);
    expect(pushed.state.pendulums[1].angularVelocity).to.equal(-1.5);
    expect(await text('skip')).to.match(/1201 +0\.1 +executed +push.*\nNext is event \d+ at 0\.2 s: set/);
    expect((await json('set-time 0.25 --skip-events')).events[0]).to.include({ kind: 'set', status: 'skipped' });
    const { events } = await json('events list --status pending --kind pause');
    expect(events.map(({ event }) => event.time)).to.deep.equal(later.slice(1).map(({ time }) => time));
  });

  it('creates, lists and deletes simulations', async () => {
    const simulations = async (...args) => expectSuccess(await cluster.pendulum('simulations', ...args));
    await simulations('create', 'cli-other', '--file', 'examples/two-pendulums.yaml');
    expect(await simulations('list')).to.include('cli-other: idle at 0 s; 2 pendulums');
    await simulations('delete', 'cli-other');
    const left = (await cluster.master.call('ListSimulations', {})).simulations;
    expect(left.map((state) => state.simulation)).not.to.include('cli-other');
  });

  it('ends a watch when its reader has gone', async () => {
    await call('Start');
    const watch = launch('watch', '--json', '--simulation', simulation);
    const exited = once(watch, 'exit');
    const [chunk] = await once(watch.stdout, 'data');
    watch.stdout.destroy();
    expect(JSON.parse(String(chunk).split('\n')[0]).state).to.include({ simulation, isRunning: true });
    expect(await exited).to.deep.equal([0, null]);
  });

  it('exits 2 on bad input and 1 on a refusal, and changes nothing', async () => {
    const before = await stateNow();
    await Promise.all([
      expectFailure(attempt('advance 1,5'), 2, /'1,5'.*decimal comma; write 1\.5/),
      expectFailure(attempt('advance -1'), 2, /seconds is -1; it must be a number above 0/),
      expectFailure(attempt('remove 4294967296'), 2, /must be a whole number/),
      expectFailure(attempt('step --torque 0='), 2, /such as 0=-1\.5/),
      expectFailure(attempt('events add', '{ tme: 1, pause: {} }'), 2, /tme.*unknown field/),
      expectFailure(attempt('events add', '{ pause: {}, removePendulum: { pendulum: 0 } }'), 2, /events\[0\]/),
      expectFailure(attempt('set 0 --time 1'), 2, /nothing to set/),
      expectFailure(attempt('rules --restitution 2'), 2, /restitution is 2/),
      expectFailure(attempt('advance 1'), 1, /start/i),
      expectFailure(attempt('state --server', `127.0.0.1:${await freePorts()}`), 1, /cannot reach the master/),
    ]);
    expect(await stateNow()).to.deep.equal(before);
  });

  it('changes the rules that are given, and shows them all', async () => {
    await call('SetRules', { pauseSeconds: 3 });
    const line = 'cli: on collision bounce; restitution 0; pause 3 s\n';
    expect(await text('rules --on-collision bounce --restitution 0')).to.equal(line);
    expect(await text('rules')).to.equal(line);
    expect((await call('GetScenario')).scenario).to.include({ onCollision: 'bounce', restitution: 0, pauseSeconds: 3 });
    expect(await text('rules --pause-seconds 500ms')).to.include('pause 0.5 s');
  });

  it('exits 1 when a live change fails', async () => {
    const { code, stdout } = await attempt('push 9 1');
    expect(stdout).to.match(/failed +push/);
    expect(code).to.equal(1);
  });

  it('names the silent participant that a run or an advance waits for', async () => {
    const scenario = { pendulums: PAIR, participants: ['door'] };
    await call('LoadScenario', { scenario });
    await call('Start', { manual: true });
    const commands = [
      ['run', fileOf('door.json', scenario), '--server', cluster.masterAddress],
      ['advance', '1', '--simulation', simulation],
    ];
    const warnings = commands.map(async (args) => {
      const child = launch(...args);
      const exited = once(child, 'exit');
      let stderr = '';
      child.stderr.on('data', (chunk) => (stderr += chunk));
      try {
        return await waitFor(() => stderr, 'a warning');
      } finally {
        child.kill('SIGINT');
        await exited;
      }
    });
    for (const warning of await Promise.all(warnings)) expect(warning).to.include('waiting for participant door');
  });
});
