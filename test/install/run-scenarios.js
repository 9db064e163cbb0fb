// Does `pendulum run FILE --json` for each file, with the command line at the given path. A NUL ends each result. One
// process serves them all, since starting it costs more than most of the runs.
import { pathToFileURL } from 'node:url';

const [commandLinePath, ...files] = process.argv.slice(2);
const { runCommandLine } = await import(pathToFileURL(commandLinePath));
for (const file of files) {
  await runCommandLine(['run', file, '--json']);
  if (process.exitCode) break;
  process.stdout.write('\0');
}
