// Whoever finishes a sweep removes its folder, so only one process may follow it at a time.
import { mkdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { refusal } from '../../core/basics/errors.js';
import type { SharedFolder } from './shared-folder.js';

const CLAIM = 'claim';
/** A process on another machine shows that it lives only by renewing its claim. */
const LASTS_MS = 60_000;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function renewClaim(folder: SharedFolder): Promise<void> {
  return folder.write(CLAIM, `${hostname()} ${process.pid} ${Date.now()}`);
}

export async function claim(folder: SharedFolder): Promise<void> {
  await mkdir(folder.path, { recursive: true }).catch((error: unknown) => {
    throw folder.failure(error);
  });
  const [host, pid, atMs] = (await folder.textOf(CLAIM)).split(' ');
  const isHere = host === hostname();
  if (isHere ? isAlive(Number(pid)) : Date.now() - Number(atMs) < LASTS_MS)
    throw refusal(
      `process ${pid} on ${host} is running this very sweep; ${isHere ? `if that is another program by now, delete ${folder.pathOf(CLAIM)}` : 'if it has died, try again in a minute'}`,
    );
  await renewClaim(folder);
}

export function release(folder: SharedFolder): Promise<void> {
  return folder.remove(CLAIM);
}
