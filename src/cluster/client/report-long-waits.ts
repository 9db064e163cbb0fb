import { setTimeout as delay } from 'node:timers/promises';
import type { MasterApi } from '../coordinator/api-types.js';

const POLL_MS = 1000;

export type WaitListener = (waitingFor: string[]) => void;
export type ProgressListener = (time: number, maxTime: number) => void;

/** Does the work, and meanwhile tells the listener, once for each, what keeps time standing for over a second. */
export async function reportingLongWaits<Result>(
  master: MasterApi,
  simulation: string | undefined,
  listener: WaitListener,
  work: () => Promise<Result>,
  onProgress?: ProgressListener,
): Promise<Result> {
  const done = new AbortController();
  // The work meets any failure too, and reports it better.
  poll(master, simulation, listener, done.signal, onProgress).catch(() => undefined);
  try {
    return await work();
  } finally {
    done.abort();
  }
}

async function poll(
  master: MasterApi,
  simulation: string | undefined,
  listener: WaitListener,
  signal: AbortSignal,
  onProgress?: ProgressListener,
) {
  const reported = new Set<string>();
  for (let earlierWait = ''; ;) {
    await delay(POLL_MS, undefined, { signal });
    const { state } = await master.call('GetState', { simulation, filter: { limit: 0 } }, signal);
    onProgress?.(state.time, state.maxTime);
    const wait = JSON.stringify([state.time, state.waitingFor]);
    const unreported = state.waitingFor.filter((awaited) => !reported.has(awaited));
    if (wait === earlierWait && unreported.length > 0) {
      for (const awaited of unreported) reported.add(awaited);
      listener(unreported);
    }
    earlierWait = wait;
  }
}
