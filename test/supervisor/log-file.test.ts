import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { openRotatingLog } from '../../src/cluster/supervisor/logging/log-file.js';
import { waitFor } from '../support/wait.js';

describe('a daemon’s log file', () => {
  let directory;
  beforeEach(() => (directory = mkdtempSync(join(tmpdir(), 'logs-'))));
  afterEach(() => rmSync(directory, { recursive: true }));
  const read = (name) => readFileSync(join(directory, name), 'utf8');

  it('keeps the latest lines, whole and in order, in four files of bounded size', async () => {
    const lines = Array.from({ length: 105 }, (_, index) => `line ${String(index).padStart(4)}\n`);
    const followed = [];
    const log = openRotatingLog(join(directory, 'a.log'), 100, (line) => followed.push(line));
    for (const line of lines) log.write(line);
    await once(log.end(), 'finish');
    const files = readdirSync(directory).sort().reverse();
    expect(files).to.deep.equal(['a.log.3', 'a.log.2', 'a.log.1', 'a.log']);
    expect(files.map(read).join('')).to.equal(lines.slice(70).join(''));
    expect(followed).to.deep.equal(lines);
  });

  it('outlasts a spell in which it cannot be written', async () => {
    const path = join(directory, 'a.log');
    mkdirSync(path);
    const log = openRotatingLog(path, 1e6, () => undefined);
    log.write('lost\n');
    // By the time that a later attempt has failed, so has this one.
    await once(openRotatingLog(path, 100, () => undefined).end('lost\n'), 'finish');
    rmSync(path, { recursive: true });
    await waitFor(() => (log.write('kept\n'), read('a.log').includes('kept')), 'a line');
    await once(log.end(), 'finish');
  });
});
