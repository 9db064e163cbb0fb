// Along the rod the pull ripples twice in a swing, and its mean sinks as the swing dies. Across the rod it goes to and fro
// once, evenly, like the angle. Taken for the first, the second gives a fair fit and four times the length.
import { deviation } from 'd3-array';
import type { Model } from '../readings/readings.js';
import type { Trace } from '../residual-model.js';
import { rmsOf } from '../search/least-squares.js';
import { middleOf } from '../search/signal-estimates.js';
import { ifRunnable, type SolvedRun, solveRun } from '../search/solve-run.js';
import type { Run } from '../traces/run.js';
import type { Quality } from './quality.js';
import { NO_DOUBT, type ReadingVerdict } from './unit-check.js';

/** rad. The deviation of a usual swing's angle; such a sensor does not tell it. */
const USUAL_SPREAD = 0.15;
/** Of the RMS of the residuals. */
const CLEAR_SHARE = 0.2;

export function checkAxis(
  model: Model,
  { fileName, traces }: Run,
  solved: SolvedRun,
  quality: Quality,
): ReadingVerdict {
  if (quality === 'good' || traces.length > 1) return NO_DOUBT;
  const [trace] = traces;
  const [middle, factor] = [middleOf(trace), USUAL_SPREAD / (deviation(trace.values) ?? 1)];
  const asAngle: Trace = { ...trace, kind: 'angle', values: trace.values.map((value) => (value - middle) * factor) };
  const rival = ifRunnable(() => solveRun(model, [asAngle], () => undefined).solution);
  if (!rival || rmsOf(rival.residuals) / factor > (1 - CLEAR_SHARE) * rmsOf(solved.solution.residuals)) return NO_DOUBT;
  const doubt = `${fileName}: ${trace.name} goes evenly to and fro, as an axis across the rod does, so the length is about four times too great; give --acceleration the axis along the rod`;
  return { isWrong: true, warnings: [doubt] };
}
