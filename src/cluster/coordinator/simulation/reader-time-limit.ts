import { cancelledCall, PendulumError } from '../../../core/basics/errors.js';
import type { Clock } from '../io-interfaces.js';

/** How long one simulation's readers may work before everything else gets its turn. */
const SLICE_MS = 3;
/** Encoding follows a read, out of sight of the clock here. */
const ENCODING_MS_PER_PENDULUM = 0.004;

/** Lets one simulation's reads through a slice at a time, so that a crowd of readers delays only itself. */
export class ReadTurns {
  private readonly waiting = new Set<() => void>();
  private spentMs = 0;
  private isSliceOpen = false;

  constructor(private readonly clock: Clock) {}

  /** Reads at once if the slice has room. A read that is cancelled while it waits is never made. */
  take<Result>(signal: AbortSignal | undefined, read: () => Result | PromiseLike<Result>): Promise<Result> {
    if (this.spentMs < SLICE_MS) return this.timed(read);
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        this.waiting.delete(begin);
        const reason: unknown = signal?.reason;
        reject(reason instanceof PendulumError ? reason : cancelledCall());
      };
      const begin = (): void => {
        signal?.removeEventListener('abort', cancel);
        resolve(this.timed(read));
      };
      this.waiting.add(begin);
      signal?.addEventListener('abort', cancel, { once: true });
    });
  }

  /** Call during a read. */
  noteListed(pendulumCount: number): void {
    if (this.isSliceOpen) this.spentMs += pendulumCount * ENCODING_MS_PER_PENDULUM;
  }

  private async timed<Result>(read: () => Result | PromiseLike<Result>): Promise<Result> {
    const { clock } = this;
    if (!this.isSliceOpen) clock.after(0, () => this.nextSlice());
    this.isSliceOpen = true;
    const startMs = clock.monotonicMs();
    let result;
    try {
      result = read();
    } finally {
      this.spentMs += clock.monotonicMs() - startMs;
    }
    return await result;
  }

  private nextSlice(): void {
    this.spentMs = 0;
    this.isSliceOpen = false;
    for (const begin of this.waiting) {
      if (this.spentMs >= SLICE_MS) return;
      this.waiting.delete(begin);
      begin();
    }
  }
}
