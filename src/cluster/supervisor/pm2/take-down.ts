import { roleOfApp } from '../settings/local-daemons.js';
import { portsWithPidFile } from '../process/pid-file.js';
import { Pm2 } from './pm2-client.js';
import type { Settings } from '../settings/settings.js';
import { clearStaleDaemon } from './stale-daemon.js';

/** Each goes before those that it depends on. */
const STOP_ORDER = ['gateway', 'master', 'instance', 'broker'];

export interface TakeDownReport {
  /** App names, in the order of stopping. */
  stopped: string[];
  /** Daemons of this cluster that no PM2 was looking after. */
  stalePids: number[];
}

export async function takeDownCluster(settings: Settings): Promise<TakeDownReport> {
  const stopped = (await Pm2.useIfRunning((pm2) => deleteApps(pm2, settings))) ?? [];
  if (stopped.length > 0 && (await Pm2.useIfRunning((pm2) => pm2.list()))?.length === 0) await Pm2.quit();
  const stalePids = await Promise.all(portsWithPidFile(settings).map((port) => clearStaleDaemon(settings, port)));
  return { stopped, stalePids: stalePids.filter((pid) => pid !== undefined) };
}

async function deleteApps(pm2: Pm2, settings: Settings): Promise<string[]> {
  const names = (await pm2.list()).map(({ name }) => name);
  const stages = STOP_ORDER.map((role) => names.filter((name) => roleOfApp(settings, name) === role));
  for (const stage of stages) await Promise.all(stage.map((name) => pm2.delete(name)));
  return stages.flat();
}
