import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'chai';
import { projectRoot } from './cluster.js';
import { runLoadedCli } from './loaded-cli.js';
import { cliPath } from './scratch-cli.js';
import { waitFor } from './wait.js';

/** With the build's inputs, since `npx pendulum` runs `prepare`, which looks at them. */
const CLONE_ENTRIES = 'package.json package-lock.json tsconfig.json node_modules dist examples proto scripts src'.split(
  ' ',
);

/** Commands that go on until Ctrl-C, or for minutes, with what shows that they work. */
const UNTIL = [
  [/^pendulum serve /, /"message":"started"/],
  [/^pendulum drill/, /^1\/\d+ (killed|froze) .* healthy/m],
  [/^pendulum check-device/, /^Waiting for "door" at mqtt:/m],
  [/logs --follow/, /pendulum-master/],
  [/pm2 logs/, /"role":"master"/],
  [/^pendulum watch state(?!.*--count)/, /\d\.\d/],
  [/^pendulum watch collisions(?!.*--count)/, /pendulums 0 and 1/],
  [/WatchState/, /"pendulums"/],
  [/^mosquitto_sub/, /^pendulum\/status /m],
];
export const untilOf = (line) => UNTIL.find(([pattern]) => pattern.test(line))?.[1];

/** A user's shell beside a test's cluster. Its folder stands in for the clone, so that no file lands in the real one. */
export function terminalFor(cluster) {
  const [cwd, bin, npmCache] = ['clone', 'bin', 'npm'].map((name) => join(dirname(cluster.settings.home), name));
  for (const directory of [cwd, bin]) mkdirSync(directory);
  for (const name of CLONE_ENTRIES) {
    symlinkSync(join(projectRoot, name), join(cwd, name));
  }
  symlinkSync(cliPath, join(bin, 'pendulum'));
  const env = {
    ...Object.fromEntries(Object.entries(cluster.env).filter(([name]) => !name.startsWith('npm_'))),
    PATH: [bin, cluster.env.PATH].join(delimiter),
    // So that npx can never fetch another package of that name.
    npm_config_offline: 'true',
    npm_config_cache: npmCache,
    npm_config_update_notifier: 'false',
  };

  /** Resolves to all that it printed. It must exit 0 or, with `until`, print that before it is interrupted. */
  async function run(line, until?) {
    const local = line.replaceAll('127.0.0.1:50051', cluster.masterAddress);
    // In a process group of its own, so that Ctrl-C reaches what npx has started.
    const shell = spawn('sh', ['-c', local], { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    let hasEnded = false;
    const closed = once(shell, 'close').finally(() => (hasEnded = true));
    for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk) => (output += chunk));
    try {
      await waitFor(() => hasEnded || until?.test(output), line, 120_000);
    } finally {
      if (!hasEnded) process.kill(-shell.pid, 'SIGINT');
      await closed;
    }
    if (until) expect(output, line).to.match(until);
    else expect(shell.exitCode, `${line}\n${output}`).to.equal(0);
    return output;
  }

  /** The same for a plain `pendulum` command that ends by itself, in this process. A shell still splits its words. */
  async function runLoaded(line) {
    const [, ...words] = (await run(`printf '%s\\0' ${line}`)).split('\0').slice(0, -1);
    const { code, stdout, stderr } = await runLoadedCli(words, { cwd, env });
    expect(code, `${line}\n${stdout}${stderr}`).to.equal(0);
    return stdout + stderr;
  }

  return { cwd, run, runLoaded };
}
