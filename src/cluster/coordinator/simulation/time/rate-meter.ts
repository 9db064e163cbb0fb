const SPAN_MS = 1_000;

interface Reading {
  atMs: number;
  seconds: number;
}

/** Simulated seconds a wall second, over the last second or two of moving. */
export class RateMeter {
  private older: Reading | undefined;
  private newer: Reading | undefined;

  note(atMs: number, seconds: number): void {
    if (this.newer && atMs - this.newer.atMs < SPAN_MS) return;
    const reading = { atMs, seconds };
    this.older = this.newer ?? reading;
    this.newer = reading;
  }

  halt(): void {
    this.older = this.newer = undefined;
  }

  rate(atMs: number, seconds: number): number {
    if (!this.older) return 0;
    this.note(atMs, seconds);
    return atMs > this.older.atMs ? (1000 * (seconds - this.older.seconds)) / (atMs - this.older.atMs) : 0;
  }
}
