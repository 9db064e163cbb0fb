// A checked scatter of a pole that a formula balances, as one command.
import { spawnSync } from 'node:child_process';
import { projectRoot } from '../../test/support/cluster.js';
import { cliPath, rowsOfCsv } from '../../test/support/scratch-cli.js';
import { median, millisecondsOf, repeated, reportTarget } from '../figures.js';

const RUN_COUNT = 1000;
const SCATTER = '--scatter 0.length=70..130 --scatter cart.trolley.mass=1+-20% --scatter gain=30..60';

function campaign() {
  const line = `sweep examples/lab/balance.yaml ${SCATTER} --runs ${RUN_COUNT} --check --jobs 2`;
  const { stdout, stderr } = spawnSync(process.execPath, [cliPath, ...line.split(' ')], {
    cwd: projectRoot,
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  const wholeRuns = rowsOfCsv(stdout).filter(({ id, stateHash }) => id === '0' && stateHash);
  if (wholeRuns.length !== RUN_COUNT) throw new Error(`only ${wholeRuns.length} runs reached their end:\n${stderr}`);
}

export async function benchCampaign() {
  const seconds = median(await repeated(3, () => millisecondsOf(campaign))) / 1000;
  reportTarget('1,000 checked runs of 10 s with a formula as the controller, on two threads, s', seconds, {
    atMost: 5,
  });
}
