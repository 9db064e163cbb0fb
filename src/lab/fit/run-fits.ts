// Runs' solutions with their uncertainties: each by itself, which settles how it is read, and then all together.
import { checkAxis } from './doubts/axis-check.js';
import { doubtsOfTurns, type FittedTrace } from './doubts/fit-warnings.js';
import { qualityOf, worstOf } from './doubts/quality.js';
import { checkUnit } from './doubts/unit-check.js';
import { zeroOf } from './parameters.js';
import type { Model } from './readings/readings.js';
import { byTrace, hasScale, type Trace } from './residual-model.js';
import type { OnProgress } from './search/growing-window-search.js';
import { type JointSolution, solveTogether } from './search/joint-search.js';
import { rmsOf, type Solution } from './search/least-squares.js';
import { type SolvedRun, solveRun } from './search/solve-run.js';
import type { Run } from './traces/run.js';
import { jointUncertaintiesOf } from './uncertainty/joint-uncertainty.js';
import { type Uncertainties, uncertaintiesOf } from './uncertainty/uncertainty.js';
import { combined } from './uncertainty/vectors.js';

type Outcome = JointSolution & { uncertainties: Uncertainties };

export function fitAlone(model: Model, run: Run, onProgress: OnProgress) {
  const solved = solveRun(model, run.traces, onProgress);
  const { traces, flippedLines } = solved;
  const { uncertainties, quality } = judged(solved);
  const reading =
    traces[0].kind === 'acceleration'
      ? checkAxis(model, run, solved, quality)
      : checkUnit(model, run, solved, quality, (rival) => judged(rival).quality);
  const ofTurns = reading.isWrong
    ? []
    : traces.flatMap((trace, at) => doubtsOfTurns(run.fileName, trace, flippedLines[at]));
  return {
    ...solved,
    uncertainties,
    isMisread: reading.isWrong,
    otherAnswer: reading.otherAnswer,
    warnings: [...run.warnings, ...reading.warnings, ...ofTurns],
  };
}

function judged({ traces, solution }: SolvedRun) {
  const uncertainties = uncertaintiesOf(solution, measurementsOf(traces));
  const qualities = byTrace(solution.residuals, traces).map((residuals, index) =>
    qualityOf({ ...traces[index], rms: rmsOf(residuals) }, uncertainties.errors[index]),
  );
  return { uncertainties, quality: worstOf(qualities) };
}

export function onlyOf({ traces, solution, uncertainties }: SolvedRun & { uncertainties: Uncertainties }): Outcome {
  return {
    shared: solution,
    measurements: measurementsOf(traces),
    solutions: [solution],
    sharedSlopesOf: ([slopes]) => slopes,
    uncertainties,
  };
}

export function fitTogether(model: Model, runs: SolvedRun[], sharedCount: number, onRun: () => void): Outcome {
  const joint = solveTogether(model, runs, sharedCount, onRun);
  const measurements = runs.map(({ traces }) => measurementsOf(traces));
  return { ...joint, uncertainties: jointUncertaintiesOf(joint, measurements) };
}

const measurementsOf = (traces: Trace[]): number[][] => traces.map(({ values }) => values);

export function fittedTracesOf(
  traces: Trace[],
  { values, residuals }: Solution,
  unknownCount: number,
  run: number,
): FittedTrace[] {
  const scale = hasScale(traces) ? values[values.length - 1] : 1;
  return byTrace(residuals, traces).map((own, index) => {
    const trace = traces[index];
    const zero = zeroOf(trace, values[unknownCount + index]);
    const wholeTurnsRad = values[unknownCount + index] - zero;
    return {
      ...trace,
      values: wholeTurnsRad === 0 ? trace.values : trace.values.map((value) => value - wholeTurnsRad),
      run,
      zero,
      scale,
      residuals: combined([own], [-1]),
      rms: rmsOf(own),
    };
  });
}
