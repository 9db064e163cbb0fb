// A swing that is read too wide or too narrow, as degrees for radians, can give a fair fit and a wrong length. But a wide
// swing has another shape than a narrow one, and slows as it narrows, so the right reading then fits better.
import { deviation, least, maxIndex, sum } from 'd3-array';
import { badInput } from '../../../core/basics/errors.js';
import { COUNTS } from '../../recordings/headings.js';
import { isStart } from '../parameters.js';
import type { Model } from '../readings/readings.js';
import type { Trace } from '../residual-model.js';
import { rmsOf } from '../search/least-squares.js';
import { dominantPeriodOf, excerptOf } from '../search/signal-estimates.js';
import { ifRunnable, type SolvedRun, solveRun } from '../search/solve-run.js';
import type { Run } from '../traces/run.js';
import type { OtherAnswer } from './other-answer.js';
import type { Quality } from './quality.js';

const RAD_PER_DEGREE = Math.PI / 180;
const CM_PER_UNIT = { m: 100, cm: 1, mm: 0.1 };
/** An encoder's lines are counted once, twice or four times each. */
const COUNTING_FACTORS = [4, 2, 1 / 2, 1 / 4];
/** In the noise's variance: what the other reading must take off the sum of squares. */
const CLEAR_GAIN = 25;
/** Enough against a suspect reading. Noise alone gives the wrong one of two so much at most once in 700 times. */
const TELLING_GAIN = 9;
/** And as a share of that sum, since a model is never quite right. */
const CLEAR_SHARE = 0.2;
/** A swing that could as well be this many times wider is faint enough, as it is read, to be suspect in any case. */
const LEAST_SUSPECT_FACTOR = 10;

export interface ReadingVerdict {
  isWrong: boolean;
  warnings: string[];
  /** If the data cannot tell the unit that was given from a likelier one. */
  otherAnswer?: OtherAnswer;
}

/** Another unit that the values may be in. */
interface Rival {
  read: string;
  other: string;
  /** By which it multiplies the values. */
  factor: number;
}

export const NO_DOUBT: ReadingVerdict = { isWrong: false, warnings: [] };

/** A swing that is read too wide spoils the fit. One that is read too narrow may not, so good fits have rivals too. */
function rivalsOf(traces: Trace[], quality: Quality): Rival[] {
  const [{ id, kind, unit, isUnitStated, isScaleUnknown, values }] = traces;
  const isLone = traces.every((trace) => trace.id === id);
  const spread = deviation(values) ?? 0;
  const worthTrying = (rivals: Rival[], widestSpread: number) =>
    rivals.filter(({ factor }) => (factor < 1 ? quality !== 'good' : factor > 1 && spread * factor < widestSpread));
  if (kind === 'x' && isLone && !isScaleUnknown) {
    const rivals = Object.entries(CM_PER_UNIT).map(([other, cm]) => ({
      read: unit.name,
      other,
      factor: cm / unit.size,
    }));
    return worthTrying(rivals, CM_PER_UNIT.m);
  }
  if (kind !== 'angle' && kind !== 'velocity') return [];
  if (unit.name.startsWith(COUNTS.name)) {
    const named = (factor: number) => `counts of ${Number(((2 * Math.PI) / unit.size / factor).toPrecision(9))} a turn`;
    const rivals = COUNTING_FACTORS.map((factor) => ({ read: named(1), other: named(factor), factor }));
    return isLone ? worthTrying(rivals, Math.PI) : [];
  }
  const [rad, deg] = ['rad', 'deg'].map((each) => each + (kind === 'velocity' ? '/s' : ''));
  if (unit.size === 1)
    return isUnitStated && quality === 'good' ? [] : [{ read: rad, other: deg, factor: RAD_PER_DEGREE }];
  const isInDegrees = Math.abs(unit.size / RAD_PER_DEGREE - 1) < 1e-9;
  return isInDegrees ? worthTrying([{ read: deg, other: rad, factor: 1 / RAD_PER_DEGREE }], Math.PI) : [];
}

