import type { Cancel } from '../io-interfaces.js';

/** Tells those who wait that something has changed. It queues nothing, so a slow reader costs nothing. */
export class ChangeSignal {
  version = 0;
  private readonly waiters = new Set<() => void>();

  raise(): void {
    this.version++;
    if (this.waiters.size > 0) for (const waiter of [...this.waiters]) waiter();
  }

  /** Resolves once the version is above `seen`, or the signal aborts. */
  async passes(seen: number, signal: AbortSignal): Promise<void> {
    if (this.version > seen) return;
    await untilCalled(signal, (wake) => this.subscribe(wake));
  }

  subscribeUntil(signal: AbortSignal, waiter: () => void): void {
    signal.addEventListener('abort', this.subscribe(waiter), { once: true });
  }

  subscribe(waiter: () => void): Cancel {
    this.waiters.add(waiter);
    return () => this.waiters.delete(waiter);
  }
}

/** Resolves when what `subscribe` was given is called or the signal aborts, and leaves no listener behind. */
export function untilCalled(signal: AbortSignal, subscribe: (wake: () => void) => Cancel): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = (): void => {
      signal.removeEventListener('abort', wake);
      unsubscribe();
      resolve();
    };
    const unsubscribe = subscribe(wake);
    signal.addEventListener('abort', wake);
  });
}
