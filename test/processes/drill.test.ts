import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { startMosquitto } from '../support/mosquitto.js';
import { isAlive, requireProgram, runProgram } from '../support/programs.js';
import { waitFor } from '../support/wait.js';

describe('pendulum drill', () => {
  const DRILL = ['dist/cli/main.js', 'drill'];
  let directory, options;

  beforeEach(() => {
    directory = mkdtempSync(join(tmpdir(), 'drill-'));
    options = { cwd: projectRoot, env: { ...process.env, TMPDIR: directory } };
  });
  afterEach(() => rmSync(directory, { recursive: true }));

  it('ends with the undisturbed hash after every kind of fault', async () => {
    // Not every seed makes faults overlap in so short a drill.
    const result = await runProgram(process.execPath, [...DRILL, '--faults', '8', '--seed', '3', '--json'], options);
    const report = JSON.parse(expectSuccess(result));
    expect(report).to.deep.include({ passed: true, failures: [], stateHash: report.expected.stateHash });
    expect(report.faults).to.have.lengthOf(8);
    expect(report.recoveries).to.have.lengthOf(6);
    expect(report.faults.some(({ overlap }) => overlap)).to.equal(true);
    expect(report.stops.heldCount).to.equal(report.stops.acknowledgedCount).and.be.above(3);
    expect(report.stops.abandonedCount).to.be.above(0);
    expect(report.retryCount).to.be.above(0);
    expect(report.expected.collisionCount).to.be.above(0);
    expect(readdirSync(directory)).to.deep.equal([]);
  });

  it('restarts no device without a release and a start, with Mosquitto too', async function () {
    requireProgram(this, 'mosquitto');
    const mosquitto = await startMosquitto();
    const words = [...DRILL, '--faults', '4', '--seed', '3', '--broker', mosquitto.url, '--json'];
    const report = JSON.parse(
      expectSuccess(await runProgram(process.execPath, words, options).finally(mosquitto.stop)),
    );
    expect(report).to.deep.include({ passed: true, failures: [] });
    expect(report.faults).to.satisfy((faults) =>
      faults.some(({ action, role }) => action === 'kill' && role === 'master'),
    );
    expect(report.stops.heldCount).to.equal(report.stops.acknowledgedCount).and.be.above(1);
  });

  it('leaves nothing behind on Ctrl-C', async () => {
    const drill = spawn(process.execPath, [...DRILL, 'examples/newtons-cradle.yaml', '--faults', '50'], options);
    const exited = once(drill, 'exit');
    let pids;
    try {
      const [firstLine] = await once(drill.stderr, 'data');
      expect(String(firstLine)).to.match(/^1\/50 /);
      const pm2Home = join(directory, readdirSync(directory)[0], 'pm2');
      pids = await waitFor(() => {
        const files = ['pm2.pid', ...readdirSync(join(pm2Home, 'pids')).map((file) => join('pids', file))];
        return files.length === 6 && files.map((file) => Number(readFileSync(join(pm2Home, file), 'utf8')));
      }, 'the pids of PM2 and its five apps');
    } finally {
      drill.kill('SIGINT');
    }
    expect(await exited).to.deep.equal([1, null]);
    await waitFor(() => !pids.some(isAlive), 'PM2 and its apps to end');
    expect(readdirSync(directory)).to.deep.equal([]);
  });
});
