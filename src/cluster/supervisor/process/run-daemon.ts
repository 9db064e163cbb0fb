import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { messageOf, PendulumError } from '../../../core/basics/errors.js';
import { addressOf, isLoopback } from '../settings/addresses.js';
import { leaveRoomForBuffers } from './heap-growth.js';
import { makeHomePrivate } from './private-home.js';
import type { LocalDaemon, Role } from '../settings/local-daemons.js';
import { EXIT_STAY_DOWN, STOP_TIMEOUT_MS } from '../pm2/exit-codes-and-timeouts.js';
import { waitForAddress } from './listen.js';
import { openPm2Log } from '../logging/log-file.js';
import { createLogger } from '../logging/logger.js';
import { removePidFile, writePidFile } from './pid-file.js';
import { readServerSecrets, type Secrets } from '../settings/secrets.js';
import { readSettings, type Settings } from '../settings/settings.js';
import { clearStaleDaemon } from '../pm2/stale-daemon.js';
import { stopRequest } from './stop-request.js';
import { serviceLinksIn } from '../settings/variables.js';

export interface Service {
  /** Absent for a daemon that is ready as soon as it listens. */
  health?: { isHealthy(): boolean; onChange(listener: () => void): void };
  stop(): Promise<void>;
}

export interface DaemonDefinition {
  role: Role;
  instanceId?: number;
  locate(settings: Settings): LocalDaemon;
  /** Resolves once the port is bound, or with nothing if this daemon is not needed. */
  start(settings: Settings, secrets: Secrets, logger: Logger): Promise<Service | undefined>;
  afterStart?(settings: Settings, logger: Logger): Promise<void>;
  afterStop?(settings: Settings, logger: Logger): Promise<void>;
}

/** For the last lines to pass through winston, and through a pipe to whoever reads them. */
const LOG_FLUSH_MS = 100;
const OTHER_USERS_BITS = 0o077;

/** The whole life of a daemon's process. One that is `isStandalone` has another supervisor, and keeps no pid file. */
export async function runDaemon(definition: DaemonDefinition, { isStandalone = false } = {}): Promise<never> {
  const { role, instanceId } = definition;
  process.umask(OTHER_USERS_BITS);
  if (role === 'master' || role === 'instance') leaveRoomForBuffers();
  const logFile = isStandalone ? undefined : openPm2Log();
  const logger = createLogger({ role, instanceId }, logFile);
  // The pipe breaks when PM2 is killed, and the shutdown must still run.
  process.stdout.on('error', () => undefined);
  // Nothing may run on after this, and Node writes the stack to standard error itself.
  process.on('uncaughtExceptionMonitor', (error) => logger.error(`crashed: ${messageOf(error)}`));
  void exitIfStopHangs(STOP_TIMEOUT_MS[role], logger);

  const exitCode = await serve(definition, isStandalone, logger).catch((error: unknown) => {
    if (!(error instanceof PendulumError)) throw error;
    logger.error(error.message);
    return EXIT_STAY_DOWN;
  });
  await delay(LOG_FLUSH_MS);
  if (logFile) await once(logFile.end(), 'finish');
  process.exit(exitCode);
}

async function serve(definition: DaemonDefinition, isStandalone: boolean, logger: Logger): Promise<number> {
  const settings = readSettings();
  for (const name of serviceLinksIn(process.env))
    logger.info(`${name} is the address of a Kubernetes Service, and so counts as unset`);
  makeHomePrivate(settings, logger);
  const { port } = definition.locate(settings);
  const secrets = readServerSecrets(settings, [definition.role]);
  if (!isLoopback(settings.host) && !(secrets.token && secrets.identity)) {
    const risk = secrets.token ? 'read the tokens, since there is no TLS' : 'drive this cluster, since it has no token';
    logger.warn(`anyone on the network can ${risk}`, { host: settings.host });
  }
  if (!(await waitForAddress(settings.host, stopRequest, logger))) return 0;
  const stalePid = isStandalone ? undefined : await clearStaleDaemon(settings, port);
  if (stalePid) logger.warn('ended a stale daemon of this cluster', { pid: stalePid, port });

  const service = await definition.start(settings, secrets, logger);
  if (!service) return EXIT_STAY_DOWN;
  if (!isStandalone) writePidFile(settings, port, logger);
  logger.info('started', { address: addressOf(settings.host, port), pid: process.pid });
  if (!stopRequest.aborted) await definition.afterStart?.(settings, logger);

  logger.info('stopping', { cause: await stopCause() });
  // While the port is still ours, the file is too.
  if (!isStandalone) removePidFile(settings, port);
  await service.stop();
  await definition.afterStop?.(settings, logger);
  logger.info('stopped');
  return 0;
}

async function stopCause(): Promise<string> {
  if (!stopRequest.aborted) await once(stopRequest, 'abort');
  return String(stopRequest.reason);
}

/** Without PM2, nobody would send the SIGKILL. */
async function exitIfStopHangs(timeoutMs: number, logger: Logger): Promise<void> {
  await stopCause();
  await delay(timeoutMs);
  logger.error('did not stop in time', { timeoutMs });
  process.exit(1);
}
