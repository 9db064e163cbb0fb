import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { projectRoot } from './cluster.js';
import { runLoadedCli } from './loaded-cli.js';

export const cliPath = join(projectRoot, 'dist/cli/main.js');

/** The built command, in a folder that is its PENDULUM_HOME too, and lasts as long as the calling suite. */
export function scratchCli() {
  let directory;
  before(() => (directory = mkdtempSync(join(tmpdir(), 'pendulum-cli-'))));
  after(() => rmSync(directory, { recursive: true }));
  const options = () => ({ cwd: directory, env: { PATH: process.env.PATH, PENDULUM_HOME: directory } });
  const launch = (line) => spawn(process.execPath, [cliPath, ...line.split(' ')], options());
  return {
    options,
    launch,
    pathOf: (name) => join(directory, name),
    write: (name, content) => writeFileSync(join(directory, name), JSON.stringify(content)),
    read: (name) => readFileSync(join(directory, name), 'utf8'),
    pendulum: (line) => runLoadedCli(line.split(' '), options()),
    /** As `head` does, the reader leaves after the first output. */
    async readBriefly(line) {
      const child = launch(line);
      child.stdout.once('data', () => child.stdout.destroy());
      const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
      return { code, stderr };
    },
  };
}

export function rowsOfCsv(csv) {
  const [names, ...rows] = csv
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]])));
}
