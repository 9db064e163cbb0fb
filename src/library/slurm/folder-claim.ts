// Whoever finishes a sweep removes its folder, so only one process may follow it at a time. Each writes a claim of its own
// and then reads the others, so of two that come together at least one sees the other. That needs no lock, which a
// shared file system may lack.
import { randomInt } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { type PendulumError, refusal } from '../../core/basics/errors.js';
import type { SharedFolder } from './shared-folder.js';

/** A process on another machine shows that it lives only by renewing its claim. */
const LASTS_MS = 60_000;
const MOST_BACK_OFF_MS = 200;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function renewClaim(folder: SharedFolder): Promise<void> {
  return folder.write(folder.ownClaim, `${hostname()} ${process.pid} ${Date.now()}`);
}

async function refusalByRival(folder: SharedFolder): Promise<PendulumError | undefined> {
  for (const name of await folder.otherClaims()) {
    const [host, pid, atMs] = (await folder.textOf(name)).split(' ');
    const isHere = host === hostname();
    if (isHere ? isAlive(Number(pid)) : Date.now() - Number(atMs) < LASTS_MS)
      return refusal(
        `process ${pid} on ${host} is running this very sweep; ${isHere ? `if that is another program by now, delete ${folder.pathOf(name)}` : 'if it has died, try again in a minute'}`,
      );
  }
  return undefined;
}

export async function claim(folder: SharedFolder): Promise<void> {
  await mkdir(folder.path, { recursive: true }).catch((error: unknown) => {
    throw folder.failure(error);
  });
  for (;;) {
    const refused = await refusalByRival(folder);
    if (refused) throw refused;
    await renewClaim(folder);
    if (!(await refusalByRival(folder))) return;
    // Each may have seen the other. Whichever is back first then has the folder.
    await release(folder);
    await delay(randomInt(MOST_BACK_OFF_MS));
  }
}

export function release(folder: SharedFolder): Promise<void> {
  return folder.remove(folder.ownClaim);
}
