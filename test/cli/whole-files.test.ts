import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { textsIn } from '../support/figures.js';
import { runProgram } from '../support/programs.js';
import { csvOf } from '../support/recordings.js';
import { cliPath, scratchCli } from '../support/scratch-cli.js';

describe("a command's output file", function () {
  this.timeout(60_000);
  const { launch, options, pathOf, pendulum, read, write } = scratchCli();
  const namesIn = (folder) => readdirSync(pathOf(folder));
  const shell = (line) => runProgram('sh', ['-c', line, process.execPath, cliPath], options());
  let wholeCsv;

  function folderWithOldFile(name) {
    mkdirSync(pathOf(name));
    writeFileSync(pathOf(`${name}/old.csv`), 'old');
  }

  before(async () => {
    write('short.json', { maxTime: 0.1, pendulums: [{ angle: 1 }] });
    write('long.json', { maxTime: 1e9, pendulums: [{ angle: 1 }] });
    wholeCsv = expectSuccess(await pendulum('run short.json --csv -'));
  });

  // Each prints as it goes, which shows when it is under way.
  for (const [signal, line] of [
    [
      'SIGINT',
      'sweep short.json --vary length=1..100000:1 --jobs 1 --json --csv SIGINT/old.csv --figure SIGINT/new.svg',
    ],
    ['SIGTERM', 'run long.json --csv - --figure SIGTERM/new.svg'],
    ['SIGKILL', 'sweep short.json --vary length=1..100000:1 --jobs 1 --json --csv SIGKILL/old.csv'],
  ]) {
    it(`is as it was after ${signal} to ${line.split(' ')[0]}`, async () => {
      folderWithOldFile(signal);
      const child = launch(line);
      child.stdout.once('data', () => child.kill(signal)).resume();
      expect((await once(child, 'exit'))[0]).not.to.equal(0);
      expect([namesIn(signal), read(`${signal}/old.csv`)]).to.deep.equal([['old.csv'], 'old']);
    });
  }

  it('is as it was after a write that fails part of the way', async () => {
    folderWithOldFile('full');
    const { code, stderr } = await shell('ulimit -f 400; exec "$0" "$1" run long.json --csv full/old.csv');
    expect([code, stderr]).to.deep.equal([1, 'full/old.csv: cannot write the file (EFBIG: file too large, write)\n']);
    expect([namesIn('full'), read('full/old.csv')]).to.deep.equal([['old.csv'], 'old']);
  });

  it('leaves no draft if a signal comes while it is put in place', async () => {
    folderWithOldFile('draft');
    const script = `
      import { placeOf, replaceFile } from '${new URL('../../dist/cli/output/atomic-file.js', import.meta.url)}';
      await replaceFile(await placeOf('draft/old.csv'), () => new Promise(() => setInterval(console.log, 10)));`;
    const child = spawn(process.execPath, ['--input-type=module', '--eval', script], options());
    await once(child.stdout, 'data');
    expect(namesIn('draft')).to.have.length(2);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).to.deep.equal([null, 'SIGINT']);
    expect([namesIn('draft'), read('draft/old.csv')]).to.deep.equal([['old.csv'], 'old']);
  });

  it('keeps its permissions, and a link to it stays a link', async () => {
    folderWithOldFile('linked');
    chmodSync(pathOf('linked/old.csv'), 0o660);
    for (const name of ['old.csv', 'new.csv']) {
      symlinkSync(`linked/${name}`, pathOf(name));
      expectSuccess(await pendulum(`run short.json --csv ${name}`));
      expect([lstatSync(pathOf(name)).isSymbolicLink(), read(`linked/${name}`)]).to.deep.equal([true, wholeCsv]);
    }
    expect(statSync(pathOf('linked/old.csv')).mode & 0o777).to.equal(0o660);
    expect(statSync(pathOf('linked/new.csv')).mode).to.equal(statSync(pathOf('short.json')).mode);
    expect(namesIn('linked')).to.deep.equal(['new.csv', 'old.csv']);
  });

  it('may be a pipe, unless it is a backup or an export', async () => {
    execFileSync('mkfifo', [pathOf('pipe')]);
    const [piped] = await Promise.all([readFile(pathOf('pipe'), 'utf8'), pendulum('run short.json --csv pipe')]);
    expect(piped).to.equal(wholeCsv);
    for (const command of ['backup', 'export'])
      expect((await pendulum(`${command} pipe`)).stderr).to.include('pipe is a pipe or a device; name a file');
    expect(statSync(pathOf('pipe')).isFIFO()).to.equal(true);
  });

  it('may be /dev/stdout, though that leads to a file', async () => {
    writeFileSync(pathOf('log'), 'earlier\n');
    expectSuccess(await shell('"$0" "$1" run short.json --csv /dev/stdout >> log'));
    expect(read('log')).to.include(`earlier\n${wholeCsv}`).and.include('hash');
  });

  it('has no cell that a spreadsheet would run', async () => {
    const cells = { ' =1+1': "' =1+1", '\u200b@a': "'\u200b@a", '＝1': "'＝1", 'a;=1': `"a;'=1"`, 'a-1': 'a-1' };
    write('carts.json', { maxTime: 0.01, carts: Object.keys(cells).map((id) => ({ id })) });
    for (const line of ['run carts.json --csv -', 'sweep carts.json --vary maxTime=0.01 --csv -']) {
      const csv = expectSuccess(await pendulum(line));
      for (const cell of Object.values(cells)) expect(csv).to.include(`,${cell},`);
    }
  });

  it("draws a recording's name as it is, whatever XML makes of it", async () => {
    const name = 'R&D<1>\x01&amp;".txt';
    const rows = Array.from({ length: 60 }, (_, index) => [index / 20, 0.1 * Math.cos(index / 5)]);
    writeFileSync(pathOf(name), csvOf('t (s),angle (rad)', rows));
    for (const figure of ['fit.png', 'fit.svg']) expectSuccess(await pendulum(`fit ${name} --figure ${figure}`));
    expect(textsIn(read('fit.svg'))).to.include('R&amp;D&lt;1&gt;\\u0001&amp;amp;".txt and the fitted model');
  });
});
