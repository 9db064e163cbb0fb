// Every number has all its digits.
import type { Sample, Sampler } from '../../lab/runs/types.js';
import { textCell } from '../../core/basics/escape-user-text.js';
import type { Output } from './file-or-stdout.js';
import {
  type BodyReading,
  type BodyReadings,
  readingsOfState,
  readingsReportedBy,
} from '../../core/model/body-readings.js';
import { SENSOR_READINGS, type SensorReading, type SensorReadings } from '../../core/model/control-loop-types.js';

const CHARACTERS_IN_A_WRITE = 65_536;

/** What a file has besides the pendulums' motion. */
export interface ExtraColumns {
  withCarts: boolean;
  readings: readonly BodyReading[];
  measured: readonly SensorReading[];
}

function trajectoryHeading({ withCarts, readings, measured }: ExtraColumns): string {
  const ofCarts = withCarts ? ['cart,position,velocity'] : [];
  return ['time,id,angle,angularVelocity,x,y', ...ofCarts, ...readings, ...measured].join();
}

function trajectoryRows({ time, pendulums, carts }: Sample, columns: ExtraColumns): string[] {
  const { withCarts, readings, measured } = columns;
  const readingsOf = (body: BodyReadings & SensorReadings): string => {
    const own = readings.length > 0 ? readingsOfState(body) : {};
    const values = [...readings.map((name) => own[name]), ...measured.map((name) => body[name])];
    return values.map((value) => `,${value ?? ''}`).join('');
  };
  const rows = pendulums.map((pendulum) => {
    const { id, angle, angularVelocity, x, y } = pendulum;
    return `${[time, id, angle, angularVelocity, x, y].join()}${withCarts ? ',,,' : ''}${readingsOf(pendulum)}`;
  });
  if (!withCarts) return rows;
  return rows.concat(
    carts.map((cart) => {
      const { id, angle, angularVelocity, position, velocity } = cart;
      return [time, '', angle, angularVelocity, '', '', textCell(id), position, velocity].join() + readingsOf(cart);
    }),
  );
}

/** Formats the samples of one stream. The first decides the columns, unless carts are known to come later. */
export class StreamedTrajectory {
  expectsCarts = false;
  private columns: ExtraColumns | undefined;
  private readonly warnedOf = new Set<string>();

  linesOf(sample: Sample): string[] {
    const isFirst = this.columns === undefined;
    const bodies: SensorReadings[] = [...sample.pendulums, ...sample.carts];
    const readings = readingsReportedBy(bodies);
    const measured = SENSOR_READINGS.filter((name) => bodies.some((body) => body[name] !== undefined));
    const columns = (this.columns ??= { withCarts: this.expectsCarts || sample.carts.length > 0, readings, measured });
    // The event that added one may be too old to be listed still.
    if (!columns.withCarts && sample.carts.length > 0) this.warnOnce('carts', sample);
    for (const name of readings) if (!columns.readings.includes(name)) this.warnOnce(`readings of ${name}`, sample);
    for (const name of measured) if (!columns.measured.includes(name)) this.warnOnce(`readings of ${name}`, sample);
    return [...(isFirst ? [trajectoryHeading(columns)] : []), ...trajectoryRows(sample, columns)];
  }

  private warnOnce(what: string, { time }: Sample): void {
    if (this.warnedOf.has(what)) return;
    this.warnedOf.add(what);
    console.error(
      `Warning: ${what} are left out, since the first sample has none; for them, give --from-time ${time} or --json`,
    );
  }
}

export class TrajectoryWriter implements Sampler {
  private unwritten: string;

  constructor(
    private readonly output: Output,
    readonly rate: number,
    readonly pendulums: number[] | undefined,
    private readonly columns: ExtraColumns,
  ) {
    this.unwritten = `${trajectoryHeading(columns)}\n`;
  }

  async onSample(sample: Sample): Promise<void> {
    for (const row of trajectoryRows(sample, this.columns)) this.unwritten += `${row}\n`;
    if (this.unwritten.length >= CHARACTERS_IN_A_WRITE) await this.flush();
  }

  async flush(): Promise<void> {
    const text = this.unwritten;
    this.unwritten = '';
    await this.output.write(text);
  }
}
