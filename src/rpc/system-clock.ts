import type { Clock } from '../coordinator/ports.js';

/** Beyond this, setTimeout fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  monotonicMs: () => performance.now(),
  wallMs: () => Date.now(),
  after(delayMs, task) {
    if (delayMs <= 0) {
      const immediate = setImmediate(task);
      return () => clearImmediate(immediate);
    }
    let timeout: NodeJS.Timeout;
    const wait = (remainingMs: number) => {
      timeout =
        remainingMs > MAX_TIMEOUT_MS
          ? setTimeout(wait, MAX_TIMEOUT_MS, remainingMs - MAX_TIMEOUT_MS)
          : setTimeout(task, Math.ceil(remainingMs));
    };
    wait(delayMs);
    return () => clearTimeout(timeout);
  },
};
