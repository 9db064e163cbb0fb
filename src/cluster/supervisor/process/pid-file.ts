// A cluster notes which of its processes holds each port, so that it can tell a leftover from a stranger.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import * as z from 'zod';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { messageOf, refusal } from '../../../core/basics/errors.js';
import { PRIVATE_FOLDER } from '../../common/file-modes.js';
import type { Settings } from '../settings/settings.js';

const pidRecord = z.object({
  pid: z.int().positive(),
  /** Since 1970. Pids are used again; a pid and a start time are not. */
  startedAtMs: z.number(),
  /** Absent for a daemon that was started by hand. */
  pm2Pid: z.int().optional(),
});
export type PidRecord = z.infer<typeof pidRecord>;

const directoryOf = ({ home, name }: Settings) => join(home, 'run', name);
const pathOf = (settings: Settings, port: number) => join(directoryOf(settings), `${port}.json`);

/** A daemon can do without it, and must start on a full disk. */
export function writePidFile(settings: Settings, port: number, logger: Logger): void {
  const record: PidRecord = {
    pid: process.pid,
    startedAtMs: performance.timeOrigin,
    pm2Pid: process.connected ? process.ppid : undefined,
  };
  prepareHome(settings);
  try {
    writeFileSync(pathOf(settings, port), JSON.stringify(record));
  } catch (error) {
    logger.warn(`if this daemon outlives PM2, the next will not know it: ${messageOf(error)}`);
  }
}

export function prepareHome(settings: Settings): void {
  try {
    mkdirSync(directoryOf(settings), { recursive: true, mode: PRIVATE_FOLDER });
  } catch (error) {
    throw refusal(
      `PENDULUM_HOME is "${settings.home}"; it must be a directory that can be written to (${messageOf(error)})`,
    );
  }
}

/** A missing or torn file proves nothing about any process. */
export function readPidFile(settings: Settings, port: number): PidRecord | undefined {
  try {
    return pidRecord.parse(JSON.parse(readFileSync(pathOf(settings, port), 'utf8')));
  } catch {
    return undefined;
  }
}

export function removePidFile(settings: Settings, port: number): void {
  rmSync(pathOf(settings, port), { force: true });
}

export function portsWithPidFile(settings: Settings): number[] {
  const directory = directoryOf(settings);
  return existsSync(directory) ? readdirSync(directory).map((file) => Number(parse(file).name)) : [];
}
