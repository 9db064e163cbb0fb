// Every number has all its digits.
import type { Sample, Sampler } from '../../lab/runs/types.js';
import { textCell } from './csv.js';
import type { Output } from './destination.js';

const CHARACTERS_IN_A_WRITE = 65_536;

function trajectoryHeading(withCarts: boolean): string {
  return `time,id,angle,angularVelocity,x,y${withCarts ? ',cart,position,velocity' : ''}`;
}

function trajectoryRows({ time, pendulums, carts }: Sample, withCarts: boolean): string[] {
  const rows = pendulums.map(({ id, angle, angularVelocity, x, y }) => [time, id, angle, angularVelocity, x, y].join());
  if (!withCarts) return rows;
  const cartRows = carts.map(({ id, position, velocity }) => `${time},,,,,,${textCell(id)},${position},${velocity}`);
  return [...rows.map((row) => `${row},,,`), ...cartRows];
}

/** Formats the samples of one stream. The first decides the columns, unless carts are known to come later. */
export class StreamedTrajectory {
  expectsCarts = false;
  private withCarts: boolean | undefined;
  private hasWarned = false;

  linesOf(sample: Sample): string[] {
    const isFirst = this.withCarts === undefined;
    const withCarts = (this.withCarts ??= this.expectsCarts || sample.carts.length > 0);
    // The event that added one may be too old to be listed still.
    if (!withCarts && sample.carts.length > 0 && !this.hasWarned) {
      this.hasWarned = true;
      console.error(
        `Warning: carts are left out, since the first sample has none; for them, give --from-time ${sample.time} or --json`,
      );
    }
    return [...(isFirst ? [trajectoryHeading(withCarts)] : []), ...trajectoryRows(sample, withCarts)];
  }
}

export class TrajectoryWriter implements Sampler {
  private unwritten: string;

  constructor(
    private readonly output: Output,
    readonly rate: number,
    readonly pendulums: number[] | undefined,
    private readonly withCarts: boolean,
  ) {
    this.unwritten = `${trajectoryHeading(withCarts)}\n`;
  }

  async onSample(sample: Sample): Promise<void> {
    for (const row of trajectoryRows(sample, this.withCarts)) this.unwritten += `${row}\n`;
    if (this.unwritten.length >= CHARACTERS_IN_A_WRITE) await this.flush();
  }

  async flush(): Promise<void> {
    const text = this.unwritten;
    this.unwritten = '';
    await this.output.write(text);
  }
}
