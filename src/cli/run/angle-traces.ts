import type { Sample, Sampler } from '../../library/types.js';
import { TICKS_PER_SECOND } from '../../model/time.js';

/** Two to a pixel of the plot. */
const COLUMN_COUNT = 1600;
const MOST_RATE_HZ = 1e6;

export interface Point {
  time: number;
  angle: number;
}

/** Keeps the lowest and the highest angle in each column of a plot, so a long run loses no peak and takes no more room. */
export class AngleTraces implements Sampler {
  readonly rate: number;
  private readonly columns = new Map<number, { low: Point; high: Point }[]>();

  constructor(
    readonly pendulums: number[],
    private readonly maxTime: number,
  ) {
    this.rate = Math.min(MOST_RATE_HZ, Math.max(TICKS_PER_SECOND, COLUMN_COUNT / maxTime));
    for (const id of pendulums) this.columns.set(id, []);
  }

  onSample({ time, pendulums }: Sample): void {
    const index = Math.round((time / this.maxTime) * COLUMN_COUNT);
    for (const { id, angle } of pendulums) {
      const columns = this.columns.get(id) ?? [];
      const point = { time, angle };
      const column = (columns[index] ??= { low: point, high: point });
      if (angle < column.low.angle) column.low = point;
      if (angle > column.high.angle) column.high = point;
    }
  }

  /** One line for each stretch in which the pendulum was there. */
  linesOf(id: number): Point[][] {
    const lines: Point[][] = [];
    const longestGapSeconds = 2.5 * Math.max(this.maxTime / COLUMN_COUNT, 1 / this.rate);
    const points = (this.columns.get(id) ?? []).flatMap(({ low, high }) =>
      low === high ? [low] : [low, high].sort((a, b) => a.time - b.time),
    );
    points.forEach((point, index) => {
      if (index === 0 || point.time - points[index - 1].time > longestGapSeconds) lines.push([]);
      lines[lines.length - 1].push(point);
    });
    return lines;
  }
}
