// A run's samples as columns, for NumPy.
import { badInput } from '../../core/basics/errors.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Sample, Sampler } from '../../lab/runs/types.js';

const MOST_VALUES = 50_000_000;

type Columns<Values> = Record<string, Values>;

/** A value is NaN where its body is absent, or lacks it. */
export interface Trajectory<Values> {
  time: Values;
  pendulums: { id: BodyId; columns: Columns<Values> }[];
  carts: { id: BodyId; columns: Columns<Values> }[];
}

export class TrajectoryRecorder implements Sampler {
  private readonly times: number[] = [];
  private readonly ofPendulums = new Map<BodyId, Map<string, number[]>>();
  private readonly ofCarts = new Map<BodyId, Map<string, number[]>>();
  private columnCount = 1;

  constructor(
    readonly rate: number,
    /** s, unless the run may end sooner. */
    private readonly knownEnd = 0,
  ) {}

  onSample({ time, pendulums, carts }: Sample): void {
    for (const pendulum of pendulums) this.add(this.ofPendulums, pendulum);
    for (const cart of carts) this.add(this.ofCarts, cart);
    if (Math.max(this.times.push(time), this.knownEnd * this.rate) * this.columnCount > MOST_VALUES)
      throw badInput(`the trajectory would have more than ${MOST_VALUES} values; give a lower \`rate\`, or 0 for none`);
  }

  trajectory(): Trajectory<Float64Array> {
    const whole = (values: number[]) => {
      const column = new Float64Array(this.times.length).fill(NaN);
      column.set(values);
      return column;
    };
    const listed = (bodies: typeof this.ofCarts) =>
      [...bodies].map(([id, columns]) => ({
        id,
        columns: Object.fromEntries([...columns].map(([name, values]) => [name, whole(values)])),
      }));
    return { time: whole(this.times), pendulums: listed(this.ofPendulums), carts: listed(this.ofCarts) };
  }

  private add(bodies: typeof this.ofCarts, body: { id: BodyId }): void {
    let columns = bodies.get(body.id);
    if (!columns) bodies.set(body.id, (columns = new Map<string, number[]>()));
    for (const [name, value] of Object.entries<unknown>(body)) {
      if (name === 'id' || typeof value !== 'number') continue;
      let values = columns.get(name);
      if (!values) {
        columns.set(name, (values = []));
        this.columnCount++;
      }
      while (values.length < this.times.length) values.push(NaN);
      values.push(value);
    }
  }
}

/** Only what the columns hold. */
export function* samplesIn({ time, pendulums, carts }: Trajectory<number[]>): Generator<Sample> {
  const at = (index: number, bodies: typeof carts) =>
    bodies.flatMap(({ id, columns }) => {
      const values = Object.entries(columns).map(([name, column]) => [name, column[index]] as const);
      return values.some(([, value]) => Number.isNaN(value)) ? [] : { id, ...Object.fromEntries(values) };
    });
  for (const [index, seconds] of time.entries())
    yield { time: seconds, pendulums: at(index, pendulums), carts: at(index, carts) } as Sample;
}
