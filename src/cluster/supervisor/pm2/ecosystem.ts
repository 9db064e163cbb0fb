import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EXIT_STAY_DOWN, STOP_TIMEOUT_MS } from './exit-codes-and-timeouts.js';
import { type LocalDaemon, localDaemons, logsDirectory } from '../settings/local-daemons.js';
import { readServerSecrets } from '../settings/secrets.js';
import type { Settings } from '../settings/settings.js';

export interface AppDeclaration {
  name: string;
  [pm2Option: string]: unknown;
}

const packageDirectory = fileURLToPath(new URL('../../../..', import.meta.url));

/** Throws if the daemons would refuse the settings. */
export function declareApps(settings: Settings): AppDeclaration[] {
  const daemons = localDaemons(settings);
  readServerSecrets(
    settings,
    daemons.map(({ role }) => role),
  );
  return daemons.map((daemon) => declareApp(settings, daemon));
}

function absolutePaths({ home, security }: Settings): Record<string, string> {
  const extraCa = process.env.NODE_EXTRA_CA_CERTS;
  return {
    PENDULUM_HOME: home,
    PENDULUM_TOKEN_FILE: security.tokenFile ?? '',
    PENDULUM_TLS_CERT: security.tlsCert ?? '',
    PENDULUM_TLS_KEY: security.tlsKey ?? '',
    PENDULUM_TLS_CA: security.tlsCa ?? '',
    ...(extraCa && { NODE_EXTRA_CA_CERTS: resolve(extraCa) }),
  };
}

// No `wait_ready`: PM2 restarts an app that it was told to stop while it waited, and loses track of a deleted one.
function declareApp(settings: Settings, { role, instanceId, appName }: LocalDaemon): AppDeclaration {
  return {
    name: appName,
    script: join(packageDirectory, 'dist/cluster/daemons', role, 'main.js'),
    args: instanceId === undefined ? [] : [String(instanceId)],
    cwd: packageDirectory,
    interpreter: process.execPath,
    // A master that is stopped while its modules load must go on, to take the instances along.
    node_args: [
      '--import',
      new URL(role === 'master' ? '../process/stop-request.js' : '../process/stop-while-loading.js', import.meta.url)
        .href,
    ],
    // The daemons have another working directory than the shell that may have given a relative path.
    env: absolutePaths(settings),
    out_file: join(logsDirectory(settings), `${appName}.log`),
    error_file: join(logsDirectory(settings), `${appName}.stderr.log`),
    // Keeps PM2's changing ids out of the file names.
    merge_logs: true,
    // On Windows, a signal ends a process at once.
    shutdown_with_message: true,
    kill_timeout: STOP_TIMEOUT_MS[role],
    stop_exit_codes: [EXIT_STAY_DOWN],
    // The daemons have no children, and looking for some needs `ps`.
    treekill: false,
    // PM2's agent would swallow unhandled rejections.
    pmx: false,
    vizion: false,
  };
}
