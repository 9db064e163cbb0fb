// The engine's motion at a recording's times, as a problem of least squares.
import { Motion } from '../../core/basics/physics/body-motion.js';
import type { World } from '../../core/engine/world.js';
import { LocalEngine } from '../runs/in-process-engine.js';
import { runForObservers } from '../runs/sampled-run.js';
import { PendulumError } from '../../core/basics/errors.js';
import { instantOf, NEVER } from '../../core/basics/time.js';
import { bobAt } from '../../core/basics/physics/vector.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Channel } from '../recordings/recording.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { dot, rmsOf, type Problem } from './least-squares.js';
import { STARTING_FIELDS, type Unknown } from './free-fields.js';

/** Of a value, or of its least size. Small, since a change of period adds up over every swing. */
const DIFFERENCE_SHARE = 1e-8;
const LEAST_SIZE = 0.01;
const LEAST_STARTING_SIZE = 1;
/** Shares of the motion's size. */
const NO_EFFECT = 1e-13;
const NOISE_FLOOR = 1e-7;

/** Its times are from the start of the fit. */
export interface Trace extends Channel {
  /** A pendulum's or an arm's. */
  id: BodyId;
}

export interface Model {
  scenario: ScenarioInput;
  unknowns: Unknown[];
}

const motion = new Motion();

function readingOf({ bodies, atSeconds }: World, { id, kind }: Pick<Trace, 'id' | 'kind'>): number {
  const slot = typeof id === 'string' ? bodies.carriageOf(id) : bodies.slotOf(id);
  if (slot === undefined) return NaN;
  const { angle, velocity } = bodies.motionAt(slot, atSeconds, motion);
  return kind === 'angle' ? angle : kind === 'velocity' ? velocity : bobAt(motion, bodies.length[slot])[kind];
}

/** What each trace would have read, end to end. */
export function predict(
  scenario: ScenarioInput,
  traces: readonly Pick<Trace, 'id' | 'kind' | 'times'>[],
): Float64Array {
  const readings = new Float64Array(traces.reduce((count, { times }) => count + times.length, 0));
  let start = 0;
  const observers = traces.map((trace) => {
    const { times } = trace;
    const offset = (start += times.length) - times.length;
    let index = 0;
    return {
      dueAt: times.length > 0 ? instantOf(times[0]) : NEVER,
      look(world: World) {
        readings[offset + index++] = readingOf(world, trace);
        this.dueAt = index < times.length ? instantOf(times[index]) : NEVER;
      },
    };
  });
  runForObservers(new LocalEngine({ ...scenario, maxTime: 0 }), observers);
  return readings;
}

/** A parameter has no unit, so only its first guess tells what is small for it. */
function leastSizeOf({ owner, field, given }: Unknown): number {
  if (STARTING_FIELDS.includes(field)) return LEAST_STARTING_SIZE;
  return owner === 'parameters' && given !== 0 ? Math.min(LEAST_SIZE, Math.abs(given)) : LEAST_SIZE;
}

/** Its values are the unknowns', and then each trace's zero. A residual is the model less the measurement. */
export function problemOf({ scenario, unknowns }: Model, traces: readonly Trace[], onRun: () => void): Problem {
  const measured = Float64Array.from(traces.flatMap(({ values }) => values));
  const traceOf = traces.flatMap(({ values }, index) => values.map(() => index));
  const size = rmsOf(measured);
  const residualsAt = (values: readonly number[]): Float64Array | undefined => {
    onRun();
    try {
      const readings = predict(withValues(scenario, unknowns, values), traces);
      const residuals = readings.map((reading, at) => reading + values[unknowns.length + traceOf[at]] - measured[at]);
      return Number.isFinite(dot(residuals, residuals)) ? residuals : undefined;
    } catch (error) {
      if (error instanceof PendulumError) return undefined;
      throw error;
    }
  };
  const slopesAt = (values: readonly number[], residuals: Float64Array, index: number): Float64Array => {
    if (index >= unknowns.length) return measured.map((_, at) => Number(traceOf[at] === index - unknowns.length));
    const leastSize = leastSizeOf(unknowns[index]);
    for (const way of [1, -1]) {
      const moved = values[index] + way * DIFFERENCE_SHARE * Math.max(leastSize, Math.abs(values[index]));
      const changes = residualsAt(values.with(index, moved))?.map((residual, at) => residual - residuals[at]);
      if (!changes) continue;
      if (rmsOf(changes) <= NO_EFFECT * size) break;
      return changes.map((change) => change / (moved - values[index]));
    }
    return new Float64Array(residuals.length);
  };
  const ranges = [...unknowns.map(({ range }) => range), ...traces.map(() => [-Infinity, Infinity] as const)];
  return { residualsAt, slopesAt, ranges, noiseFloor: NOISE_FLOOR * size };
}
