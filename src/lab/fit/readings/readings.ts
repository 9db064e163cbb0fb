// A model's readings for some values of its unknowns, and their slopes by each: exact where the engine has them, and else
// by differences.
import { withValues } from '../../../core/scenario/parse-field-path.js';
import { dot, rmsOf } from '../search/least-squares.js';
import { exactSlopesOf } from './exact-slopes.js';
import { type Model, sizeOf, unlessRefused } from './model.js';
import { predict } from './predict.js';
import type { Sampling } from './sampling.js';

export type { Model };

/** Of a value's size. Small, since a change of period adds up over every swing. */
const DIFFERENCE_SHARE = 1e-8;
/** A share of the motion's size, for a change by a value's whole size. Less may be rounding. */
const NO_EFFECT = 1e-5;

export interface Readings {
  /** Of all samplings, end to end. */
  values: Float64Array;
  /** By unknown; all 0 for one that has no effect. */
  slopes(): Float64Array[];
}

/** Nothing, where the model cannot be run. */
export function readingsOf(
  model: Model,
  values: readonly number[],
  samplings: readonly Sampling[],
): Readings | undefined {
  const { scenario, unknowns } = model;
  const predictedAt = (tried: readonly number[]): Float64Array | undefined =>
    ifFinite(unlessRefused(() => predict(withValues(scenario, unknowns, tried), samplings)));
  const here = predictedAt(values);
  if (!here) return undefined;
  const differencesBy = (index: number): Float64Array => {
    for (const way of [1, -1]) {
      const moved = values[index] + way * DIFFERENCE_SHARE * sizeOf(unknowns[index], values[index]);
      const there = predictedAt(values.with(index, moved));
      if (there) return there.map((reading, at) => (reading - here[at]) / (moved - values[index]));
    }
    return new Float64Array(here.length);
  };
  return {
    values: here,
    slopes() {
      const exact = exactSlopesOf(model, values, samplings, here);
      const least = NO_EFFECT * rmsOf(here);
      return unknowns.map((unknown, index) => {
        const slopes = ifFinite(exact.at(index)) ?? differencesBy(index);
        return rmsOf(slopes) * sizeOf(unknown, values[index]) <= least ? slopes.fill(0) : slopes;
      });
    },
  };
}

const ifFinite = (values: Float64Array | undefined): Float64Array | undefined =>
  values && Number.isFinite(dot(values, values)) ? values : undefined;
