// Fits the first swing, and then ever longer stretches, each from the answer to the last. The model then never gets so
// far out of step with the data that it could settle a whole swing off.
import { badInput, PendulumError } from '../../../core/basics/errors.js';
import { firstGuesses } from './first-guess.js';
import { dot, type Problem, type Solution } from './least-squares.js';
import type { Model } from '../readings/readings.js';
import { problemOf, type Trace } from '../residual-model.js';
import { dominantPeriodOf, endTimeOf, thinned, within } from './signal-estimates.js';
import { solverFor } from './straight-valley.js';

const FIRST_PERIODS = 1.5;
const LEAST_FIRST_POINTS = 15;
/** Several pendulums may be chaotic, and can be foreseen less far. */
const GROWTH = { alone: 4, several: 1.6 };
/** Enough for a stretch that only leads to the next. */
const THINNED_POINTS = 600;
/** Shares of the uncertainty. */
const ROUGH_TOLERANCE = 1;
export const FINAL_TOLERANCE = 0.02;
/** Every guess gets so many steps, and so many of the best go on. */
const TRIAL_ITERATIONS = 6;
const FINALISTS = 3;
/** A guess must be this much better than an earlier one to count as another answer. */
const CLEARLY_BETTER = 0.9;
/** A guess that is this much worse than another is not tried. Under a controller it runs away, which is slow to simulate. */
const HOPELESS = 1000;

export type OnProgress = (doneCount: number, stageCount: number) => void;

export function search(model: Model, traces: Trace[], onProgress: OnProgress): Solution {
  const periodSeconds = dominantPeriodOf(traces[0]);
  const endTime = endTimeOf(traces);
  const isAlone = model.unknowns.filter(({ field }) => field === 'angle').length === 1;
  const leastPoints = LEAST_FIRST_POINTS + model.unknowns.length;
  const firstTime = Math.max(
    FIRST_PERIODS * Math.min(periodSeconds, endTime / 3),
    ...traces.map(({ times }) => times.at(leastPoints) ?? endTime),
  );
  const growth = isAlone ? GROWTH.alone : GROWTH.several;
  const ends = [firstTime];
  while (ends[ends.length - 1] * growth * 1.5 < endTime) ends.push(ends[ends.length - 1] * growth);

  const stageCount = ends.length + 1;
  const upTo = (stage: number) => {
    const stretch =
      stage < ends.length ? traces.map((trace) => thinned(within(trace, 0, ends[stage]), THINNED_POINTS)) : traces;
    return problemOf(model, stretch, () => onProgress(stage, stageCount));
  };
  const costOf = ({ residuals }: Solution) => dot(residuals, residuals);
  const solve = solverFor(model, traces);
  const first = upTo(0);
  let best = hopefulOf(runnableGuesses(model, traces, periodSeconds), first)
    .flatMap((guess) => solve(first, guess, ROUGH_TOLERANCE, TRIAL_ITERATIONS) ?? [])
    .filter((trial, _, all) => all.filter((other) => costOf(other) < costOf(trial)).length < FINALISTS)
    .flatMap((trial) => (trial.hasConverged ? trial : (solve(first, trial.values, ROUGH_TOLERANCE) ?? [])))
    .reduce<Solution | undefined>(
      (kept, next) => (!kept || costOf(next) < CLEARLY_BETTER * costOf(kept) ? next : kept),
      undefined,
    );
  for (let stage = 1; best && stage < stageCount; stage++)
    best = solve(upTo(stage), best.values, stage < ends.length ? ROUGH_TOLERANCE : FINAL_TOLERANCE);
  if (best) return best;
  throw badInput(
    'the scenario cannot be run for as long as the recording, from any start that is like it; check the columns and their units',
  );
}

function hopefulOf(guesses: number[][], problem: Problem): number[][] {
  const costs = guesses.map((guess) => {
    const residuals = problem.at(guess)?.residuals;
    return residuals ? dot(residuals, residuals) : Infinity;
  });
  return guesses.filter((_, index) => costs[index] <= HOPELESS * Math.min(...costs));
}

/** The data may ask for what no scenario can have, such as a rod of a mile. */
function runnableGuesses(model: Model, traces: Trace[], periodSeconds: number): number[][] {
  try {
    return firstGuesses(model, traces, periodSeconds);
  } catch (error) {
    if (!(error instanceof PendulumError)) throw error;
    const period = Number(periodSeconds.toPrecision(3));
    throw badInput(
      `the recording swings in ${period} s, and no model can start as it does (${error.message}); check the columns and their units`,
    );
  }
}
