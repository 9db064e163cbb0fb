// Finds the numbers of a scenario that make its motion most like one recording, or several.
import { sum } from 'd3-array';
import { shadowingWarnings, type Target, withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { Recording } from '../recordings/recording.js';
import { doubtsOfResiduals, doubtsOfValues, type FittedTrace } from './doubts/fit-warnings.js';
import { faultAmong, heldValuesOf } from './doubts/held-values.js';
import { oddRunsOf } from './doubts/odd-runs.js';
import { widenedBy } from './doubts/other-answer.js';
import { isExact, type Quality, qualityOf, worstOf } from './doubts/quality.js';
import { withoutRepeats } from './doubts/repeated-runs.js';
import { looseValuesOf } from './doubts/loose-values.js';
import { unknownsOf } from './free-fields.js';
import { isStart, type MotionParameter, parametersOf } from './parameters.js';
import { byTrace } from './residual-model.js';
import { fitAlone, fittedTracesOf, fitTogether, onlyOf } from './run-fits.js';
import type { OnProgress } from './search/growing-window-search.js';
import { dot, rmsOf } from './search/least-squares.js';
import { endTimeOf } from './search/signal-estimates.js';
import { type BodyChoice, measuredIdsOf } from './traces/measured-bodies.js';
import { type Run, runOf, type Span } from './traces/run.js';

const NOT_CONVERGED =
  'the fit did not converge, so these are only the best values that it came to. Give a scenario with better first guesses, free fewer fields, or fit a shorter part with --to';

export interface FitRequest extends BodyChoice, Span {
  /** One for each run. They share the freed fields, and each has its own start and zeros. */
  recordings: Recording[];
  free: string[];
  onProgress?: OnProgress;
}

export interface FittedRun extends Pick<Run, 'fileName' | 'timeUnit' | 'startTime'> {
  /** With the values found. Its time 0 is `startTime` on the recording's clock. */
  scenario: ScenarioInput;
}

/** Its scenario and start time are the first run's. */
export interface Fit extends Pick<FittedRun, 'scenario' | 'startTime'> {
  /** Those asked for, then for each run its starting state and its sensors' values. */
  parameters: MotionParameter[];
  /** The first of the parameters, which are the scenario's fields. */
  targets: Target[];
  rms: number;
  quality: Quality;
  hasConverged: boolean;
  runs: FittedRun[];
  /** Of all runs. */
  traces: FittedTrace[];
  warnings: string[];
}

/** How many bodies a recording's columns can be of. */
export const mostBodiesIn = (
  { pendulums = [] }: ScenarioInput,
  pendulumIds?: number[],
  armIds: string[] = [],
): number => Math.max(1, (pendulumIds ?? pendulums).length + armIds.length);

export function fit(request: FitRequest): Fit {
  const { scenario, free, onProgress = () => undefined } = request;
  const { recordings, warnings: ofRepeats } = withoutRepeats(request.recordings);
  const areSeveral = recordings.length > 1;
  const ids = measuredIdsOf(recordings, request);
  const asked = unknownsOf(scenario, free, ids);
  const unknowns = areSeveral ? asked.toSorted((a, b) => Number(isStart(a)) - Number(isStart(b))) : asked;
  const model = { scenario, unknowns };
  const runs = recordings.map((recording) => runOf(recording, scenario, ids, request));
  const onRun = (doneCount: number) => () => onProgress(doneCount, runs.length + 1);
  const alone = runs.map((run, index) => fitAlone(model, run, areSeveral ? onRun(index) : onProgress));
  const sharedCount = areSeveral ? unknowns.filter((unknown) => !isStart(unknown)).length : 0;
  const { shared, measurements, solutions, sharedSlopesOf, uncertainties } = areSeveral
    ? fitTogether(model, alone, sharedCount, onRun(runs.length))
    : onlyOf(alone[0]);

  const traces = solutions.flatMap((solution, run) =>
    fittedTracesOf(alone[run].traces, solution, unknowns.length, run),
  );
  const qualities = traces.map((trace, index) => qualityOf(trace, uncertainties.errors[index]));
  const fittedRuns = runs.map(({ fileName, timeUnit, startTime }, run) => {
    const maxTime = Number(endTimeOf(runs[run].traces).toPrecision(12));
    return {
      fileName,
      timeUnit,
      startTime,
      scenario: { ...withValues(scenario, unknowns, solutions[run].values), maxTime },
    };
  });
  const hasConverged = [shared, ...solutions].every((solution) => solution.hasConverged);

  const isMisread = alone.some((run) => run.isMisread);
  const heldFault = () => {
    const byRun = fittedRuns.map((fitted, run) =>
      heldValuesOf({ scenario: fitted.scenario, unknowns }, alone[run].traces, solutions[run]),
    );
    if (byRun.some(({ length }) => length !== byRun[0].length)) return undefined;
    const held = byRun[0].map((value, at) => ({
      ...value,
      slopes: sharedSlopesOf(byRun.map((own) => own[at].slopes)),
    }));
    return faultAmong(held, shared, measurements);
  };
  const mayHaveFault =
    shared.values.length > 0 &&
    !isMisread &&
    traces.some((trace, at) => !isExact(trace) && uncertainties.errors[at].mayStray);
  const otherAnswers = [...alone.map(({ otherAnswer }) => otherAnswer), mayHaveFault ? heldFault() : undefined].filter(
    (answer) => answer !== undefined,
  );
  const deviations = widenedBy(otherAnswers, uncertainties.deviations);
  const parameters = solutions
    .flatMap(({ values }, run) =>
      parametersOf(unknowns, alone[run].traces, values).flatMap((parameter, index) => {
        if (index < sharedCount) return run === 0 ? parameter : [];
        return areSeveral ? { ...parameter, name: `run${run + 1}.${parameter.name}` } : parameter;
      }),
    )
    .map((parameter, index) => ({ ...parameter, uncertainty: deviations[index] }));
  const oddRuns = oddRunsOf(
    traces,
    alone.flatMap((run) => byTrace(run.solution.residuals, run.traces).map(rmsOf)),
  );
  const looseValues = looseValuesOf(parameters);
  const isMisled = oddRuns.length + looseValues.length > 0 || isMisread;
  const names = parameters.map(({ name }) => name);
  const warnings = new Set([
    ...free.flatMap((name) => shadowingWarnings(scenario, name)),
    ...ofRepeats,
    ...alone.flatMap((run) => run.warnings),
    ...oddRuns,
    ...looseValues,
    ...(hasConverged ? [] : [NOT_CONVERGED]),
    ...doubtsOfValues(unknowns, names, solutions[0].values, uncertainties),
    ...traces.flatMap((trace, index) =>
      doubtsOfResiduals(runs[trace.run].fileName, { ...trace, name: nameAmong(trace, runs) }, qualities[index]),
    ),
    ...otherAnswers.map(({ warning }) => warning),
  ]);
  return {
    quality: isMisled ? 'poor' : worstOf([...qualities, otherAnswers.length > 0 ? 'imperfect' : 'good']),
    parameters,
    targets: unknowns,
    rms: Math.sqrt(sum(traces, ({ residuals }) => dot(residuals, residuals)) / shared.residuals.length),
    hasConverged,
    scenario: fittedRuns[0].scenario,
    startTime: fittedRuns[0].startTime,
    runs: fittedRuns,
    traces,
    warnings: [...warnings],
  };
}

export const nameAmong = ({ name, run }: FittedTrace, runs: unknown[]): string =>
  runs.length > 1 ? `${name} of run ${run + 1}` : name;
