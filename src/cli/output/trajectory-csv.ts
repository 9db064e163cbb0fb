// Every number has all its digits.
import type { Sample, Sampler } from '../../library/types.js';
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

/** Formats the samples of one stream, of which nothing is known ahead: the first decides the columns. */
export function streamedTrajectory(): (sample: Sample) => string[] {
  let withCarts: boolean | undefined;
  let hasWarned = false;
  return (sample) => {
    const isFirst = withCarts === undefined;
    withCarts ??= sample.carts.length > 0;
    if (!withCarts && sample.carts.length > 0 && !hasWarned) {
      hasWarned = true;
      console.error(
        `Warning: carts are left out, since the first sample has none; for them, give --from-time ${sample.time} or --json`,
      );
    }
    return [...(isFirst ? [trajectoryHeading(withCarts)] : []), ...trajectoryRows(sample, withCarts)];
  };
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
