import type { Command } from 'commander';
import { JSON_HELP } from '../args/typed-parameters.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { loadSettings } from '../connect-to-master.js';
import type { ClusterStatus } from './collect-status.js';
import { formatStatus } from './format-status.js';
import { addServeCommand } from './serve-command.js';
import { addTokenCommands } from '../commands/tokens.js';

interface Options {
  json?: boolean;
}

// The actions import what they need, so that other commands do not wait for PM2 and gRPC to load.
export function addClusterCommands(program: Command): void {
  program
    .command('up')
    .description("start this host's daemons under PM2, and wait until they are healthy")
    .option('--json', JSON_HELP)
    .action(async (options: Options) => {
      const { bringUp } = await import('./bring-up.js');
      printStatus(await bringUp(await loadSettings()), options);
    });

  program
    .command('down')
    .description('stop the cluster')
    .option('--json', JSON_HELP)
    .action(async ({ json }: Options) => {
      const { takeDownCluster } = await import('../../cluster/supervisor/pm2/take-down.js');
      const report = await takeDownCluster(await loadSettings());
      const ended = [...report.stopped, ...report.stalePids.map((pid) => `stale daemon ${pid}`)];
      if (json) console.log(JSON.stringify(report, null, 2));
      else console.log(ended.length > 0 ? `Stopped ${ended.join(', ')}.` : 'The cluster was not running under PM2.');
    });

  program
    .command('status')
    .description('show the daemons and the simulation; exits 1 unless the cluster is healthy')
    .option('--json', JSON_HELP)
    .action(async (options: Options) => {
      const { readStatus } = await import('./collect-status.js');
      const status = await readStatus(await loadSettings());
      printStatus(status, options);
      if (!status.healthy) process.exitCode = EXIT_FAILURE;
    });

  addServeCommand(program);
  addTokenCommands(program);
}

function printStatus(status: ClusterStatus, { json }: Options): void {
  console.log(json ? JSON.stringify(status, null, 2) : formatStatus(status));
}
