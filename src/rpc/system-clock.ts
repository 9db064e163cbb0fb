import type { Clock } from '../coordinator/ports.js';

/** Beyond this, setTimeout fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Node would run all the timers that are due before it reads a request. These get one turn of its loop each. */
const dueTasks = new Set<() => void>();
let isTurnBooked = false;

function bookTurn(): void {
  if (isTurnBooked || dueTasks.size === 0) return;
  isTurnBooked = true;
  setImmediate(() => {
    const { value: task } = dueTasks.values().next();
    isTurnBooked = false;
    if (task) dueTasks.delete(task);
    bookTurn();
    task?.();
  });
}

/** So that every thread of a process tells the same time. */
const ORIGIN_MS = Number(process.hrtime.bigint()) / 1e6 - performance.now();

export const systemClock: Clock = {
  monotonicMs: () => ORIGIN_MS + performance.now(),
  wallMs: () => Date.now(),
  after(delayMs, task) {
    if (delayMs <= 0) {
      const immediate = setImmediate(task);
      return () => clearImmediate(immediate);
    }
    // The same task may be waited for twice.
    const ownTask = () => task();
    const fallDue = () => {
      dueTasks.add(ownTask);
      bookTurn();
    };
    let timeout: NodeJS.Timeout;
    const wait = (remainingMs: number) => {
      timeout =
        remainingMs > MAX_TIMEOUT_MS
          ? setTimeout(wait, MAX_TIMEOUT_MS, remainingMs - MAX_TIMEOUT_MS)
          : setTimeout(fallDue, Math.ceil(remainingMs));
    };
    wait(delayMs);
    return () => {
      clearTimeout(timeout);
      dueTasks.delete(ownTask);
    };
  },
};
