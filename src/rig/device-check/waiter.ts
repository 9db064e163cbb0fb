import type { Clock } from '../../cluster/coordinator/io-interfaces.js';

/** Lets the one script wait for what the listeners find. */
export class Waiter {
  private wake: (() => void) | undefined;
  private failure: Error | undefined;

  constructor(private readonly clock: Clock) {}

  notify(): void {
    this.wake?.();
  }

  /** The present wait throws this, and so does every later one. */
  abort(error: Error): void {
    this.failure ??= error;
    this.notify();
  }

  /** Returns whether it came to hold within that time. */
  async until(condition: () => boolean, limitMs: number): Promise<boolean> {
    const time = { isUp: limitMs <= 0 };
    const cancel = this.clock.after(Math.max(0, limitMs), () => {
      time.isUp = true;
      this.notify();
    });
    while (!this.failure && !time.isUp && !condition()) await new Promise<void>((wake) => (this.wake = wake));
    cancel();
    if (this.failure) throw this.failure;
    return condition();
  }

  async pass(ms: number): Promise<void> {
    await this.until(() => false, ms);
  }
}
