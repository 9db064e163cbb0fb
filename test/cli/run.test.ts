import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { projectRoot } from '../support/cluster.js';
import { freePorts } from '../support/ports.js';
import { runLoadedCli } from '../support/loaded-cli.js';
import { expectToMatch, referenceCase } from '../support/reference.js';
import { serveMaster } from '../support/rpc-server.js';
import { waitFor } from '../support/wait.js';

describe('pendulum run', () => {
  const command = [join(projectRoot, 'dist/cli/main.js'), 'run'];
  const hit = referenceCase('hit-restitution');
  let directory;

  before(() => (directory = mkdtempSync(join(tmpdir(), 'pendulum-run-'))));
  after(() => rmSync(directory, { recursive: true }));

  function fileOf(content, name = 'scenario.json') {
    const path = join(directory, name);
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  }

  const run = (...args) => runLoadedCli(['run', ...args], { env: process.env, cwd: projectRoot });

  async function runJson(scenario, ...args) {
    const { code, stdout, stderr } = await run(fileOf(scenario), '--json', ...args);
    expect({ code, stderr }).to.deep.equal({ code: 0, stderr: '' });
    return JSON.parse(stdout);
  }

  it('prints the final state as JSON, empty lists included', async () => {
    const result = await runJson({ maxTime: 1 });
    expect(result).to.deep.include({ time: 1, isFinished: true, pendulums: [], collisions: [], warnings: [] });
  });

  it('prints a summary for people', async () => {
    const { code, stdout } = await run(fileOf(hit.scenario));
    expect(code).to.equal(0);
    expect(stdout).to.include(`${hit.expect.collisions.length} collision`);
    const { time } = (await runJson(hit.scenario)).collisions.at(-1);
    expect(time.toFixed(6)).to.equal(hit.expect.collisions.at(-1).time.toFixed(6));
    expect(stdout).to.include(` ${time} `);
    expect(stdout).to.include(hit.expect.pendulums[0].angle.toFixed(6));
    expect(stdout).to.match(/impacts +-\d\.\d{6}\n[^]*State hash: \w+\n$/);
  });

  it('leaves out participants, which cannot answer in this process, and says so', async () => {
    const result = await runJson({ ...hit.scenario, onCollision: 'stop-and-resume', participants: ['door'] });
    expectToMatch(result, hit);
    expect(result.warnings.join()).to.include('door').and.include('--server');
  });

  it('is quiet when its reader has gone', async () => {
    const child = spawn(process.execPath, [...command, fileOf({ maxTime: 1 })]);
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ code, stderr }).to.deep.equal({ code: 0, stderr: '' });
  });

  describe('refuses with exit code 2', () => {
    const pendulums = (...list) => [fileOf({ pendulums: list })];
    const cases = {
      'a missing file': [() => [join(directory, 'absent.json')], /absent\.json/],
      'broken JSON': [() => [fileOf('{"pendulums": [', 'broken.json')], /broken\.json/],
      'an unknown field': [() => pendulums({ colour: 'red' }), /pendulums\[0\].*colour.*pivotX/s],
      NaN: [() => [fileOf('pendulums: [{ angle: .nan }]', 'nan.yaml')], /pendulums\[0\]\.angle.*nan.*must/],
      'a length of 0': [() => pendulums({ length: 0 }), /pendulums\[0\]\.length.* 0.*must/],
      'a negative mass': [() => pendulums({}, { pivotX: 9, mass: -2 }), /pendulums\[1\]\.mass.*-2.*must/],
      'a repeated id': [() => pendulums({ id: 7 }, { id: 7, pivotX: 9 }), /pendulums\[1\]\.id.*7/],
      'a run without end': [() => [fileOf({ maxTime: 0 })], /maxTime is 0.*above 0/],
      'an address without a port': [() => [fileOf({}), '--server', 'localhost'], /localhost.*HOST:PORT/],
      'no file': [() => [], /missing required argument 'file'/],
    };
    for (const [name, [args, message]] of Object.entries(cases)) {
      it(name, async () => {
        const { code, stdout, stderr } = await run(...args());
        expect({ code, stdout }).to.deep.equal({ code: 2, stdout: '' });
        expect(stderr).to.match(message);
        expect(stderr).not.to.match(/^\s+at .*:\d+/m);
      });
    }
  });

  describe('--server', () => {
    let coordinator, served;

    before(async () => {
      coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
      served = await serveMaster(coordinator);
    });

    after(async () => {
      await served.close();
      coordinator.close();
    });

    const simulations = async () => (await coordinator.call('ListSimulations', {})).simulations;

    it('runs there, and leaves no simulation behind', async () => {
      expectToMatch(await runJson(hit.scenario, '--server', served.address), hit);
      expect(await simulations()).to.have.lengthOf(1);
    });

    it('leaves none behind on Ctrl-C either', async () => {
      const file = fileOf({ maxTime: 1e6, pendulums: [{ angle: 1 }] });
      const child = spawn(process.execPath, [...command, file, '--server', served.address]);
      const ended = Promise.all([text(child.stderr), once(child, 'exit')]);
      await waitFor(async () => (await simulations()).some(({ time }) => time > 0), 'the run to start').finally(() =>
        child.kill('SIGINT'),
      );
      const [stderr, [code]] = await ended;
      expect({ code, stderr }).to.deep.equal({ code: 1, stderr: 'the run was interrupted by SIGINT\n' });
      expect(await simulations()).to.have.lengthOf(1);
    });

    it('exits 1 when nothing is there, and says how to start the cluster', async () => {
      const address = `127.0.0.1:${await freePorts()}`;
      const { code, stderr } = await run(fileOf({}), '--server', address);
      expect(code).to.equal(1);
      expect(stderr).to.include(address).and.include('pendulum up');
    });
  });
});
