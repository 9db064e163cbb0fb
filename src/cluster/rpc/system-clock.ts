import type { Cancel, Clock } from '../coordinator/io-interfaces.js';

/** Beyond this, setTimeout fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Node would run all the timers that are due before it reads a request. These get one turn of its loop each. A task with
 * no delay queues behind them, or one that books itself again would get as many turns as all of them together.
 */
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

/** Timers count in whole ms, so an exact wait spends its last one or two in naps, between which messages are read. */
const TIMER_LEAD_MS = 1;
const LONGEST_NAP_MS = 0.25;
const NEVER_NOTIFIED = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** They share their naps, so that none oversleeps another's. */
const nearTasks = new Set<{ dueAtMs: number; task: () => void }>();
let isNapBooked = false;

function bookNap(): void {
  if (isNapBooked || nearTasks.size === 0) return;
  isNapBooked = true;
  setImmediate(() => {
    const nowMs = performance.now();
    const leftMs = Math.min(...[...nearTasks].map(({ dueAtMs }) => dueAtMs - nowMs));
    if (leftMs > 0 && nearTasks.size > 0) Atomics.wait(NEVER_NOTIFIED, 0, 0, Math.min(leftMs, LONGEST_NAP_MS));
    isNapBooked = false;
    // Only those that were due before the nap, since a command that came during it is to be read first.
    for (const near of [...nearTasks]) if (near.dueAtMs <= nowMs && nearTasks.delete(near)) near.task();
    bookNap();
  });
}

function afterExactly(delayMs: number, task: () => void): Cancel {
  const near = { dueAtMs: performance.now() + delayMs, task };
  const approach = (): void => {
    nearTasks.add(near);
    bookNap();
  };
  const timerMs = Math.floor(delayMs - TIMER_LEAD_MS);
  const cancelTimer = timerMs > 0 ? systemClock.after(timerMs, approach) : undefined;
  if (!cancelTimer) approach();
  return () => {
    cancelTimer?.();
    nearTasks.delete(near);
  };
}

export const systemClock: Clock = {
  // Every thread of a process tells the same time by this, to well within the delays that they measure between them.
  monotonicMs() {
    const [seconds, nanoseconds] = process.hrtime();
    return 1000 * seconds + nanoseconds / 1e6;
  },
  wallMs: () => Date.now(),
  after(delayMs, task, isExact) {
    if (isExact) return afterExactly(delayMs, task);
    // The same task may be waited for twice.
    const ownTask = () => task();
    const fallDue = () => {
      dueTasks.add(ownTask);
      bookTurn();
    };
    let timeout: NodeJS.Timeout | undefined;
    const wait = (remainingMs: number) => {
      timeout =
        remainingMs > LONGEST_TIMER_MS
          ? setTimeout(wait, LONGEST_TIMER_MS, remainingMs - LONGEST_TIMER_MS)
          : setTimeout(fallDue, Math.ceil(remainingMs));
    };
    if (delayMs > 0) wait(delayMs);
    else fallDue();
    return () => {
      clearTimeout(timeout);
      dueTasks.delete(ownTask);
    };
  },
};
