// Degrees that are read as radians, or the other way round, can give a fair fit and a wrong length. But a wide swing has
// another shape than a narrow one, and slows as it narrows, so the other reading then fits better.
import { deviation, maxIndex, sum } from 'd3-array';
import { badInput } from '../../../core/basics/errors.js';
import type { Model } from '../readings/readings.js';
import type { Trace } from '../residual-model.js';
import { rmsOf, type Solution } from '../search/least-squares.js';
import { dominantPeriodOf, excerptOf } from '../search/signal-estimates.js';
import { ifRunnable, type SolvedRun, solveRun } from '../search/solve-run.js';
import type { Run } from '../traces/run.js';
import type { Quality } from './quality.js';

const RAD_PER_DEGREE = Math.PI / 180;
/** In the noise's variance: what the other reading must take off the sum of squares. */
const CLEAR_GAIN = 25;
/** And as a share of that sum, since a model is never quite right. */
const CLEAR_SHARE = 0.2;

export interface UnitVerdict {
  isWrong: boolean;
  warnings: string[];
}

const NO_DOUBT = { isWrong: false, warnings: [] };

/** Throws if nothing gave the unit and the other one fits better. `quality` is that of the run by itself. */
export function checkAngleUnit(
  model: Model,
  { fileName, traces }: Run,
  solved: SolvedRun,
  quality: Quality,
): UnitVerdict {
  const [{ kind, name, unit, isUnitStated, values, lines }] = traces;
  if (kind !== 'angle' && kind !== 'velocity') return NO_DOUBT;
  const isInRad = unit.size === 1;
  const isNarrow =
    Math.abs(unit.size / RAD_PER_DEGREE - 1) < 1e-9 && (deviation(values) ?? 0) < Math.PI * RAD_PER_DEGREE;
  if (isInRad ? isUnitStated && quality === 'good' : !isNarrow) return NO_DOUBT;

  const factor = isInRad ? RAD_PER_DEGREE : 1 / RAD_PER_DEGREE;
  const [read, other] = (isInRad ? ['rad', 'deg'] : ['deg', 'rad']).map(
    (each) => each + (kind === 'velocity' ? '/s' : ''),
  );
  const excerpt = excerptOf(traces, dominantPeriodOf(solved.traces[0]));
  const solutionOf = (tried: Trace[]) => ifRunnable(() => solveRun(model, tried, () => undefined).solution);
  const varianceOf = (solution?: Solution) => (solution ? rmsOf(solution.residuals) ** 2 : Infinity);
  const variance = varianceOf(excerpt === traces ? solved.solution : solutionOf(excerpt));
  const converted = excerpt.map((trace) => ({ ...trace, values: trace.values.map((value) => value * factor) }));
  const otherVariance = varianceOf(solutionOf(converted)) / factor ** 2;
  const isClearlyBelow = (lower: number, higher: number, share: number) =>
    lower < higher * (1 - share) && higher - lower > (CLEAR_GAIN * lower) / sum(excerpt, ({ times }) => times.length);
  if (!isClearlyBelow(otherVariance, variance, CLEAR_SHARE)) {
    // Where only noise is left, the model is right enough for any gain to count.
    if (isUnitStated || isClearlyBelow(variance, otherVariance, quality === 'good' ? 0 : CLEAR_SHARE)) return NO_DOUBT;
    const doubt = `${fileName}: nothing gives the unit of ${name}, and it is read as ${read}; if it is in ${other}, the values are wrong, so give --unit`;
    return { isWrong: false, warnings: [doubt] };
  }
  const widest = maxIndex(values, Math.abs);
  const value = Number((values[widest] / unit.size).toPrecision(6));
  const finding = `${fileName}:${lines[widest]}: ${name} is ${value}, and its swing has the shape of one in ${other}, not in ${read}`;
  if (isUnitStated) return { isWrong: true, warnings: [`${finding}; check the unit`] };
  throw badInput(`${finding}; give --unit ${other}, or --unit ${read} if that is meant`);
}
