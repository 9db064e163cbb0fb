// A model and a recording's traces, as a problem of least squares.
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Channel } from '../recordings/recording.js';
import { type Model, readingsOf } from './readings/readings.js';
import { type Problem, rmsOf } from './search/least-squares.js';

/** A share of the motion's size. */
const NOISE_FLOOR = 1e-7;

/** Its times are from the start of the fit. */
export interface Trace extends Channel {
  /** A pendulum's or an arm's. */
  id: BodyId;
}

/** Its values are the unknowns', and then each trace's zero. A residual is the model less the measurement. */
export function problemOf(model: Model, traces: readonly Trace[], onRun: () => void): Problem {
  const { unknowns } = model;
  const measured = Float64Array.from(traces.flatMap(({ values }) => values));
  const traceOf = traces.flatMap(({ values }, index) => values.map(() => index));
  return {
    at(values) {
      onRun();
      const readings = readingsOf(model, values.slice(0, unknowns.length), traces);
      return (
        readings && {
          residuals: readings.values.map(
            (reading, at) => reading + values[unknowns.length + traceOf[at]] - measured[at],
          ),
          slopes: () => [
            ...readings.slopes(),
            ...traces.map((_, index) => measured.map((_, at) => Number(traceOf[at] === index))),
          ],
        }
      );
    },
    ranges: [...unknowns.map(({ range }) => range), ...traces.map(() => [-Infinity, Infinity] as const)],
    noiseFloor: NOISE_FLOOR * rmsOf(measured),
  };
}
