// A model's readings for some values of its unknowns, and their slopes by each.
import { PendulumError } from '../../../core/basics/errors.js';
import { withValues } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { STARTING_FIELDS, type Unknown } from '../free-fields.js';
import { dot, rmsOf } from '../search/least-squares.js';
import { predict, type Sampling } from './predict.js';

/** Of a value, or of its least size. Small, since a change of period adds up over every swing. */
const DIFFERENCE_SHARE = 1e-8;
const LEAST_SIZE = 0.01;
const LEAST_STARTING_SIZE = 1;
/** A share of the motion's size. */
const NO_EFFECT = 1e-13;

export interface Model {
  scenario: ScenarioInput;
  unknowns: Unknown[];
}

export interface Readings {
  /** Of all samplings, end to end. */
  values: Float64Array;
  /** By unknown; all 0 for one that has no effect. */
  slopes(): Float64Array[];
}

/** A parameter has no unit, so only its first guess tells what is small for it. */
function leastSizeOf({ owner, field, given }: Unknown): number {
  if (STARTING_FIELDS.includes(field)) return LEAST_STARTING_SIZE;
  return owner === 'parameters' && given !== 0 ? Math.min(LEAST_SIZE, Math.abs(given)) : LEAST_SIZE;
}

/** Nothing, where the model cannot be run. */
export function readingsOf(
  { scenario, unknowns }: Model,
  values: readonly number[],
  samplings: readonly Sampling[],
): Readings | undefined {
  const predictedAt = (tried: readonly number[]): Float64Array | undefined => {
    try {
      const predicted = predict(withValues(scenario, unknowns, tried), samplings);
      return Number.isFinite(dot(predicted, predicted)) ? predicted : undefined;
    } catch (error) {
      if (error instanceof PendulumError) return undefined;
      throw error;
    }
  };
  const here = predictedAt(values);
  if (!here) return undefined;
  const slopesBy = (unknown: Unknown, index: number): Float64Array => {
    for (const way of [1, -1]) {
      const moved = values[index] + way * DIFFERENCE_SHARE * Math.max(leastSizeOf(unknown), Math.abs(values[index]));
      const changes = predictedAt(values.with(index, moved))?.map((reading, at) => reading - here[at]);
      if (!changes) continue;
      if (rmsOf(changes) <= NO_EFFECT * rmsOf(here)) break;
      return changes.map((change) => change / (moved - values[index]));
    }
    return new Float64Array(here.length);
  };
  return { values: here, slopes: () => unknowns.map(slopesBy) };
}
