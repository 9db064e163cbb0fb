import { isDeepStrictEqual } from 'node:util';
import { refusal } from '../../../core/basics/errors.js';
import { mayUseAnyBroker } from '../settings/broker-login.js';
import { declareApps } from './ecosystem.js';
import { type LocalDaemon, localDaemons, roleOfApp } from '../settings/local-daemons.js';
import { isPortFree, portTaken } from '../process/listen.js';
import { prepareHome } from '../process/pid-file.js';
import { Pm2 } from './pm2-client.js';
import { readSettings, type Settings } from '../settings/settings.js';
import { clearStaleDaemon } from './stale-daemon.js';

/** Has PM2 start those of this host's daemons that are not running. Starts none if one of them could not listen. */
export async function launchCluster(settings: Settings): Promise<void> {
  const declarations = declareApps(settings);
  prepareHome(settings);
  const apps = ((await Pm2.useIfRunning((pm2) => pm2.list())) ?? []).filter(({ name }) => roleOfApp(settings, name));
  const running = apps.filter(({ status }) => status === 'online');
  const misfit = running.find(({ env }) => !isDeepStrictEqual(readSettings(env), settings));
  if (misfit) {
    throw refusal(
      `${misfit.name} is running with other settings; run \`pendulum down\` first, or set PENDULUM_NAME for a second cluster`,
    );
  }

  const isMissing = (appName: string) => !running.some(({ name }) => name === appName);
  const missing = localDaemons(settings).filter(({ appName }) => isMissing(appName));
  await Promise.all(missing.map((daemon) => makeRoom(settings, daemon)));
  await Pm2.use(async (pm2) => {
    // A restart would keep their old environment.
    await Promise.all(apps.filter(({ name }) => isMissing(name)).map(({ name }) => pm2.delete(name)));
    await pm2.start(declarations.filter(({ name }) => isMissing(name)));
  });
}

async function makeRoom(settings: Settings, { role, appName, port, portSetting }: LocalDaemon): Promise<void> {
  await clearStaleDaemon(settings, port);
  if (await isPortFree(settings.host, port, portSetting)) return;
  if (role !== 'broker' || !mayUseAnyBroker(settings)) throw portTaken(port, appName, portSetting);
}
