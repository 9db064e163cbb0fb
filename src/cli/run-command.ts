import type { Command } from 'commander';
import { type RunResult, runScenario } from '../client/run-scenario.js';
import { PendulumError } from '../model/errors.js';
import type { ExpectationCheck } from '../scenario/expectation-check.js';
import type { ScenarioInput } from '../scenario/schema.js';
import { openScenarioFile, SCENARIO_FILE_HELP, withWarningsOf } from './documents.js';
import { inProcessMaster, remoteMaster, warnOfLongWait } from './open-master.js';
import { checkOf, reportVerdicts } from './run-expectations.js';
import { formatSummary } from './run-summary.js';
import { address } from './values.js';

interface RunOptions {
  json?: boolean;
  server?: string;
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a scenario flat out to its maxTime, and print the result')
    .argument('<file>', SCENARIO_FILE_HELP)
    .option('--json', 'print the final state, the warnings and the collisions as JSON')
    .option('--server <host:port>', 'run on the cluster with this master, not in this process', address)
    .action(async (file: string, { json, server }: RunOptions) => {
      const opened = await openScenarioFile(file);
      const check = await checkOf(opened, server);
      const result = withWarningsOf(opened, await run(opened.scenario, server, check));
      const expectations = check?.verdicts(result);
      process.stdout.write(`${json ? JSON.stringify({ ...result, expectations }, null, 2) : formatSummary(result)}\n`);
      reportVerdicts(expectations);
    });
}

async function run(scenario: ScenarioInput, server: string | undefined, check?: ExpectationCheck): Promise<RunResult> {
  const unheard = server === undefined ? (scenario.participants ?? []) : [];
  const master = server === undefined ? await inProcessMaster() : remoteMaster(server);
  try {
    const runnable = unheard.length > 0 ? { ...scenario, participants: [] } : scenario;
    const result = await runScenario(master, runnable, interruption(), warnOfLongWait, check);
    if (unheard.length > 0) {
      result.warnings.push(`participants (${unheard.join(', ')}) were left out: they can answer only with --server`);
    }
    return result;
  } finally {
    master.close();
  }
}

/** The first Ctrl-C lets the run clean up after itself; a second ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.once(name, () => controller.abort(new PendulumError('CANCELLED', `the run was interrupted by ${name}`)));
  }
  return controller.signal;
}
