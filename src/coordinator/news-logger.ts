import type { News } from '../engine/simulation.js';
import { describePair } from '../model/reports.js';
import type { Clock, Logger } from './ports.js';

// A large scene flat out has a hundred thousand collisions a second, which no log should try to hold.
const BURST_LINES = 1_000;
const LINES_PER_SECOND = 50;

/** Logs one simulation's collisions, warnings and failed events, and says how many lines it had to leave out. */
export class NewsLogger {
  private allowance = BURST_LINES;
  private allowedAtMs = 0;
  private leftOutCount = 0;

  constructor(
    private readonly simulation: string,
    private readonly logger: Logger,
    private readonly clock: Clock,
  ) {}

  log({ collisions, warnings, events }: News): void {
    const { simulation, logger } = this;
    this.catchUp();
    for (const warning of warnings) logger.warn(warning, { simulation });
    for (const { id, status, reason } of events) {
      if (status === 'failed' && this.takeLine()) logger.warn(`event ${id} failed: ${reason ?? ''}`, { simulation });
    }
    for (const collision of collisions) {
      if (!this.takeLine()) continue;
      const { time, pendulum, otherPendulum, obstacle, point } = collision;
      const where = `(${point.x.toFixed(3)}, ${point.y.toFixed(3)}) cm`;
      const fields = { simulation, time, pendulum, otherPendulum, obstacle, x: point.x, y: point.y };
      logger.info(`collision of ${describePair(collision)} at ${where}, ${time.toFixed(6)} s`, fields);
    }
  }

  /** Renews the allowance, at most once a second. */
  catchUp(): void {
    const nowMs = this.clock.monotonicMs();
    const elapsedSeconds = Math.floor((nowMs - this.allowedAtMs) / 1000);
    if (elapsedSeconds === 0) return;
    this.allowance = Math.min(BURST_LINES, this.allowance + elapsedSeconds * LINES_PER_SECOND);
    this.allowedAtMs = nowMs;
    if (this.leftOutCount === 0) return;
    this.logger.info(`${this.leftOutCount} more lines were left out; ListCollisions and ListEvents have them`, {
      simulation: this.simulation,
    });
    this.leftOutCount = 0;
  }

  private takeLine(): boolean {
    if (this.allowance === 0) this.leftOutCount++;
    return this.allowance > 0 && this.allowance-- > 0;
  }
}
