import { setTimeout as delay } from 'node:timers/promises';

const INTERVAL_MS = 100;

/** Whether the condition came to hold in time. */
export async function pollUntil(condition: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  const deadlineMs = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() > deadlineMs) return false;
    await delay(INTERVAL_MS);
  }
  return true;
}
