// Whole commands, from start to exit. The peer needs python3 with SciPy.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectSuccess } from '../../test/support/cluster-checks.js';
import { projectRoot } from '../../test/support/cluster.js';
import { runProgram } from '../../test/support/programs.js';
import { cliPath, rowsOfCsv } from '../../test/support/scratch-cli.js';
import { median, millisecondsOf, reportTarget, rounded } from '../figures.js';

const VALUE_COUNT = 1000;
const SAMPLE_COUNT = 8;

export async function benchLab() {
  const cwd = mkdtempSync(join(tmpdir(), 'pendulum-lab-'));
  const secondsOf = async (line) =>
    (await millisecondsOf(async () =>
      expectSuccess(await runProgram(process.execPath, [cliPath, ...line.split(' ')], { cwd })),
    )) / 1000;
  try {
    const scenario = join(projectRoot, 'examples/lab/driven.yaml');
    const seconds = await secondsOf(
      `sweep ${scenario} --vary driveTorque=1.148..1.17797:0.00003 --section --from 400s --csv out.csv --figure out.png`,
    );
    const lastRows = rowsOfCsv(readFileSync(join(cwd, 'out.csv'), 'utf8')).filter(({ time }) => time === '500');
    if (lastRows.length !== VALUE_COUNT) throw new Error(`the sweep had ${lastRows.length} values`);
    const sample = lastRows.filter((_, index) => index % (VALUE_COUNT / SAMPLE_COUNT) === 0);
    const output = await runProgram('python3', [
      join(import.meta.dirname, 'bifurcation.py'),
      ...sample.map(({ driveTorque }) => driveTorque),
    ]);
    const peers = expectSuccess(output)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const peerSeconds = VALUE_COUNT * median(peers.map((peer) => peer.seconds));
    const gapRad = median(peers.map(({ angle }, index) => Math.abs(angle - sample[index].angle)));
    console.log(
      `1,000 values of 500 cycles take ${rounded(seconds)} s, and would take SciPy ${rounded(peerSeconds)} s on one core.`,
    );
    console.log(`Their last angles differ by ${gapRad.toExponential(0)} rad (median).`);
    reportTarget("the diagram's speed over SciPy's", peerSeconds / seconds, { atLeast: 20 });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
