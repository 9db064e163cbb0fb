// Under PM2, this host's instances follow the master down and up.
import type { Logger } from '../../coordinator/io-interfaces.js';
import { messageOf } from '../../../core/basics/errors.js';
import { masterDaemon, roleOfApp } from '../settings/local-daemons.js';
import { type App, isUnderPm2, Pm2 } from './pm2-client.js';
import { pollUntil } from '../poll-until.js';
import type { Settings } from '../settings/settings.js';

const SETTLE_TIMEOUT_MS = 3000;

export function startInstances(settings: Settings, logger: Logger): Promise<void> {
  return cascade(logger, async (pm2) => {
    const names = await settledInstances(pm2, settings, ['stopped', 'errored']);
    if (names.length > 0) logger.info('starting the instances', { apps: names });
    await Promise.all(names.map((name) => pm2.restart(name)));
  });
}

export function stopInstances(settings: Settings, logger: Logger): Promise<void> {
  return cascade(logger, async (pm2) => {
    const master = (await pm2.list()).find(({ name }) => name === masterDaemon(settings).appName);
    // Otherwise the request was not PM2's, and PM2 is about to start this master again.
    if (master?.status !== 'stopping') return;
    const names = await settledInstances(pm2, settings, ['online']);
    if (names.length > 0) logger.info('stopping the instances', { apps: names });
    await Promise.all(names.map((name) => pm2.stop(name)));
  });
}

async function cascade(logger: Logger, task: (pm2: Pm2) => Promise<void>): Promise<void> {
  if (!isUnderPm2()) return;
  await Pm2.useIfRunning(task).catch((error: unknown) => {
    logger.warn(`PM2 could not make the instances follow the master: ${messageOf(error)}`);
  });
}

/**
 * The instances with one of the statuses, once two looks in a row agree and none is on its way up or down.
 * A command such as `pm2 restart all` may be working through them, and fails on an app that someone else is stopping.
 */
async function settledInstances(pm2: Pm2, settings: Settings, statuses: string[]): Promise<string[]> {
  let instances: App[] = [];
  let lastLook: string | undefined;
  await pollUntil(async () => {
    instances = (await pm2.list()).filter(({ name }) => roleOfApp(settings, name) === 'instance');
    const look = instances.map(({ status, pid = 0 }) => `${status} ${pid}`).join();
    const isSettled = look === lastLook && !instances.some(({ status }) => ['launching', 'stopping'].includes(status));
    lastLook = look;
    return isSettled;
  }, SETTLE_TIMEOUT_MS);
  return instances.filter(({ status }) => statuses.includes(status)).map(({ name }) => name);
}
