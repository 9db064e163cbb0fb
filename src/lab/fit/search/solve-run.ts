// Fits one run by itself, and settles on the way how its values are to be read.
import { least, sum } from 'd3-array';
import { PendulumError } from '../../../core/basics/errors.js';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';
import { withValues } from '../../../core/scenario/parse-field-path.js';
import type { Model } from '../readings/readings.js';
import { byTrace, problemOf, sensedOf, type Trace } from '../residual-model.js';
import { ACCELEROMETERS } from '../traces/accelerometer.js';
import { continuous, inModelsTurns } from '../traces/turns.js';
import { FINAL_TOLERANCE, type OnProgress, search } from './growing-window-search.js';
import { leastSquares, rmsOf, type Solution } from './least-squares.js';
import { dominantPeriodOf, excerptOf } from './signal-estimates.js';

/** m/s². A phone's bias is about this large at most, so a reading that needs more must fit that much better. */
const USUAL_BIAS = 0.3;
/** Any bias is believed that takes a third off the misses: gravity may have been subtracted by hand. */
const MOST_BIAS_COST = 400;
/** No model is so right that more values than this are worth more in a choice between two. */
const MOST_TELLING_POINTS = 500;
/** Of the residuals. */
const ROUNDING_SHARE = 1e-4;

export interface SolvedRun {
  /** As they were fitted. */
  traces: Trace[];
  solution: Solution;
  /** By trace. They are left out. */
  flippedLines: number[][];
}

export function solveRun(model: Model, written: Trace[], onProgress: OnProgress): SolvedRun {
  const tried = written[0].kind === 'acceleration' ? withAccelerometer(model, written) : written.map(continuous);
  const solution = startingWithinHalfATurn(model, tried, search(model, tried, onProgress));
  const unchanged = { traces: tried, solution, flippedLines: tried.map(() => []) };
  if (written[0].kind !== 'angle') return unchanged;

  const turned = modelledOf(model, tried, solution).map((modelled, at) =>
    inModelsTurns(written[at], tried[at], modelled),
  );
  const traces = turned.map(({ trace }) => trace);
  if (traces.every((trace, at) => trace === tried[at])) return unchanged;
  const polished = leastSquares(
    problemOf(model, traces, () => undefined),
    solution.values,
    FINAL_TOLERANCE,
  );
  return polished ? { traces, solution: polished, flippedLines: turned.map((each) => each.flippedLines) } : unchanged;
}

/** Unless whole turns of the start change the motion, as they do under a torsion spring. */
function startingWithinHalfATurn(model: Model, traces: Trace[], solution: Solution): Solution {
  const values = [...solution.values];
  model.unknowns.forEach(({ field, owner }, index) => {
    if (field !== 'angle' || Math.abs(values[index]) <= Math.PI) return;
    const wholeTurnsRad = values[index] - wrappedAngle(values[index]);
    values[index] -= wholeTurnsRad;
    const at = traces.findIndex(({ id, kind }) => kind === 'angle' && (owner === 'all' || owner === id));
    if (at >= 0) values[model.unknowns.length + at] += wholeTurnsRad;
  });
  if (values.every((value, index) => value === solution.values[index])) return solution;
  const residuals = problemOf(model, traces, () => undefined).at(values)?.residuals;
  return residuals && rmsOf(residuals) < (1 + ROUNDING_SHARE) * rmsOf(solution.residuals)
    ? { ...solution, values }
    : solution;
}

function modelledOf({ scenario, unknowns }: Model, traces: Trace[], { values, residuals }: Solution): Float64Array[] {
  return byTrace(residuals, traces).map((own, index) => {
    const trace = traces[index];
    if (!trace.gapTimes?.length) return own.map((residual, at) => trace.values[at] + residual);
    // Its residuals have lost the turns that its gaps hide.
    const zero = values[unknowns.length + index];
    return sensedOf(withValues(scenario, unknowns, values), trace, trace.times).map((angle) => angle + zero);
  });
}

/** Each kind is fitted, and the likeliest is taken. */
function withAccelerometer(model: Model, traces: Trace[]): Trace[] {
  const excerpt = excerptOf(traces, dominantPeriodOf(traces[0]));
  const unlikelihoods = ACCELEROMETERS.map((accelerometer) => {
    const solution = ifRunnable(() =>
      search(
        model,
        excerpt.map((trace) => ({ ...trace, accelerometer })),
        () => undefined,
      ),
    );
    if (!solution) return { accelerometer, unlikelihood: Infinity };
    const { residuals, values } = solution;
    const ofMisses = 2 * Math.min(MOST_TELLING_POINTS, residuals.length) * Math.log(rmsOf(residuals));
    const ofBiases = sum(values.slice(model.unknowns.length), (bias) =>
      Math.min(MOST_BIAS_COST, (bias / USUAL_BIAS) ** 2),
    );
    return { accelerometer, unlikelihood: ofMisses + ofBiases };
  });
  const accelerometer = least(unlikelihoods, ({ unlikelihood }) => unlikelihood)?.accelerometer;
  return traces.map((trace) => ({ ...trace, accelerometer }));
}

/** For a reading of the data that is only tried, and may be one that no scenario can follow. */
export function ifRunnable<Result>(solve: () => Result): Result | undefined {
  try {
    return solve();
  } catch (error) {
    if (error instanceof PendulumError) return undefined;
    throw error;
  }
}
