import { spawn } from 'node:child_process';
import { once } from 'node:events';

const SCRIPT = 'read -r _; if [ -e "$PM2_HOME/pm2.pid" ]; then "$1" "$2" kill; fi; rm -rf "$3"';

/**
 * Kills a cluster's PM2 and removes its directory when the returned function is called, or else when this process ends.
 * PM2 is detached, and a worker of mocha's may be ended with no chance to clean up, so a shell waits for its input to close.
 */
export function removeInTheEnd(directory, env, pm2Path) {
  const shell = spawn('sh', ['-c', SCRIPT, 'sh', process.execPath, pm2Path, directory], {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const exited = once(shell, 'exit');
  shell.unref();
  return async () => {
    shell.ref();
    shell.stdin.end();
    await exited;
  };
}
