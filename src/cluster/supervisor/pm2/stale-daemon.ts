import pidusage from 'pidusage';
import { STOP_TIMEOUT_MS } from './exit-codes-and-timeouts.js';
import { type PidRecord, readPidFile, removePidFile } from '../process/pid-file.js';
import { pollUntil } from '../poll-until.js';
import type { Settings } from '../settings/settings.js';

/** The system counts from the fork, on some systems in whole seconds; Node counts from its own first instruction. */
const START_TIME_TOLERANCE_MS = 3000;

/** Ends the daemon of this cluster that was left behind on a port, if there is one, and returns its pid. */
export async function clearStaleDaemon(settings: Settings, port: number): Promise<number | undefined> {
  const record = readPidFile(settings, port);
  if (!record) return undefined;
  const parentPid = await parentOf(record);
  // Another PM2 would only restart it, and the two would take turns at ending each other.
  if (parentPid !== undefined && parentPid === record.pm2Pid && parentPid !== process.ppid) return undefined;
  if (parentPid !== undefined) await terminate(record.pid);
  removePidFile(settings, port);
  return parentPid === undefined ? undefined : record.pid;
}

/** Undefined if the process has ended, even though its pid may live on in another. */
async function parentOf({ pid, startedAtMs }: PidRecord): Promise<number | undefined> {
  if (pid === process.pid || !send(pid, 0)) return undefined;
  const usage = await pidusage(pid).catch(() => undefined);
  const isSame = usage && Math.abs(usage.timestamp - usage.elapsed - startedAtMs) < START_TIME_TOLERANCE_MS;
  return isSame ? usage.ppid : undefined;
}

async function terminate(pid: number): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    send(pid, signal);
    if (await pollUntil(() => !send(pid, 0), STOP_TIMEOUT_MS.instance)) return;
  }
}

/** False if there is no such process, or it is another user's. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
