// Every cell is a number, with all its digits, so none needs quotes.
import type { Sample, Sampler } from '../../library/types.js';
import type { Output } from './destination.js';

const CHARACTERS_IN_A_WRITE = 65_536;

export const TRAJECTORY_HEADING = 'time,id,angle,angularVelocity,x,y';

export function trajectoryRows({ time, pendulums }: Sample): string[] {
  return pendulums.map(({ id, angle, angularVelocity, x, y }) => [time, id, angle, angularVelocity, x, y].join());
}

export class TrajectoryWriter implements Sampler {
  private unwritten = `${TRAJECTORY_HEADING}\n`;

  constructor(
    private readonly output: Output,
    readonly rate: number,
    readonly pendulums: number[] | undefined,
  ) {}

  async onSample(sample: Sample): Promise<void> {
    for (const row of trajectoryRows(sample)) this.unwritten += `${row}\n`;
    if (this.unwritten.length >= CHARACTERS_IN_A_WRITE) await this.flush();
  }

  async flush(): Promise<void> {
    const text = this.unwritten;
    this.unwritten = '';
    await this.output.write(text);
  }
}
