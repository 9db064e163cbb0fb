// Real Slurm cancels a task too fast to be caught at it, so scripts stand in for its programs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { serialize } from 'node:v8';
import { expect } from 'chai';
import { cliPath, scratchCli } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

const SWEEP = 'sweep --vary angle=1,2 --max-time 1 --controller cat --on slurm --parts 1'.split(' ');
const PROGRAMS = {
  sbatch: '[ "$1" = --version ] || { echo "$@" >submitted; exit 1; }',
  scontrol: '',
  squeue: '[ ! -e stray ] || echo "7_0|COMPLETING|None"',
  // The stray task saves a run as it is told to end, and lingers.
  scancel: '[ ! -e stray ] || { cp stray "$(echo pendulum-sweep-*)/0-1.runs"; touch cancelled; }',
};

describe("a controller's sweep that ends while it cancels an earlier one's tasks", () => {
  const { pathOf, read, options } = scratchCli();

  function launch(...words: string[]) {
    const { cwd, env } = options();
    const child = spawn(process.execPath, [cliPath, ...SWEEP, ...words], {
      cwd,
      env: { ...env, PATH: `${pathOf('bin')}:${env.PATH}` },
    });
    return { child, stderr: Promise.all([text(child.stderr), once(child, 'exit')]).then(([printed]) => printed) };
  }

  beforeEach(() => {
    for (const name of readdirSync(pathOf(''))) rmSync(pathOf(name), { recursive: true });
    mkdirSync(pathOf('bin'));
    for (const [name, script] of Object.entries(PROGRAMS))
      writeFileSync(pathOf(`bin/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    writeFileSync(pathOf('stray'), serialize({ answers: [{ rows: [], warnings: [] }] }));
  });

  for (const signal of ['SIGINT', 'SIGKILL'] as const)
    it(`leaves none of their runs to --resume, after ${signal}`, async () => {
      const first = launch();
      await waitFor(() => existsSync(pathOf('cancelled')), 'the stray task to save a run');
      first.child.kill(signal);
      expect(await first.stderr).not.to.include('runs are kept');
      rmSync(pathOf('stray'));
      expect(await launch('--resume').stderr).to.include('Nothing is kept of this very sweep');
      expect(read('submitted')).to.match(/ 0-2\n$/);
    });
});
