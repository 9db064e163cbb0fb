// The line T² = slope × L + intercept, for the periods T of small swings.
//
// There are two errors. The stopwatch's is new in each trial, and is spread over its swings. The ruler's is shared by
// all trials at a length, so repeating them does not lessen it. The line therefore goes through one mean for each
// length, and its uncertainty comes from how those means scatter about it (as in Hartung and Knapp's method). The
// share of each error, which sets the weights, is that of the greatest restricted likelihood.
import { greatest, groups, mean, range, sum } from 'd3-array';
import { studentFactor } from '../fit/uncertainty/student.js';
import { smallPeriodOf, smallSwingsIn, type Trial } from './read-trials.js';

const RULER_SHARES = range(0, 12, 0.2).map((exponent) => 1 - Math.exp(-exponent));
/** With no trial repeated, the shares hardly show, and a ruler's must lower the deviance by this much to be believed. */
const TELLING_DEVIANCE = 4;
/** Means that agree better than their trials allow do so by luck, so the trials get this many votes on the scatter. */
const BORROWED_DEGREES = 2;

export interface LengthPoint {
  lengthCm: number;
  /** s². */
  squaredPeriod: number;
  /** s². One standard deviation, of both errors. */
  uncertainty: number;
}

export interface FittedLine {
  /** s²/cm. */
  slope: number;
  slopeUncertainty: number;
  offsetCm: number;
  offsetUncertaintyCm: number;
  points: LengthPoint[];
}

interface Mean {
  lengthCm: number;
  squaredPeriod: number;
  /** The variance of `squaredPeriod` for a stopwatch's variance of 1 s². */
  gain: number;
  /** s². Of its trials' times about it. */
  squares: number;
}

export function fitLine(trials: Trial[], hasOffset: boolean): FittedLine {
  const means = groups(trials, ({ lengthCm }) => lengthCm).map(([lengthCm, own]) => meanOf(lengthCm, own));
  const meanGain = mean(means, ({ gain }) => gain) ?? NaN;
  const trialDegrees = trials.length - means.length;
  const lineDegrees = means.length - (hasOffset ? 2 : 1);
  const trialSquares = meanGain * sum(means, ({ squares }) => squares);
  const candidates = (lineDegrees > 0 ? RULER_SHARES : [0]).map((share) => {
    const variances = means.map(({ gain }) => ((1 - share) * gain) / meanGain + share);
    const line = weightedLine(means, variances, hasOffset);
    const deviance =
      (trialDegrees + lineDegrees) * Math.log(line.squares + trialSquares / (1 - share) + Number.MIN_VALUE) +
      trialDegrees * Math.log(1 - share) +
      sum(variances, Math.log) +
      Math.log(line.information) +
      (trialDegrees === 0 && share > 0 ? TELLING_DEVIANCE : 0);
    return { ...line, variances, deviance };
  });
  const best = greatest(candidates, ({ deviance }) => -deviance) ?? candidates[0];
  const deviation = scatterOf(best.squares, lineDegrees, trialSquares, trialDegrees);
  return {
    slope: best.slope,
    slopeUncertainty: deviation * Math.sqrt(best.slopeVariance),
    offsetCm: best.offsetCm,
    offsetUncertaintyCm: deviation * Math.sqrt(best.offsetVariance),
    points: means.map(({ lengthCm, squaredPeriod }, index) => ({
      lengthCm,
      squaredPeriod,
      uncertainty: deviation * Math.sqrt(best.variances[index]),
    })),
  };
}

function meanOf(lengthCm: number, trials: Trial[]): Mean {
  const weight = sum(trials, (trial) => smallSwingsIn(trial) ** 2);
  const period = sum(trials, (trial) => smallSwingsIn(trial) ** 2 * smallPeriodOf(trial)) / weight;
  return {
    lengthCm,
    squaredPeriod: period ** 2,
    gain: (4 * period ** 2) / weight,
    squares: sum(trials, (trial) => (trial.seconds - smallSwingsIn(trial) * period) ** 2),
  };
}

function weightedLine(means: Mean[], variances: number[], hasOffset: boolean) {
  const total = (term: (each: Mean) => number) => sum(means, (each, index) => term(each) / variances[index]);
  const weight = total(() => 1);
  // The line turns about this point.
  const pivotCm = hasOffset ? total(({ lengthCm }) => lengthCm) / weight : 0;
  const pivotSquare = hasOffset ? total(({ squaredPeriod }) => squaredPeriod) / weight : 0;
  const spread = total(({ lengthCm }) => (lengthCm - pivotCm) ** 2);
  const slope = total(({ lengthCm, squaredPeriod }) => (lengthCm - pivotCm) * (squaredPeriod - pivotSquare)) / spread;
  const offsetCm = pivotSquare / slope - pivotCm;
  return {
    slope,
    offsetCm,
    slopeVariance: 1 / spread,
    offsetVariance: (1 / weight + (pivotCm + offsetCm) ** 2 / spread) / slope ** 2,
    information: hasOffset ? spread * weight : spread,
    squares: total(({ lengthCm, squaredPeriod }) => (squaredPeriod - pivotSquare - slope * (lengthCm - pivotCm)) ** 2),
  };
}

/** Of a mean whose weight is 1. */
function scatterOf(lineSquares: number, lineDegrees: number, trialSquares: number, trialDegrees: number): number {
  if (lineDegrees + trialDegrees === 0) return Infinity;
  if (trialDegrees === 0) return Math.sqrt(lineSquares / lineDegrees) * studentFactor(lineDegrees);
  const ofTrials = trialSquares / trialDegrees;
  if (lineDegrees === 0) return Math.sqrt(ofTrials) * studentFactor(trialDegrees);
  const ofLine = lineSquares / lineDegrees;
  const borrowed = Math.min(BORROWED_DEGREES, trialDegrees);
  const variance = Math.max(ofLine, (lineSquares + borrowed * ofTrials) / (lineDegrees + borrowed));
  const stopwatchShare = ofTrials < ofLine ? ofTrials / ofLine : 1;
  return Math.sqrt(variance) * studentFactor(lineDegrees + stopwatchShare * borrowed);
}
