// A model and a run's traces, as a problem of least squares.
import { bisectLeft, sum } from 'd3-array';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { Channel } from '../recordings/recording.js';
import { predict } from './readings/predict.js';
import { type Model, type Readings, readingsOf } from './readings/readings.js';
import type { Problem } from './search/least-squares.js';
import { type Accelerometer, accelerometersOf } from './traces/accelerometer.js';
import { combined } from './uncertainty/vectors.js';

/** A share of the motion's size. */
const NOISE_FLOOR = 1e-7;
const TURN = 2 * Math.PI;
const ANY = [-Infinity, Infinity] as const;
const POSITIVE = [Number.MIN_VALUE, Infinity] as const;

/** Its times are from the start of the fit. */
export interface Trace extends Channel {
  /** A pendulum's or an arm's. */
  id: BodyId;
  accelerometer?: Accelerometer;
  /** An angle's first time after each gap, which may hide whole turns. */
  gapTimes?: number[];
}

export const hasScale = (traces: readonly Trace[]): boolean => traces.some(({ isScaleUnknown }) => isScaleUnknown);

/** What the trace's sensor would read, but for its zero and scale. */
export function sensedOf(scenario: ScenarioInput, trace: Trace, times: ArrayLike<number>): Float64Array {
  if (trace.kind !== 'acceleration') return predict(scenario, [{ ...trace, times }]);
  const { samplings, sensed } = accelerometersOf({ scenario, unknowns: [] }, [{ ...trace, times }]);
  return sensed({ values: predict(scenario, samplings), slopes: () => [] }, []).values;
}

function sensorsOf(model: Model, traces: readonly Trace[]): (values: number[]) => Readings | undefined {
  if (traces[0].kind !== 'acceleration') return (values) => readingsOf(model, values, traces);
  const { samplings, sensed } = accelerometersOf(model, traces);
  return (values) => {
    const readings = readingsOf(model, values, samplings);
    return readings && sensed(readings, values);
  };
}

/** A whole series, as a view for each trace. */
export function byTrace(series: Float64Array, traces: readonly Trace[]): Float64Array[] {
  let end = 0;
  return traces.map(({ times }) => series.subarray(end, (end += times.length)));
}

/**
 * Its values are the unknowns', then each trace's zero, and then the scale, if there are pixels. A residual is the model
 * less the measurement.
 */
export function problemOf(model: Model, traces: readonly Trace[], onRun: () => void): Problem {
  const { unknowns } = model;
  const count = sum(traces, ({ times }) => times.length);
  const isScaled = hasScale(traces);
  const read = sensorsOf(model, traces);
  let zeroSlopes: Float64Array[] | undefined;
  const slopesByZero = (_: Trace, index: number) => {
    const slopes = new Float64Array(count);
    byTrace(slopes, traces)[index].fill(1);
    return slopes;
  };
  return {
    at(values) {
      onRun();
      const readings = read(values.slice(0, unknowns.length));
      if (!readings) return undefined;
      const scale = isScaled ? values[values.length - 1] : 1;
      const residuals = combined([readings.values], [scale]);
      byTrace(residuals, traces).forEach((own, index) => {
        const [zero, measured] = [values[unknowns.length + index], traces[index].values];
        for (let at = 0; at < own.length; at++) own[at] += zero - measured[at];
        takeOutHiddenTurns(own, traces[index]);
      });
      const slopes = () => {
        zeroSlopes ??= traces.map(slopesByZero);
        if (!isScaled) return [...readings.slopes(), ...zeroSlopes];
        const scaled = readings.slopes().map((column) => combined([column], [scale]));
        return [...scaled, ...zeroSlopes, readings.values];
      };
      return { residuals, slopes };
    },
    ranges: [...unknowns.map(({ range }) => range), ...traces.map(() => ANY), ...(isScaled ? [POSITIVE] : [])],
    noiseFloor: NOISE_FLOOR * Math.sqrt(sum(traces, ({ values }) => sum(values, (value) => value * value)) / count),
  };
}

/** After a gap, an angle has made as many whole turns as bring it nearest to the model. */
function takeOutHiddenTurns(residuals: Float64Array, { times, gapTimes = [] }: Trace): void {
  const starts = gapTimes.map((time) => bisectLeft(times, time));
  starts.forEach((start, index) => {
    const stretch = residuals.subarray(start, starts.at(index + 1));
    const turns = Math.round(sum(stretch) / stretch.length / TURN);
    for (let at = 0; at < stretch.length; at++) stretch[at] -= turns * TURN;
  });
}
