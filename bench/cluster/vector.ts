// The Python vector environment beside Gymnasium's own. It needs python3 with grpcio-tools and gymnasium.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectSuccess } from '../../test/support/cluster-checks.js';
import { runProgram } from '../../test/support/programs.js';
import { installPythonPackage } from '../../test/support/python-package.js';
import { reportTarget, rounded } from '../figures.js';

const LEAST_SPEEDS = { 64: 1, 1024: 5 };

export async function benchVector({ masterAddress }) {
  const scratch = mkdtempSync(join(tmpdir(), 'pendulum-vector-'));
  try {
    const env = { ...process.env, PYTHONPATH: await installPythonPackage('python3', scratch) };
    const output = await runProgram('python3', [join(import.meta.dirname, 'vector.py'), masterAddress], { env });
    for (const line of expectSuccess(output).trim().split('\n')) {
      const { envId, size, ownMs, peerMs } = JSON.parse(line);
      const what = `${size} of ${envId}, ${rounded(ownMs)} ms a step against ${rounded(peerMs)}`;
      reportTarget(what, peerMs / ownMs, { atLeast: LEAST_SPEEDS[size] });
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
