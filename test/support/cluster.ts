import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { removeInTheEnd } from './cluster-removal.js';
import { requireOwnPm2 } from './own-pm2.js';
import { freePorts } from './ports.js';
import { runProgram } from './programs.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));
export const pm2Path = join(projectRoot, 'node_modules/pm2/bin/pm2');

/** A healthy cluster of real processes under a PM2 of its own. Always `stop()` it. */
export async function startCluster(overrides = {}) {
  const cluster = await prepareCluster(overrides);
  const { code, stderr } = await cluster.pendulum('up');
  if (code === 0) return cluster;
  await cluster.stop();
  throw new Error(`pendulum up exited with ${code}: ${stderr}`);
}

/** The same with nothing started yet. `pm2` and `pendulum` resolve with `{ code, stdout, stderr }`. */
export async function prepareCluster(overrides = {}) {
  requireOwnPm2();
  const directory = mkdtempSync(join(tmpdir(), 'pendulum-'));
  const firstPort = await freePorts(3 + (Number(overrides.PENDULUM_INSTANCES) || 5));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(PENDULUM|PM2)_/.test(name))),
    PM2_HOME: join(directory, 'pm2'),
    PM2_DISCRETE_MODE: 'true',
    PM2_DISABLE_VERSION_CHECK: 'true',
    PM2_NO_INTERACTION: 'true',
    PENDULUM_HOME: join(directory, 'home'),
    PENDULUM_PORT: String(firstPort),
    PENDULUM_HTTP_PORT: String(firstPort + 1),
    PENDULUM_MQTT_PORT: String(firstPort + 2),
    PENDULUM_INSTANCE_PORT: String(firstPort + 3),
    ...overrides,
  };
  const settings = readSettings(env);
  const node = (...args) => runProgram(process.execPath, args, { env, cwd: projectRoot });
  const pm2 = (...args) => node(pm2Path, ...args);
  const pendulum = (...args) => node('dist/cli/main.js', ...args);

  /** PM2's view, by app name. */
  async function apps() {
    const list = JSON.parse((await pm2('jlist')).stdout);
    return Object.fromEntries(
      list.map(({ name, pid, pm2_env: { status, restart_time, exit_code } }) => [
        name,
        { pid, status, restarts: restart_time, exitCode: exit_code },
      ]),
    );
  }

  /** Undefined once PM2 has exited in good order. */
  function pm2Pid() {
    const path = join(env.PM2_HOME, 'pm2.pid');
    return existsSync(path) ? Number(readFileSync(path, 'utf8')) : undefined;
  }

  const stop = removeInTheEnd(directory, env, pm2Path);

  return {
    env,
    settings,
    masterAddress: settings.masterAddress,
    instanceAddresses: settings.instances.map(({ address }) => address),
    mqttUrl: settings.mqttUrl,
    node,
    pm2,
    pendulum,
    apps,
    pm2Pid,
    pidOf: async (appName) => (await apps())[appName]?.pid,
    /** The app's log so far, parsed. */
    logOf(appName) {
      const lines = readFileSync(join(settings.home, 'logs', `${appName}.log`), 'utf8').split('\n');
      return lines.slice(0, -1).map((line) => JSON.parse(line));
    },
    stop,
  };
}
