import type { Point } from '../figure.js';

/** Two to a pixel of the plot. */
export const COLUMN_COUNT = 1500;

/** Keeps the lowest and the highest value in each column of a plot, so a long run loses no peak and takes no more room. */
export class PeakTrace {
  private readonly columns: { low: Point; high: Point }[] = [];

  constructor(
    private readonly fromTime: number,
    private readonly toTime: number,
  ) {}

  add(time: number, value: number): void {
    const index = Math.round(((time - this.fromTime) / (this.toTime - this.fromTime)) * COLUMN_COUNT);
    const point: Point = [time, value];
    const column = (this.columns[index] ??= { low: point, high: point });
    if (value < column.low[1]) column.low = point;
    if (value > column.high[1]) column.high = point;
  }

  /** With a gap wherever there were no samples for a while. */
  points(sampleRate: number): Point[] {
    const longestGapSeconds = 2.5 * Math.max((this.toTime - this.fromTime) / COLUMN_COUNT, 1 / sampleRate);
    const points = this.columns.flatMap(({ low, high }) =>
      low === high ? [low] : [low, high].sort((a, b) => a[0] - b[0]),
    );
    return points.flatMap((point, index): Point[] =>
      index > 0 && point[0] - points[index - 1][0] > longestGapSeconds ? [[NaN, NaN], point] : [point],
    );
  }
}
