// Finds trials that are far from the rest, as when a swing was miscounted. Medians are used, which they cannot drag.
import { group, median } from 'd3-array';
import { smallPeriodOf, smallSwingsIn, type Trial } from './read-trials.js';

/** The least miscount is half a swing. */
const LEAST_SWINGS_OFF = 0.35;
/** A ruler may be off by less. */
const LEAST_CM_OFF = 3;
const LEAST_DEVIATIONS_OFF = 5;
const DEVIATIONS_PER_MEDIAN = 1.4826;
const MOST_SHARE = 1 / 3;
const LEAST_LENGTHS_FOR_A_LINE = 4;
const LEAST_TRIALS_FOR_A_MEDIAN = 3;

export interface Slip {
  trial: Trial;
  /** How many swings its time would be right for. */
  likelySwings: number;
}

const middleOf = <Item>(items: Item[], valueOf: (item: Item) => number): number => median(items, valueOf) ?? NaN;

export function slipsIn(trials: Trial[], hasOffset: boolean): Slip[] {
  const byLength = group(trials, ({ lengthCm }) => lengthCm);
  const expectedPeriodAt = expectationOf(byLength, hasOffset);
  const mayBeTheRuler = ({ trial, likelySwings }: Slip) =>
    trial.lengthCm * Math.abs((likelySwings / trial.swings) ** 2 - 1) < LEAST_CM_OFF &&
    trial.swings * Math.abs(smallPeriodOf(trial) / middleOf(byLength.get(trial.lengthCm) ?? [], smallPeriodOf) - 1) <
      LEAST_SWINGS_OFF;
  const misses = trials.map((trial) => {
    const seconds = smallSwingsIn(trial) * expectedPeriodAt(trial.lengthCm);
    return {
      trial,
      likelySwings: (trial.swings * trial.seconds) / seconds,
      secondsOff: Math.abs(trial.seconds - seconds),
    };
  });
  // A median is itself one of the values, whose miss of 0 says nothing of the scatter.
  const telling = misses.filter(({ secondsOff }) => secondsOff > 1e-9);
  const usualSeconds = middleOf(
    telling.length > misses.length / 2 && telling.length > 2 ? telling : misses,
    (miss) => miss.secondsOff,
  );
  const slips = misses.filter(
    ({ trial, likelySwings, secondsOff }) =>
      Math.abs(likelySwings - trial.swings) > LEAST_SWINGS_OFF &&
      secondsOff > LEAST_DEVIATIONS_OFF * DEVIATIONS_PER_MEDIAN * usualSeconds &&
      !mayBeTheRuler({ trial, likelySwings }),
  );
  return slips.length <= MOST_SHARE * trials.length ? slips : [];
}

/** The period of a small swing, by the length in cm. NaN where too little is known. */
function expectationOf(byLength: Map<number, Trial[]>, hasOffset: boolean): (lengthCm: number) => number {
  const periods = new Map([...byLength].map(([lengthCm, own]) => [lengthCm, middleOf(own, smallPeriodOf)]));
  const points = [...periods].map(([x, period]) => ({ x, y: period ** 2 }));
  if (points.length >= LEAST_LENGTHS_FOR_A_LINE) {
    // Siegel's repeated median. A point's slope to itself is NaN, which a median skips.
    const slope = middleOf(points, (from) => middleOf(points, ({ x, y }) => (y - from.y) / (x - from.x)));
    const intercept = middleOf(points, ({ x, y }) => y - slope * x);
    return (lengthCm) => Math.sqrt(slope * lengthCm + intercept);
  }
  const slope = hasOffset
    ? NaN
    : middleOf([...byLength.values()].flat(), (trial) => smallPeriodOf(trial) ** 2 / trial.lengthCm);
  return (lengthCm) =>
    (byLength.get(lengthCm)?.length ?? 0) >= LEAST_TRIALS_FOR_A_MEDIAN
      ? (periods.get(lengthCm) ?? NaN)
      : Math.sqrt(slope * lengthCm);
}
