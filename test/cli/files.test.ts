import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { LIMITS } from '../../src/core/basics/limits.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { projectRoot } from '../support/cluster.js';
import { runLoadedCli } from '../support/loaded-cli.js';
import { serveMaster } from '../support/rpc-server.js';

describe('scenario files on the command line', function () {
  this.timeout(60_000);
  let cwd, coordinator, served;

  before(async () => {
    cwd = mkdtempSync(join(tmpdir(), 'pendulum-files-'));
    coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
    served = await serveMaster(coordinator);
  });

  after(async () => {
    await served.close();
    coordinator.close();
    rmSync(cwd, { recursive: true });
  });

  const pendulum = (line, input?) =>
    input === undefined ? runLoadedCli(line.split(' '), { cwd, env: process.env }) : pipeInto(line, input);
  const pipeInto = (line, input) =>
    new Promise((resolve) => {
      const args = [join(projectRoot, 'dist/cli/main.js'), ...line.split(' ')];
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      execFile(process.execPath, args, { cwd }, done).stdin.end(input);
    });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');

  it('init writes a file that passes its own test, and overwrites none', async () => {
    await Promise.all([pendulum('init'), pendulum('init a.json')]);
    expect(parseScenario(read('a.json'))).to.deep.equal(parseScenario(read('scenario.yaml')));
    expect(JSON.parse(readFileSync(new URL(JSON.parse(read('a.json')).$schema), 'utf8'))).to.have.property('title');
    writeFileSync(join(cwd, 'a.json'), 'mine');
    const [ran, again] = await Promise.all([pendulum('run scenario.yaml'), pendulum('init a.json')]);
    expect(ran).to.include({ code: 0, stderr: '2 expectations passed.\n' });
    expect([again.code, read('a.json')]).to.deep.equal([2, 'mine']);
  });

  for (const name of ['newtons-cradle.yaml', 'pendulum-wave.yaml']) {
    it(`${name} meets its expectations`, async () => {
      const { code, stderr } = await pendulum('run -', readFileSync(join(projectRoot, 'examples', name)));
      expect(stderr).to.match(/^5 expectations passed\.\n$/);
      expect(code).to.equal(0);
    });
  }

  it('run exits 1 with a line for each failure, here and on a server', async () => {
    const file = `{ maxTime: 1, gravity: 0, angularVelocity: 1, expect: { collisionCount: 0, states: [
      { time: 500 ms, pendulum: 0, angle: { value: 0.4, tolerance: 0.01 } }] } }`;
    const [here, there] = await Promise.all([
      pendulum('run -', file),
      pendulum(`run - --json --server ${served.address}`, file),
    ]);
    expect(here.stderr).to.match(
      /^FAILED expect\.states\[0\]\.angle \(pendulum 0 at 500 ms\): expected 0\.4 rad, actual 0\.(5|49999)\d* rad, tolerance 0\.01 rad\n1 of 2 /,
    );
    expect([here.code, there.code, there.stderr]).to.deep.equal([1, 1, here.stderr]);
    expect(JSON.parse(there.stdout).expectations.map(({ passed }) => passed)).to.deep.equal([true, false]);
  });

  it('run refuses to check acks with no server', async () => {
    const file = '{ participants: a, expect: { slowestAcks: { participant: a, atMostMs: 9 } } }';
    const { code, stderr } = await pendulum('run -', file);
    expect(stderr).to.include('--server');
    expect(code).to.equal(2);
  });

  it('validate lists the problems of several files', async () => {
    writeFileSync(join(cwd, 'close.yaml'), '- { gravity: 981 }\n- { pivotX: 1 }');
    writeFileSync(join(cwd, 'huge.yaml'), '');
    truncateSync(join(cwd, 'huge.yaml'), LIMITS.fileBytes + 1);
    const { code, stdout } = await pendulum('validate close.yaml - huge.yaml absent.yaml --json', '\nmass: 0,5');
    const { errors, warnings } = JSON.parse(stdout);
    expect(errors.join('\n')).to.match(/^<stdin>:2: .*comma.*\nhuge\.yaml: .*MiB.*\nabsent\.yaml: cannot read.*$/);
    expect(warnings.join('\n')).to.match(/^close\.yaml:1: .*981.*\nclose\.yaml: pendulums 0 and 1 overlap.*$/);
    expect(code).to.equal(2);
  });

  it('load takes a file with expect, and options mean what they do in it', async () => {
    const server = `--server ${served.address}`;
    const loaded = await pendulum(
      `load - ${server}`,
      'angle: -45 deg\nlength: 0.07 m\ngravity: 981\nexpect: { collisionCount: 3 }',
    );
    expect(loaded.stdout.match(/^Warning: .*/gm).join()).to.match(/^Warning: <stdin>:3: [^:]*$/);
    const [, doubted, refused] = await Promise.all([
      pendulum(`configure 1 --pivot-x 2m --angle -45deg --length 0.07m ${server}`),
      pendulum(`configure 2 --pivot-x 4m --angle 45 ${server}`),
      pendulum(`configure 3 --mass 0,5 ${server}`),
    ]);
    const { pendulums } = (await coordinator.call('GetScenario', {})).scenario;
    for (const id of [0, 1]) {
      expect(pendulums.find((one) => one.id === id)).to.include({ angle: -Math.PI / 4, length: 7 });
    }
    expect(doubted.stderr).to.include('looks like degrees');
    expect(refused.stderr).to.include('decimal comma');
  });
});
