import type { Clock } from '../../cluster/coordinator/io-interfaces.js';

/** Beyond this, setTimeout fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A task with no delay goes by a message, since nested timers wait 4 ms. */
export function browserClock(): Clock {
  const dueTasks = new Set<() => void>();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    const { value: task } = dueTasks.values().next();
    if (task && dueTasks.delete(task)) task();
  };
  return {
    monotonicMs: () => performance.now(),
    wallMs: () => Date.now(),
    after(delayMs, task) {
      // The same task may be waited for twice.
      const ownTask = () => task();
      let timer: ReturnType<typeof setTimeout> | undefined;
      const wait = (leftMs: number): void => {
        if (leftMs > 0) {
          timer = setTimeout(() => wait(leftMs - LONGEST_TIMER_MS), Math.ceil(Math.min(leftMs, LONGEST_TIMER_MS)));
          return;
        }
        dueTasks.add(ownTask);
        port2.postMessage(0);
      };
      wait(delayMs);
      return () => {
        clearTimeout(timer);
        dueTasks.delete(ownTask);
      };
    },
  };
}
