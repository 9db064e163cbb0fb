import { type Command, InvalidArgumentError } from 'commander';
import { MAX_PORT } from '../../cluster/supervisor/settings/addresses.js';
import type { DaemonDefinition } from '../../cluster/supervisor/process/run-daemon.js';
import { wholeFrom } from '../args/value-parsers.js';

const ROLES = 'master, gateway, broker or instance-N';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run one daemon in the foreground, without PM2, until SIGTERM')
    .argument('<role>', ROLES, parseRole)
    .option('--health-port <port>', 'also answer gRPC health checks on this port, without TLS', wholeFrom(1, MAX_PORT))
    .option('--json', 'log JSON lines on a terminal too')
    .action(async (role: string, { healthPort, json }: { healthPort?: number; json?: boolean }) => {
      // First, so that a signal is heard while the rest loads.
      await import('../../cluster/supervisor/process/stop-request.js');
      // The logger writes JSON lines anywhere but on a terminal.
      if (json) process.stdout.isTTY = false;
      const { runDaemon } = await import('../../cluster/supervisor/process/run-daemon.js');
      const { withHealthPort } = await import('./health-port.js');
      const definition = await definitionOf(role);
      await runDaemon(healthPort ? withHealthPort(definition, healthPort) : definition, { isStandalone: true });
    });
}

async function definitionOf(role: string): Promise<DaemonDefinition> {
  if (role === 'master') return (await import('../../cluster/daemons/master/daemon.js')).MASTER;
  if (role === 'gateway') return (await import('../../cluster/daemons/gateway/daemon.js')).GATEWAY;
  if (role === 'broker') return (await import('../../cluster/daemons/broker/daemon.js')).BROKER;
  return (await import('../../cluster/daemons/instance/daemon.js')).instanceOf(role.replace('instance-', ''));
}

function parseRole(text: string): string {
  if (/^(master|gateway|broker|instance-\d+)$/.test(text)) return text;
  throw new InvalidArgumentError(`It must be ${ROLES}, such as instance-0.`);
}
