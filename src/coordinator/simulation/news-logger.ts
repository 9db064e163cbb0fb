import type { News } from '../../engine/simulation.js';
import { describePair } from '../../model/reports.js';
import { LineAllowance } from '../line-allowance.js';
import type { Clock, Logger } from '../ports.js';

// A large scene flat out has a hundred thousand collisions a second, which no log should try to hold.
const LINE_LIMIT = { burstLines: 1_000, linesPerSecond: 50 };

/** Logs one simulation's collisions, warnings and failed events, and says how many lines it had to leave out. */
export class NewsLogger {
  private readonly allowance: LineAllowance;

  constructor(
    private readonly simulation: string,
    private readonly logger: Logger,
    clock: Clock,
  ) {
    this.allowance = new LineAllowance(clock, LINE_LIMIT, (lineCount) =>
      logger.info(`${lineCount} more lines were left out; ListCollisions and ListEvents have them`, { simulation }),
    );
  }

  log({ collisions, warnings, events }: News): void {
    const { simulation, logger } = this;
    this.catchUp();
    for (const warning of warnings) logger.warn(warning, { simulation });
    for (const { id, status, reason } of events) {
      if (status === 'failed' && this.allowance.take())
        logger.warn(`event ${id} failed: ${reason ?? ''}`, { simulation });
    }
    for (const collision of collisions) {
      if (!this.allowance.take()) continue;
      const { time, pendulum, otherPendulum, obstacle, cart, point } = collision;
      const where = `(${point.x.toFixed(3)}, ${point.y.toFixed(3)}) cm`;
      const fields = { simulation, time, pendulum, otherPendulum, obstacle, cart, x: point.x, y: point.y };
      logger.info(`collision of ${describePair(collision)} at ${where}, ${time} s`, fields);
    }
  }

  catchUp(): void {
    this.allowance.renew();
  }
}
