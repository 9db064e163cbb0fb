import { type Command, InvalidArgumentError } from 'commander';
import { type RunResult, runScenario } from '../client/run-scenario.js';
import type { MasterApi } from '../coordinator/api.js';
import { createInMemoryCluster } from '../coordinator/in-memory/cluster.js';
import { PendulumError } from '../model/errors.js';
import { systemClock } from '../rpc/system-clock.js';
import { readScenarioFile } from '../scenario/read-file.js';
import { formatSummary } from './run-summary.js';

interface RunOptions {
  json?: boolean;
  server?: string;
}

const MAX_PORT = 65_535;

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a scenario flat out to its maxTime, and print the result')
    .argument('<file>', 'a scenario, in JSON or YAML')
    .option('--json', 'print the final state, the warnings and the collisions as JSON')
    .option('--server <host:port>', 'run on the cluster with this master, not in this process', checkAddress)
    .action(async (file: string, { json, server }: RunOptions) => {
      const result = await runFile(file, server);
      process.stdout.write(`${json ? JSON.stringify(result, null, 2) : formatSummary(result)}\n`);
    });
}

function checkAddress(address: string): string {
  const port = Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(address)?.[1]);
  if (port >= 1 && port <= MAX_PORT) return address;
  throw new InvalidArgumentError(`It must be HOST:PORT, such as 127.0.0.1:50051, with a port from 1 to ${MAX_PORT}.`);
}

async function runFile(file: string, server: string | undefined): Promise<RunResult> {
  const scenario = await readScenarioFile(file);
  const unheard = server === undefined ? (scenario.participants ?? []) : [];
  const master = await openMaster(server);
  try {
    const runnable = unheard.length > 0 ? { ...scenario, participants: [] } : scenario;
    const result = await runScenario(master, runnable, interruption());
    if (unheard.length > 0) {
      result.warnings.push(`participants (${unheard.join(', ')}) were left out: they can answer only with --server`);
    }
    return result;
  } finally {
    master.close();
  }
}

async function openMaster(server: string | undefined): Promise<MasterApi & { close(): void }> {
  if (server === undefined) return createInMemoryCluster({ clock: systemClock });
  // Loading gRPC takes longer than most runs do.
  const { connectMaster } = await import('../client/master-client.js');
  return connectMaster(server);
}

/** The first Ctrl-C lets the run clean up after itself; a second ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.once(name, () => controller.abort(new PendulumError('CANCELLED', `the run was interrupted by ${name}`)));
  }
  return controller.signal;
}
