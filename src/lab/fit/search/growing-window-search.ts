// Fits the first swing, and then ever longer stretches, each from the answer to the last. The model then never gets so
// far out of step with the data that it could settle a whole swing off.
import { sum, variance } from 'd3-array';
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
/** Fewer residuals may look like noise by chance. */
const LEAST_POINTS_OF_NOISE = 100;
/** Of the measurements' own sum of squares. */
const MOST_SHARE_OF_NOISE = 0.1;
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
  const stretchAt = (stage: number) =>
    stage < ends.length ? traces.map((trace) => thinned(within(trace, 0, ends[stage]), THINNED_POINTS)) : traces;
  const upTo = (stage: number) => problemOf(model, stretchAt(stage), () => onProgress(stage, stageCount));
  const costOf = ({ residuals }: Solution) => dot(residuals, residuals);
  const solve = solverFor(model, traces);
  const first = upTo(0);
  const trials: Solution[] = [];
  for (const guess of hopefulOf(runnableGuesses(model, traces, periodSeconds), first)) {
    const trial = solve(first, guess, ROUGH_TOLERANCE, { mostIterations: TRIAL_ITERATIONS });
    if (trial) trials.push(trial);
    if (trial && leavesOnlyNoise(trial, stretchAt(0))) break;
  }
  let best = trials
    .filter((trial, _, all) => all.filter((other) => costOf(other) < costOf(trial)).length < FINALISTS)
    .flatMap((trial) => (trial.hasConverged ? trial : (solve(first, trial.values, ROUGH_TOLERANCE) ?? [])))
    .reduce<Solution | undefined>(
      (kept, next) => (!kept || costOf(next) < CLEARLY_BETTER * costOf(kept) ? next : kept),
      undefined,
    );
  // These start near their answer, and hand on only their values.
  for (let stage = 1; best && stage < ends.length; stage++)
    best = solve(upTo(stage), best.values, ROUGH_TOLERANCE, { trustedStep: Infinity });
  best &&= solve(upTo(ends.length), best.values, FINAL_TOLERANCE, { trustedStep: ROUGH_TOLERANCE });
  if (best) return best;
  throw badInput(
    'the scenario cannot be run for as long as the recording, from any start that is like it; check the columns and their units',
  );
}

/**
 * Then no later guess can be clearly better. A swing that is left in the residuals makes them like or unlike the next one,
 * or else the next but one, however fast it is. Loud noise or one wild value could hide the whole swing, so little may be left.
 */
function leavesOnlyNoise({ residuals }: Solution, stretch: Trace[]): boolean {
  const cost = dot(residuals, residuals);
  if (cost > MOST_SHARE_OF_NOISE * sum(stretch, ({ values }) => values.length * (variance(values) ?? 0))) return false;
  const mostProduct = (1 - CLEARLY_BETTER) * cost;
  const productAt = (lag: number) => dot(residuals.subarray(lag), residuals);
  return residuals.length >= LEAST_POINTS_OF_NOISE && [1, 2].every((lag) => Math.abs(productAt(lag)) < mostProduct);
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
