import { writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { relative } from 'node:path';
import { expect } from 'chai';
import { gapsIn, partsOf } from '../../src/lab/sweeps/run-ranges.js';
import { requireSchedulable } from '../../src/lab/sweeps/scheduler-options.js';
import { claim, release } from '../../src/library/slurm/folder-claim.js';
import { SharedFolder } from '../../src/library/slurm/shared-folder.js';
import { identityOf } from '../../src/library/slurm/sweep-identity.js';
import { scratchCli } from '../support/scratch-cli.js';

describe('the parts of a sweep on Slurm', () => {
  const { pathOf } = scratchCli();

  it('cover every run once, and leave gaps only where none is finished', () => {
    expect(partsOf(7, 3).join(' ')).to.equal('0,2 2,4 4,7');
    expect(partsOf(2, 9).join(' ')).to.equal('0,1 1,2');
    expect(
      gapsIn(
        [1, 10],
        [
          [6, 8],
          [0, 2],
          [4, 7],
          [5, 6],
          [10, 12],
        ],
      ).join(' '),
    ).to.equal('2,4 8,10');
  });

  it('keep every kind of number, and are made again if damaged', async () => {
    const folder = new SharedFolder(pathOf(''));
    const piece = {
      answers: [{ rows: [{ angle: -0, period: NaN, time: undefined, amplitude: Infinity }], warnings: [] }],
    };
    await folder.writePiece([0, 1], piece as never);
    expect(await folder.readPiece([0, 1])).to.eql(piece);
    writeFileSync(pathOf('0-1.runs'), '');
    expect(await folder.readPiece([0, 1])).to.equal(undefined);
    expect(await folder.finishedRanges()).to.eql([]);
  });

  it('belong to one scenario, set of options, controller and build', () => {
    const controller = `python3 "${pathOf('my law.py')}"`;
    const identity = ({ angle = 0, points = [[1]], build = 'a', ...options }) =>
      identityOf(
        { scenario: { pendulums: [{ angle }] }, targets: [], options: { controller, ...options } },
        points,
        build,
      );
    writeFileSync(pathOf('my law.py'), 'gain = 1');
    const first = identity({});
    expect(identity({ parts: 3, sbatch: ['--time=5'], csv: 'other.csv' })).to.equal(first);
    for (const change of [{ angle: -0 }, { points: [[2]] }, { build: 'b' }, { swing: 'all' }])
      expect(identity(change)).not.to.equal(first);
    writeFileSync(pathOf('my law.py'), 'gain = 2');
    expect(identity({})).not.to.equal(first);
  });

  it('know the controller however the shell names its file, and not by its log', () => {
    const directory = relative(homedir(), pathOf(''));
    const commands = [
      `~/${directory}/law.py`,
      `python3 \${HOME}/${directory}/law.py`,
      `cd ${pathOf('')} && python3 -m law | tee log`,
    ];
    const identities = (name: string, content: string) => {
      writeFileSync(pathOf(name), content);
      return commands.map((controller) => identityOf({ scenario: {}, targets: [], options: { controller } }, [], 'a'));
    };
    const first = identities('law.py', 'gain = 1');
    expect(identities('log', 'a line')).to.eql(first);
    for (const identity of identities('law.py', 'gain = 2')) expect(first).not.to.include(identity);
  });

  it('are not claimed from a process here that lives, however long it has been still', async () => {
    const folder = new SharedFolder(pathOf(''));
    await folder.write('other.claim', `${hostname()} ${process.pid} 0`);
    expect(await claim(folder).catch(String)).to.include('is running this very sweep');
  });

  it('are claimed by just one of several that come at once, also from a process that has gone', async () => {
    const followers = Array.from({ length: 4 }, () => new SharedFolder(pathOf('contested')));
    const contest = async () => {
      const refusals = await Promise.all(followers.map((each) => claim(each).catch(String)));
      expect(refusals.filter((each) => each?.includes('is running this very sweep'))).to.have.lengthOf(3);
      expect(refusals).to.include(undefined);
      await release(followers[refusals.indexOf(undefined)]);
    };
    await contest();
    await followers[0].write('stale.claim', 'elsewhere 1 0');
    await contest();
  });

  it('refuse options that cannot work', () => {
    const refusals = [
      [{ on: undefined, parts: 2 }, '--parts needs --on slurm'],
      [{ carry: true, parts: 2 }, 'it is one task'],
      [{ controller: () => undefined }, 'must be a command'],
      [{ sbatch: ['-p short'] }, 'one long option'],
      [{ sbatch: ['--array=1-5'] }, 'cannot set "array"'],
    ] as const;
    for (const [options, message] of refusals)
      expect(() => requireSchedulable({ on: 'slurm', ...options })).to.throw(message);
    expect(() => requireSchedulable({ resume: false })).not.to.throw();
  });
});
