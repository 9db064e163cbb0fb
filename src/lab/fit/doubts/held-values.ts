// What a fit was not free to find, the free values make up for: damping for dry friction, or the length for a wrong scale.
// But dry friction takes the same from every swing, damping the same share, and drag most from the widest. So the way in
// which a swing strays from the model can tell what the model lacks.
import { greatest, sum } from 'd3-array';
import { unknownsOf } from '../free-fields.js';
import type { Model } from '../readings/readings.js';
import { hasScale, problemOf, type Trace } from '../residual-model.js';
import { dot, type Solution } from '../search/least-squares.js';
import { uncertaintiesOf } from '../uncertainty/uncertainty.js';
import { combined, orthonormalCombinations } from '../uncertainty/vectors.js';
import type { OtherAnswer } from './other-answer.js';

const LOSSES = { friction: 'dry friction', drag: 'air drag', damping: 'damping' };
const LOSS_FIELDS = Object.keys(LOSSES) as (keyof typeof LOSSES)[];
/** Noise alone goes so far about once in 400 times, for friction and drag together. */
const TELLING_DEVIATIONS = 3;
/** In the residuals' variance. What takes less off their sum of squares is not worth the test. */
const LEAST_GAIN = 4;

export interface HeldValue {
  /** Of the residuals. */
  slopes: Float64Array;
  /** Nothing, if such a change is no answer. */
  warningOf(change: number): string | undefined;
}

/** The model's scenario has the values found. */
export const heldValuesOf = (model: Model, traces: Trace[], solution: Solution): HeldValue[] => [
  ...heldLossesOf(model, traces, solution.values.slice(model.unknowns.length)),
  ...heldScaleOf(traces, solution),
];

function heldLossesOf({ scenario, unknowns }: Model, traces: Trace[], sensorValues: number[]): HeldValue[] {
  const ids = traces.map(({ id }) => id);
  return LOSS_FIELDS.flatMap((field) => {
    const held = unknownsOf(scenario, [field], ids).filter(
      (loss) => loss.field === field && !unknowns.some(({ name }) => name === loss.name),
    );
    if (held.length === 0) return [];
    const problem = problemOf({ scenario, unknowns: held }, traces, () => undefined);
    const slopes = problem.at([...held.map(({ given }) => given), ...sensorValues])?.slopes();
    if (!slopes) return [];
    return held.map(({ name }, index) => ({
      slopes: slopes[index],
      warningOf: (change: number) =>
        change > 0
          ? `the residuals point to ${LOSSES[field]}, of which the model has too little; add ${name} to --free`
          : undefined,
    }));
  });
}

function heldScaleOf(traces: Trace[], { residuals }: Solution): HeldValue[] {
  if (hasScale(traces) || traces.some(({ kind }) => kind !== 'x' && kind !== 'y')) return [];
  const measured = Float64Array.from(traces.flatMap(({ values }) => values));
  const warningOf = (change: number) =>
    `the residuals point to positions that are about ${Number(Math.abs(100 * change).toPrecision(2))}% too ${change > 0 ? 'large' : 'small'}; check the calibration, and that the point tracked is the bob's centre`;
  return [{ slopes: combined([measured, residuals], [1, 1]), warningOf }];
}

/**
 * Each value is freed in turn, as far as a straight line tells, and counts if it then stands clear of its own uncertainty.
 * That allows for noise with a memory, and for any wander that is left. `measurements` has each trace's values.
 */
export function faultAmong(
  held: HeldValue[],
  solution: Solution,
  measurements: ArrayLike<number>[],
): OtherAnswer | undefined {
  const { slopes, residuals } = solution;
  const combinations = orthonormalCombinations(slopes);
  const candidates = held.flatMap((value) => {
    const overlaps = slopes.map((column) => dot(column, value.slopes));
    const alongColumns = combinations.map((weights) => sum(weights, (weight, at) => weight * overlaps[at]));
    // How the free values make up for a unit of it.
    const moves = slopes.map((_, index) => -sum(combinations, (weights, at) => weights[index] * alongColumns[at]));
    const own = combined([value.slopes, ...slopes], [1, ...moves]);
    const size = -dot(own, residuals) / dot(own, own);
    const warning = Number.isFinite(size) ? value.warningOf(size) : undefined;
    return warning ? { slopes: value.slopes, warning, moves, own, size, gain: size ** 2 * dot(own, own) } : [];
  });
  const best = greatest(candidates, ({ gain }) => gain);
  const variance = dot(residuals, residuals) / residuals.length;
  if (!best || !(best.gain > LEAST_GAIN * variance)) return undefined;
  const { deviations } = uncertaintiesOf(
    { ...solution, slopes: [...slopes, best.slopes], residuals: combined([residuals, best.own], [1, best.size]) },
    measurements,
  );
  if (!(Math.abs(best.size) > TELLING_DEVIATIONS * deviations[slopes.length])) return undefined;
  return {
    warning: best.warning,
    shifts: best.moves.map((move) => move * best.size),
  };
}
