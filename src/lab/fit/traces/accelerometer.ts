// An accelerometer along the string reads L·ω² + g·cos θ. A phone's "linear" one has had the second term taken out.
import { sum } from 'd3-array';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import type { Sampling } from '../readings/predict.js';
import type { Model, Readings } from '../readings/readings.js';

export interface Accelerometer {
  hasGravity: boolean;
  /** 1 if its axis points to the pivot. */
  sign: 1 | -1;
}

export const ACCELEROMETERS = [true, false].flatMap((hasGravity): Accelerometer[] => [
  { hasGravity, sign: 1 },
  { hasGravity, sign: -1 },
]);

export const accelerometerInWords = ({ hasGravity, sign }: Accelerometer): string =>
  `${hasGravity ? 'with' : 'without'} gravity in it, and positive ${sign > 0 ? 'toward' : 'away from'} the pivot`;

/** What to ask of the engine, and how its answers become the sensors' readings. */
export function accelerometersOf(model: Model, sensors: readonly (Sampling & { accelerometer?: Accelerometer })[]) {
  const count = sum(sensors, ({ times }) => times.length);
  const angles = sensors.flatMap((sensor): Sampling[] =>
    sensor.accelerometer?.hasGravity === false ? [{ ...sensor, kind: 'angle' }] : [],
  );
  const gravities = sensors.map(({ id }) => gravityOf(model, id));

  function sensed(readings: Readings, values: readonly number[]): Readings {
    /** `weightAt` gives the term that a linear one lacks, from the index of its angle. */
    const combined = (forces: Float64Array, weightAt: (at: number, gravity: number, sensor: number) => number) => {
      const series = forces.slice(0, count);
      let [at, angleAt] = [0, count];
      sensors.forEach(({ times, accelerometer: { hasGravity = true, sign = 1 } = {} }, sensor) => {
        const { given, unknownIndex } = gravities[sensor];
        const gravity = unknownIndex < 0 ? given : values[unknownIndex];
        for (const end = at + times.length; at < end; at++)
          series[at] = sign * (series[at] - (hasGravity ? 0 : weightAt(angleAt++, gravity, sensor)));
      });
      return series;
    };
    const slopesBy = (slopes: Float64Array, index: number) =>
      combined(slopes, (at, gravity, sensor) => {
        const direct = index === gravities[sensor].unknownIndex ? Math.cos(readings.values[at]) : 0;
        return direct - gravity * Math.sin(readings.values[at]) * slopes[at];
      });
    return {
      values: combined(readings.values, (at, gravity) => gravity * Math.cos(readings.values[at])),
      slopes: () => readings.slopes().map(slopesBy),
    };
  }
  return { samplings: [...sensors, ...angles], sensed };
}

function gravityOf({ scenario, unknowns }: Model, id: BodyId) {
  const { pendulums } = new LocalEngine(scenario).simulation.scenario;
  return {
    given: (pendulums.find((pendulum) => pendulum.id === id) ?? pendulums[0]).gravity,
    unknownIndex: unknowns.findLastIndex(
      ({ field, owner }) => field === 'gravity' && (owner === 'all' || owner === id),
    ),
  };
}
