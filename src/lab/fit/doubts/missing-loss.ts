// Dry friction takes the same from every swing, damping the same share, and drag most from the widest. So the way in which
// a swing strays from the model can tell which of them the model lacks.
import { greatest } from 'd3-array';
import { unknownsOf } from '../free-fields.js';
import type { Model } from '../readings/readings.js';
import { problemOf, type Trace } from '../residual-model.js';
import { dot, type Solution } from '../search/least-squares.js';
import { beside, orthonormal } from '../uncertainty/vectors.js';

const LOSSES = { friction: 'dry friction', drag: 'air drag', damping: 'damping' };
const LOSS_FIELDS = Object.keys(LOSSES) as (keyof typeof LOSSES)[];
/** Of the wander's sum of squares. */
const LEAST_EXPLAINED_SHARE = 0.5;

/** A loss of one pendulum's that was not free. */
export interface HeldLoss {
  name: string;
  field: keyof typeof LOSSES;
  /** Of the residuals. */
  slopes: Float64Array;
}

/** The model's scenario has the values found. */
export function heldLossesOf({ scenario, unknowns }: Model, traces: Trace[], sensorValues: number[]): HeldLoss[] {
  const ids = traces.map(({ id }) => id);
  return LOSS_FIELDS.flatMap((field) => {
    const held = unknownsOf(scenario, [field], ids).filter(
      (loss) => loss.field === field && !unknowns.some(({ name }) => name === loss.name),
    );
    if (held.length === 0) return [];
    const problem = problemOf({ scenario, unknowns: held }, traces, () => undefined);
    const slopes = problem.at([...held.map(({ given }) => given), ...sensorValues])?.slopes();
    return slopes ? held.map(({ name }, index) => ({ name, field, slopes: slopes[index] })) : [];
  });
}

export function missingLossOf({ slopes, residuals }: Solution, wanderSquares: number, losses: HeldLoss[]): string[] {
  const columns = orthonormal(slopes);
  const gains = losses.map((loss) => {
    const own = beside(loss.slopes, columns);
    // Only more of a loss is an answer.
    const pull = Math.max(0, -dot(own, residuals));
    return { ...loss, gain: pull ** 2 / dot(own, own) };
  });
  const best = greatest(gains, ({ gain }) => gain);
  if (!best || !(best.gain > LEAST_EXPLAINED_SHARE * wanderSquares)) return [];
  return [
    `the residuals point to ${LOSSES[best.field]}, of which the model has too little; add ${best.name} to --free`,
  ];
}
