import { setTimeout as delay } from 'node:timers/promises';
import { PendulumError } from '../../core/basics/errors.js';

/** Far beyond the longest freeze and the slowest recovery. */
export const HANG_MS = 60_000;
const RETRY_MS = 10;

export class Hang extends PendulumError {
  constructor(awaited: string, hangMs: number) {
    super('DEADLINE_EXCEEDED', `waited ${hangMs / 1000} s in vain for ${awaited}`);
  }
}

/** Tries until there is a result. Every wait of a drill goes through here, so that none is without end. */
export async function keepTrying<Result>(
  awaited: string,
  attempt: () => Promise<Result | undefined>,
  signal: AbortSignal,
  hangMs = HANG_MS,
): Promise<Result> {
  const deadlineMs = performance.now() + hangMs;
  for (;;) {
    signal.throwIfAborted();
    const result = await attempt();
    if (result !== undefined) return result;
    if (performance.now() > deadlineMs) throw new Hang(awaited, hangMs);
    await delay(RETRY_MS);
  }
}
