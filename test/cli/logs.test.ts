import { once } from 'node:events';
import { appendFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { scratchCli } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

describe('pendulum logs', () => {
  const { pendulum, launch, pathOf } = scratchCli();
  const lineAt = (seconds, message, fields = {}) =>
    `${JSON.stringify({ level: 'info', role: 'any', message, ...fields, timestamp: new Date(1000 * seconds) })}\n`;
  const append = (name, text) => appendFileSync(pathOf(`logs/${name}.log`), text);
  const messagesOf = (stdout) =>
    stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line).message);

  beforeEach(() => {
    rmSync(pathOf('logs'), { recursive: true, force: true });
    mkdirSync(pathOf('logs'));
  });

  it('merges the latest lines of this cluster, in order of time, with rotated ones and crashes', async () => {
    append('pendulum-master', Array.from({ length: 4999 }, (_, index) => lineAt(2 * index, `m${index}`)).join(''));
    renameSync(pathOf('logs/pendulum-master.log'), pathOf('logs/pendulum-master.log.1'));
    append('pendulum-master', lineAt(9998, 'm4999'));
    append('pendulum-0', lineAt(9997, 'zero'));
    append('pendulum-0.stderr', 'Error: crashed\n');
    append('other-master', lineAt(9999, 'of another cluster'));
    const all = expectSuccess(await pendulum('logs --lines 4 --json'));
    expect(messagesOf(all)).to.deep.equal(['m4998', 'zero', 'm4999', 'Error: crashed']);
    const master = messagesOf(expectSuccess(await pendulum('logs master --lines 3000 --json')));
    expect(master).to.deep.equal(Array.from({ length: 3000 }, (_, index) => `m${2000 + index}`));
  });

  it('prints lines for people, without control characters', async () => {
    append('pendulum-1', lineAt(0, 'red\x1b[31m', { stopId: '1-2' }));
    expect(expectSuccess(await pendulum('logs pendulum-1'))).to.equal(
      "1970-01-01T00:00:00.000Z info  pendulum-1 red\\x1B[31m stopId='1-2'\n",
    );
  });

  it('follows whole lines, through a rotation', async () => {
    const half = lineAt(2, 'in halves');
    append('pendulum-master', lineAt(1, 'old') + half.slice(0, 20));
    const child = launch('logs --follow --json');
    const exited = once(child, 'exit');
    let stdout = '';
    child.stdout.on('data', (chunk) => (stdout += chunk));
    try {
      await waitFor(() => stdout, 'the old line');
      append('pendulum-master', half.slice(20));
      renameSync(pathOf('logs/pendulum-master.log'), pathOf('logs/pendulum-master.log.1'));
      append('pendulum-master', lineAt(3, 'new'));
      await waitFor(() => stdout.includes('new'), 'the new line');
      expect(messagesOf(stdout)).to.deep.equal(['old', 'in halves', 'new']);
    } finally {
      child.kill();
      await exited;
    }
  });

  it('says when there are none, or none of that daemon', async () => {
    const none = await pendulum('logs');
    append('pendulum-master', '');
    const unknown = await pendulum('logs mastr');
    expect([none.code, unknown.code]).to.deep.equal([1, 2]);
    expect(none.stderr).to.include('pendulum up');
    expect(unknown.stderr).to.include('there are logs of master');
  });
});