/** Throws if nothing gave the unit and another one fits better. `quality` is that of the run by itself. */
export function checkUnit(
  model: Model,
  { fileName, traces }: Run,
  solved: SolvedRun,
  quality: Quality,
  qualityOfRival: (rival: SolvedRun) => Quality,
): ReadingVerdict {
  const rivals = rivalsOf(traces, quality);
  if (rivals.length === 0) return NO_DOUBT;

  const [{ kind, name, unit, isUnitStated, values, lines }] = traces;
  const excerpt = excerptOf(traces, dominantPeriodOf(solved.traces[0]));
  const readingOf = (factor: number) => {
    const converted = excerpt.map((trace) => ({ ...trace, values: trace.values.map((value) => value * factor) }));
    const isSolved = factor === 1 && excerpt === traces;
    const run = isSolved ? solved : ifRunnable(() => solveRun(model, converted, () => undefined));
    return { run, variance: run ? (rmsOf(run.solution.residuals) / factor) ** 2 : Infinity };
  };
  const { variance, run: asRead } = readingOf(1);
  const tried = rivals.map((rival) => ({ ...rival, ...readingOf(rival.factor) }));
  const best = least(tried, (rival) => rival.variance) ?? tried[0];
  // Where either leaves only noise, the model is right enough for any gain to count.
  const isOnlyNoise = quality === 'good' || (best.run !== undefined && qualityOfRival(best.run) === 'good');
  const share = isOnlyNoise ? 0 : CLEAR_SHARE;
  const isSuspect = best.factor >= LEAST_SUSPECT_FACTOR;
  const gain = isSuspect ? TELLING_GAIN : CLEAR_GAIN;
  const isClearlyBelow = (lower: number, higher: number) =>
    lower < higher * (1 - share) && higher - lower > (gain * lower) / sum(excerpt, ({ times }) => times.length);
  const { read } = best;
  const other = tried
    .filter((rival) => !isClearlyBelow(best.variance, rival.variance))
    .map((rival) => rival.other)
    .join(' or ');
  if (!isClearlyBelow(best.variance, variance)) {
    if (isClearlyBelow(variance, best.variance)) return NO_DOUBT;
    if (isUnitStated) {
      if (!isSuspect || !best.run || !asRead) return NO_DOUBT;
      const [own, rival] = [asRead.solution.values, best.run.solution.values];
      const otherAnswer = {
        warning: `${fileName}: ${name} swings very little for one in ${read}, and fits about as well in ${other}; check the unit. The uncertainties allow for either, but for those of the start and the zero`,
        shifts: model.unknowns.map((unknown, at) => (isStart(unknown) ? 0 : rival[at] - own[at])),
      };
      return { ...NO_DOUBT, otherAnswer };
    }
    const doubt = `${fileName}: nothing gives the unit of ${name}, and it is read as ${read}; if it is in ${other}, the values are wrong, so give --unit`;
    return { isWrong: false, warnings: [doubt] };
  }
  const widest = maxIndex(values, Math.abs);
  const value = Number((values[widest] / unit.size).toPrecision(6));
  const seen = `${fileName}:${lines[widest]}: ${name} is ${value}`;
  if (kind === 'x') {
    // The unit may be right, and the point that is tracked not the bob.
    const doubt = `${seen}, but its swing has the shape of a ${best.factor < 1 ? 'narrower' : 'wider'} one, as if it were in ${other}, not in ${read}; check the unit, the calibration, and that the point tracked is the bob's centre`;
    return { isWrong: true, warnings: [doubt] };
  }
  const finding = `${seen}, and its swing has the shape of one in ${other}, not in ${read}`;
  const suspect = unit.name.startsWith(COUNTS.name) ? '--counts-per-turn' : 'the unit';
  if (isUnitStated) return { isWrong: true, warnings: [`${finding}; check ${suspect}`] };
  throw badInput(`${finding}; give --unit ${other}, or --unit ${read} if that is meant`);
}
