import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { badInput, messageOf, PendulumError } from '../../core/basics/errors.js';
import { logsDirectory, roleOfApp } from '../../cluster/supervisor/settings/local-daemons.js';
import type { Settings } from '../../cluster/supervisor/settings/settings.js';
import { loadSettings } from '../connect-to-master.js';
import { byTime, entryOf, formatEntry, type LogEntry } from './log-entries.js';
import { LogTail } from './log-tail.js';
import { printLines } from '../output/file-or-stdout.js';
import { addParameters, flag, option, remainingArguments } from '../args/typed-parameters.js';
import { wholeFrom } from '../args/value-parsers.js';

const DEFAULT_LINE_COUNT = 50;
const MOST_LINES = 100_000;
const POLL_MS = 200;

export function addLogsCommand(program: Command): void {
  const command = program.command('logs').description("print this host's daemons' logs as one, in order of time");
  const readValues = addParameters(command, {
    daemons: remainingArguments("master, gateway, broker, an instance's id or a PM2 name (default: all)", String),
    lines: option('n', `how many of the latest (default: ${DEFAULT_LINE_COUNT})`, wholeFrom(0, MOST_LINES)),
    follow: flag('go on printing new lines, until Ctrl-C'),
    json: flag('print each line as JSON'),
  });
  command.action(async () => {
    const { daemons, lines: lineCount = DEFAULT_LINE_COUNT, follow, json } = readValues();
    const settings = await loadSettings();
    const files = (await logFilesOf(settings, daemons)).map((file) => ({ ...file, tail: new LogTail(file.path) }));
    const read = async (linesOf: (tail: LogTail) => Promise<string[]>): Promise<LogEntry[]> => {
      const lists = files.map(async ({ path, daemon, tail }) => {
        const lines = await linesOf(tail).catch((error: unknown) => {
          throw new PendulumError('UNAVAILABLE', `${path}: cannot read the file (${messageOf(error)})`);
        });
        const writtenAt = (await stat(path).catch(() => undefined))?.mtime ?? new Date();
        return lines.map((line) => entryOf(line, daemon, writtenAt));
      });
      return (await Promise.all(lists)).flat().sort(byTime);
    };
    const show = (entries: LogEntry[]) =>
      printLines(entries.map(json ? (entry) => JSON.stringify(entry) : formatEntry));
    try {
      const latest = await read((tail) => tail.lastLines(lineCount));
      await show(latest.slice(Math.max(0, latest.length - lineCount)));
      while (follow) await show(await delay(POLL_MS).then(() => read((tail) => tail.newLines())));
    } finally {
      await Promise.all(files.map(({ tail }) => tail.close()));
    }
  });
}

async function logFilesOf(settings: Settings, wanted: string[]): Promise<{ path: string; daemon: string }[]> {
  const directory = logsDirectory(settings);
  const files = (await readdir(directory).catch(() => []))
    .sort()
    .map((name) => ({ path: join(directory, name), daemon: /^(.*?)(\.stderr)?\.log$/.exec(name)?.[1] ?? '' }))
    .filter(({ daemon }) => roleOfApp(settings, daemon) !== undefined);
  if (files.length === 0) {
    throw new PendulumError('NOT_FOUND', `there are no logs in ${directory}; start the cluster with \`pendulum up\``);
  }
  const shortNameOf = (daemon: string) => daemon.slice(settings.name.length + 1);
  const isNamed = (daemon: string, name: string) =>
    name === daemon || name.replace(/^instance-/, '') === shortNameOf(daemon);
  const unknown = wanted.find((name) => !files.some(({ daemon }) => isNamed(daemon, name)));
  if (unknown !== undefined) {
    const known = [...new Set(files.map(({ daemon }) => shortNameOf(daemon)))].join(', ');
    throw badInput(`there is no log of "${unknown}"; there are logs of ${known}`);
  }
  return files.filter(({ daemon }) => wanted.length === 0 || wanted.some((name) => isNamed(daemon, name)));
}
