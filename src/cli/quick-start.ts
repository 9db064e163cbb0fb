// What `npm start` runs.
import { fileURLToPath } from 'node:url';
import { connectMaster } from '../cluster/client/master-client.js';
import { PendulumError } from '../core/basics/errors.js';
import { readScenarioFile } from '../library/read-file.js';
import { readCredentials } from '../cluster/supervisor/settings/secrets.js';
import { readSettings, type Settings } from '../cluster/supervisor/settings/settings.js';
import { readStatus } from './cluster/collect-status.js';
import { bringUp } from './cluster/bring-up.js';
import { formatStatus } from './cluster/format-status.js';
import { EXIT_FAILURE } from './exit-codes.js';

const EXAMPLE = 'examples/five-pendulums.yaml';

try {
  const settings = readSettings();
  console.log('Starting the cluster...');
  const { simulation } = await bringUp(settings);
  // Only an emergency stop holds an empty simulation, and the start after it is a person's to give.
  if (simulation?.pendulumCount === 0 && !['stopping', 'stopped'].includes(simulation.phase ?? ''))
    await startExample(settings);
  console.log(`\n${formatStatus(await readStatus(settings))}\n\n${suggestions(settings)}`);
} catch (error) {
  if (!(error instanceof PendulumError)) throw error;
  console.error(error.message);
  process.exitCode = EXIT_FAILURE;
}

async function startExample(settings: Settings): Promise<void> {
  const scenario = await readScenarioFile(fileURLToPath(new URL(`../../${EXAMPLE}`, import.meta.url)));
  const master = connectMaster(settings.masterAddress, readCredentials(settings));
  try {
    await master.call('LoadScenario', { scenario });
    await master.call('Start', {});
    console.log(`Started ${EXAMPLE}.`);
  } finally {
    master.close();
  }
}

function suggestions(settings: Settings): string {
  const { name, masterAddress, gatewayUrl, mqttUrl } = settings;
  const { token, tls } = readCredentials(settings);
  if (token ?? tls) return `Open the dashboard at ${gatewayUrl}\ndocs/security.md shows how other clients connect.`;
  const commands = [
    `curl ${gatewayUrl}/state`,
    'npx pendulum status',
    `npx pm2 logs ${name}-master`,
    `npx pendulum run ${EXAMPLE} --max-time 60s`,
    `grpcurl -plaintext ${masterAddress} pendulum.v1.SimulationService/WatchState`,
    ...subscriptionTo(new URL(mqttUrl), name),
    'npx pendulum down',
  ];
  return `Open the dashboard at ${gatewayUrl}\n\nTry next:\n  ${commands.join('\n  ')}`;
}

/** None for a broker that wants TLS, WebSocket or a login, since the line would not work as it stands. */
function subscriptionTo({ protocol, username, hostname, port }: URL, cluster: string): string[] {
  if (protocol !== 'mqtt:' || username !== '') return [];
  const host = hostname.replace(/^\[|\]$/g, '');
  // cmd.exe knows only double quotes.
  return [`mosquitto_sub -h ${host}${port && ` -p ${port}`} -t "${cluster}/#" -v`];
}
