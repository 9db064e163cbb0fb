// The Python environments beside Gymnasium's own, with no cluster. It needs python3 with gymnasium.
import { join } from 'node:path';
import { expectSuccess } from '../../test/support/cluster-checks.js';
import { projectRoot } from '../../test/support/cluster.js';
import { runProgram } from '../../test/support/programs.js';
import { reportTarget, rounded } from '../figures.js';

/** Of our processor time over Gymnasium's. */
const MOST_RATIOS = {
  '1 of ClusterCartPole-v0': 15,
  '1024 of ClusterCartPole-v0': 25,
  '1024 of ClusterAcrobot-v0': 0.2,
};

export async function benchVector() {
  const PYTHONPATH = join(projectRoot, 'examples/python');
  const env = { ...process.env, PYTHONPATH, PYTHONDONTWRITEBYTECODE: '1', PENDULUM_SERVER: '' };
  const output = await runProgram('python3', [join(import.meta.dirname, 'vector.py')], { env });
  for (const line of expectSuccess(output).trim().split('\n')) {
    const { envId, size, pythonUs, childUs, peerUs } = JSON.parse(line);
    const name = `${size} of ${envId}`;
    const what = `${name}, ${rounded(pythonUs)} µs a step in Python and ${rounded(childUs)} in Node, over Gymnasium's ${rounded(peerUs)}`;
    const ratio = (pythonUs + childUs) / peerUs;
    if (name in MOST_RATIOS) reportTarget(what, ratio, { atMost: MOST_RATIOS[name] });
    else console.log(`       ${what}: ${rounded(ratio)}`);
  }
}
