// The values of the scattered fields. Each is a pure function of the seed, the field and the run's number, so that more
// runs, other fields, their order, shards and threads all leave it as it is.
import { badInput } from '../../../core/basics/errors.js';
import { gaussianAt, noiseKeyOf, uniformAt } from '../../../core/basics/keyed-random.js';
import { DEFAULT_LOOP } from '../../../core/model/control-loop-types.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { countOf } from '../../text-tables.js';
import type { GridPoint } from '../grid.js';
import { MOST_RUNS } from '../options.js';
import { type Axis, keyOf } from '../parse-axis.js';
import { isScattered, type ScatteredAxis } from './parse-scatter.js';

/** In steps: 0.07 s at 100 Hz is 7.000000000000001 samples. */
const ROUNDING_STEPS = 1e-9;

export class Draws {
  private readonly keys: number[];
  private readonly ratePlace: number;
  /** By axis: the runs whose first draw was outside the field's range. */
  private readonly redrawn: Set<number>[];

  constructor(
    private readonly scenario: ScenarioInput,
    private readonly axes: Axis[],
    seed: number,
  ) {
    this.keys = axes.map((axis) => noiseKeyOf(seed, `scatter ${keyOf(axis)}`));
    this.ratePlace = axes.findIndex(({ field }) => field === 'control.rate');
    this.redrawn = axes.map(() => new Set());
  }

  /** `varied` has the values of the axes that are not scattered, which come first. */
  pointOf(varied: GridPoint, run: number): GridPoint {
    const drawn = this.axes.map((axis, place) => (isScattered(axis) ? this.draw(axis, place, run) : varied[place]));
    return [...this.inSteps(drawn, (place) => uniformAt(this.keys[place], run)), run];
  }

  /** The middle of every field, and then the ends of each even range in turn. */
  trialsAt(varied: GridPoint): GridPoint[] {
    const middle = this.axes.map((axis, place) => (isScattered(axis) ? axis.values[0] : varied[place]));
    const ends = this.axes.flatMap((axis, place) =>
      (isScattered(axis) ? axis.values.slice(1) : []).map((value, end) =>
        this.inSteps(middle.with(place, value), (other) => (other === place ? end : 0.5)),
      ),
    );
    return [this.inSteps(middle, () => 0.5), ...ends];
  }

  /** Once all points have been drawn. */
  get warnings(): string[] {
    return this.axes.flatMap(({ name, range: [least, most], unit = '' }, place) => {
      const { size } = this.redrawn[place];
      const range = `${least} to ${most} ${unit}`.trimEnd();
      return size > 0 ? `${name} was drawn again in ${countOf(size, 'run')}, since it fell outside ${range}` : [];
    });
  }

  get notes(): string[] {
    const names = this.axes.filter((axis) => isScattered(axis) && isSensorDelay(axis)).map(({ name }) => name);
    return names.length > 0
      ? [`A sensor is late by whole samples, so those are drawn for ${names.join(' and ')}.`]
      : [];
  }

  private draw({ spread, range: [least, most] }: ScatteredAxis, place: number, run: number): number {
    if ('from' in spread) {
      const share = uniformAt(this.keys[place], run);
      return Math.min(spread.to, Math.max(spread.from, (1 - share) * spread.from + share * spread.to));
    }
    // The mean is in range and the deviation no wider than that, so a third of the tries succeed at least.
    for (let attempt = 0; ; attempt++) {
      const value = spread.mean + spread.deviation * gaussianAt(this.keys[place], run + attempt * MOST_RUNS);
      if (value >= least && value <= most) return value;
      this.redrawn[place].add(run);
    }
  }

  /** For the fields that take only some values. Each of those in an even range is as likely, the ends too. */
  private inSteps(point: GridPoint, shareAt: (place: number) => number): GridPoint {
    const rate = this.ratePlace < 0 ? (this.scenario.control?.rate ?? DEFAULT_LOOP.rate) : point[this.ratePlace];
    return this.axes.map((axis, place) => {
      if (!isScattered(axis) || !(axis.isWhole ?? isSensorDelay(axis))) return point[place];
      const { spread, name, isWhole } = axis;
      const perUnit = isWhole ? 1 : rate;
      const refuseAlways = (step: number): never => {
        const hint = isWhole
          ? ''
          : ` s, since a sensor is late by whole samples at ${rate} Hz; widen it, raise control.rate, or draw actuator.delay`;
        throw badInput(
          `--scatter ${name}: nearly every run would have ${Number((step / perUnit).toPrecision(10))}${hint}`,
        );
      };
      if ('mean' in spread) {
        const [low, high] = [-2, 2].map((score) => Math.max(axis.range[0], spread.mean + score * spread.deviation));
        if (low < high && Math.round(low * perUnit) === Math.round(high * perUnit))
          refuseAlways(Math.round(low * perUnit));
        return Math.round(point[place] * perUnit) / perUnit;
      }
      const first = Math.ceil(spread.from * perUnit - ROUNDING_STEPS);
      const last = Math.floor(spread.to * perUnit + ROUNDING_STEPS);
      if (last < first)
        throw badInput(`--scatter ${name}: the range has no whole number${isWhole ? '' : ` of samples at ${rate} Hz`}`);
      if (last === first && spread.from < spread.to) refuseAlways(first);
      return (Math.min(last, first + Math.floor(shareAt(place) * (last - first + 1))) + 0) / perUnit;
    });
  }
}

const isSensorDelay = ({ field }: Axis): boolean => field === 'sensor.delay';
