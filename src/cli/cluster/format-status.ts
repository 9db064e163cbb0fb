import type { ClusterStatus, SimulationSummary } from './collect-status.js';
import { holdLine } from '../output/format-reports.js';
import { alignColumns } from '../../lab/text-tables.js';

export function formatStatus(status: ClusterStatus): string {
  const { healthy, problems, daemons, simulation, holds = [] } = status;
  const isMasterSilent = !simulation && !healthy && problems.every((problem) => problem.endsWith('does not answer'));
  if (isMasterSilent && daemons.every((daemon) => daemon.status === 'absent')) {
    return 'The cluster is down. Start it with `pendulum up`.';
  }
  const rows = daemons.map(({ name, address, status, pid, restarts }) => [
    name,
    address,
    status === 'absent' && healthy ? 'not under PM2' : status,
    pid,
    restarts,
  ]);
  return [
    healthy ? 'The cluster is healthy.' : 'The cluster is not healthy:',
    ...problems.map((problem) => `  - ${problem}`),
    ...(holds.length > 0 ? ['', 'EMERGENCY STOP', ...holds.map((hold) => `  - ${holdLine(hold)}`)] : []),
    '',
    ...alignColumns([['DAEMON', 'ADDRESS', 'STATUS', 'PID', 'RESTARTS'], ...rows]),
    '',
    ...alignColumns([
      ['Simulation', simulation ? describeSimulation(simulation) : status.denial && `not shown: ${status.denial}`],
      ['Dashboard', status.gatewayUrl],
      ['Broker', status.mqttUrl],
      ['Logs', status.logs],
    ]),
  ].join('\n');
}

function describeSimulation(simulation: SimulationSummary): string {
  const { phase, time = 0, pendulumCount = 0, collisionCount = 0, isBehind } = simulation;
  if (pendulumCount === 0) return 'empty';
  const doing = phase === 'stopped' ? 'held by the interlock' : (phase ?? 'idle');
  return `${doing}${isBehind ? ' behind the clock' : ''} at ${time.toFixed(2)} s; pendulums: ${pendulumCount}, collisions: ${collisionCount}`;
}
