import type { Clock } from '../io-interfaces.js';

export interface LineLimit {
  burstLines: number;
  linesPerSecond: number;
}

/** For lines that can come faster than any log should hold them. It tells how many were left out. */
export class LineAllowance {
  private lineCount: number;
  private renewedAtMs: number;
  private leftOutCount = 0;

  constructor(
    private readonly clock: Clock,
    private readonly limit: LineLimit,
    private readonly onLeftOut?: (lineCount: number) => void,
  ) {
    this.lineCount = limit.burstLines;
    this.renewedAtMs = clock.monotonicMs();
  }

  /** Whether a line may be written. */
  take(): boolean {
    if (this.lineCount === 0) this.leftOutCount++;
    return this.lineCount > 0 && this.lineCount-- > 0;
  }

  /** Has an effect at most once a second. */
  renew(): void {
    const nowMs = this.clock.monotonicMs();
    const elapsedSeconds = Math.floor((nowMs - this.renewedAtMs) / 1000);
    if (elapsedSeconds === 0) return;
    this.lineCount = Math.min(this.limit.burstLines, this.lineCount + elapsedSeconds * this.limit.linesPerSecond);
    this.renewedAtMs = nowMs;
    if (this.leftOutCount > 0) this.onLeftOut?.(this.leftOutCount);
    this.leftOutCount = 0;
  }
}
