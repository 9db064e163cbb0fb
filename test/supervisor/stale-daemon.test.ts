import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { portsWithPidFile, prepareHome } from '../../src/cluster/supervisor/process/pid-file.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { clearStaleDaemon } from '../../src/cluster/supervisor/pm2/stale-daemon.js';
import { isAlive } from '../support/programs.js';

describe('clearing a stale daemon', () => {
  let settings, child, startedAtMs;
  const writeFile = (text) => writeFileSync(join(settings.home, `run/pendulum/${settings.port}.json`), text);
  const record = (fields) => writeFile(JSON.stringify({ pid: child.pid, startedAtMs, ...fields }));
  const clear = () => clearStaleDaemon(settings, settings.port);

  beforeEach(async () => {
    settings = readSettings({ PENDULUM_HOME: mkdtempSync(join(tmpdir(), 'pendulum-')) });
    prepareHome(settings);
    child = spawn(process.execPath, ['-e', 'console.log(performance.timeOrigin); process.stdin.resume()']);
    startedAtMs = parseFloat((await once(child.stdout, 'data'))[0]);
  });

  afterEach(() => {
    child.kill('SIGKILL');
    rmSync(settings.home, { recursive: true });
  });

  it('ends the recorded process', async () => {
    record({});
    expect(await clear()).to.equal(child.pid);
    expect(child.signalCode).to.equal('SIGTERM');
    expect(portsWithPidFile(settings)).to.deep.equal([]);
  });

  it('spares a process that only has the same pid', async () => {
    record({ startedAtMs: startedAtMs - 60_000 });
    expect(await clear()).to.equal(undefined);
    expect(isAlive(child.pid)).to.equal(true);
    expect(portsWithPidFile(settings)).to.deep.equal([]);
  });

  it('spares a daemon that another PM2 looks after', async () => {
    record({ pm2Pid: process.pid });
    expect(await clear()).to.equal(undefined);
    expect(isAlive(child.pid)).to.equal(true);
    expect(portsWithPidFile(settings)).to.deep.equal([settings.port]);
  });

  it('ignores a torn file', async () => {
    writeFile(`{"pid":${child.pid}`);
    expect(await clear()).to.equal(undefined);
    expect(isAlive(child.pid)).to.equal(true);
  });
});
