import { setTimeout as delay } from 'node:timers/promises';

/** Polls until the condition gives something truthy, and returns it. A throw counts as "not yet". */
export async function waitFor(condition, what, timeoutMs = 60_000) {
  const deadlineMs = performance.now() + timeoutMs;
  for (;;) {
    let cause;
    try {
      const result = await condition();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadlineMs) throw new Error(`Waited ${timeoutMs} ms in vain for ${what}`, { cause });
    await delay(25);
  }
}
