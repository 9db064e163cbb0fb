import { GAP, type Point } from '../figure.js';
import { isJumpAt, leastJumpOf, NEIGHBOUR_COUNT } from '../jumps.js';

/** Two to a pixel of the plot. */
export const COLUMN_COUNT = 1500;

type Jump = [before: Point, after: Point];
const sizeOf = ([before, after]: Jump): number => Math.abs(after[1] - before[1]);

/**
 * Keeps the lowest and the highest value in each column of a plot, and its greatest jump, so a long run loses no peak and
 * takes no more room.
 */
export class PeakTrace {
  private readonly columns: { low: Point; high: Point; jump?: Jump }[] = [];
  /** The latest few, and the rise to each of them. */
  private readonly recent: Point[] = [];
  private readonly rises: number[] = [];

  constructor(
    private readonly fromTime: number,
    private readonly toTime: number,
  ) {}

  add(time: number, value: number): void {
    const { recent, rises } = this;
    const point: Point = [time, value];
    const column = (this.columns[this.columnAt(time)] ??= { low: point, high: point });
    if (value < column.low[1]) column.low = point;
    if (value > column.high[1]) column.high = point;

    rises.push(value - (recent.at(-1)?.[1] ?? NaN));
    if (recent.push(point) <= 2 * NEIGHBOUR_COUNT) return;
    if (isJumpAt(rises, NEIGHBOUR_COUNT)) this.noteJump([recent[NEIGHBOUR_COUNT - 1], recent[NEIGHBOUR_COUNT]]);
    recent.shift();
    rises.shift();
  }

  /** With a gap at each jump, and wherever there were no samples for a while. */
  points(sampleRate: number): Point[] {
    const longestGapSeconds = 2.5 * Math.max((this.toTime - this.fromTime) / COLUMN_COUNT, 1 / sampleRate);
    const peaks = this.columns.flatMap(({ low, high }) => [low, high]);
    const leastJump = leastJumpOf(peaks, 1);
    const jumps = this.columns.flatMap(({ jump }) => (jump && sizeOf(jump) > leastJump ? [jump] : []));
    const landings = new Set(jumps.map(([, after]) => after));
    const points = [...new Set([...peaks, ...jumps.flat()])].sort((a, b) => a[0] - b[0]);
    return points.flatMap((point, index) =>
      landings.has(point) || (index > 0 && point[0] - points[index - 1][0] > longestGapSeconds)
        ? [GAP, point]
        : [point],
    );
  }

  private columnAt(time: number): number {
    return Math.round(((time - this.fromTime) / (this.toTime - this.fromTime)) * COLUMN_COUNT);
  }

  private noteJump(jump: Jump): void {
    const column = this.columns[this.columnAt(jump[1][0])];
    if (!column.jump || sizeOf(jump) > sizeOf(column.jump)) column.jump = jump;
  }
}
