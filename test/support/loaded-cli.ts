// The built command, run in this process: starting Node and loading it costs thirty times what most commands do. Tests of
// pipes and signals start it for real, and so does test/processes/printed-commands.test.ts for every command.
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const BUILT = new URL('../../dist/cli/run-command-line.js', import.meta.url).href;

let latest = Promise.resolve();

/** As `runProgram` would. Commands take turns, since each has the process's folder, environment and output. */
export function runLoadedCli(words, options) {
  const result = latest.then(() => runAlone(words, options));
  latest = result.catch(() => undefined);
  return result;
}

async function runAlone(words, { env, cwd }) {
  const { runCommandLine } = await import(BUILT);
  const before = {
    env: process.env,
    cwd: process.cwd(),
    listeners: SIGNALS.flatMap((name) => process.listeners(name)),
  };
  const printed = { stdout: '', stderr: '' };
  const restorers = Object.keys(printed).map((name) => capture(process[name], (text) => (printed[name] += text)));
  process.env = { ...env };
  process.chdir(cwd);
  try {
    await runCommandLine(words);
    return { code: process.exitCode ?? 0, ...printed };
  } finally {
    for (const restore of restorers) restore();
    process.env = before.env;
    process.chdir(before.cwd);
    process.exitCode = undefined;
    for (const name of SIGNALS) {
      for (const listener of process.listeners(name))
        if (!before.listeners.includes(listener)) process.off(name, listener);
    }
  }
}

/** Makes it a pipe into `onText`. */
function capture(stream, onText) {
  const { write, isTTY } = stream;
  stream.isTTY = undefined;
  stream.write = (text, done) => {
    onText(text);
    done?.();
    return true;
  };
  return () => Object.assign(stream, { write, isTTY });
}
