import { badInput } from '../../core/basics/errors.js';
import { DEFAULT_LOOP } from '../../core/model/control-loop-types.js';
import { emptyScenario } from '../../core/model/scenario.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { ExpectationCheck } from '../../core/scenario/expect/check.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import type { RunResult } from '../../lab/runs/types.js';
import { withOptionNames } from '../../library/flags-to-option-names.js';
import { runAndCheck, type RunOptions } from '../../library/run.js';
import { type ControllerChoice, controllerFor } from './controllers.js';
import { scenarioIn, type Source, warningsOf } from './scenario-source.js';
import { samplesIn, type Trajectory, TrajectoryRecorder } from './trajectory.js';

interface RunRequest {
  source: Source;
  controller?: ControllerChoice;
  /** Hz, of the trajectory. */
  rate?: number;
  options: RunOptions;
}

function checkOf({ expect, writtenUnits }: ScenarioFile): ExpectationCheck | undefined {
  if (expect?.slowestAcks?.length || expect?.missedDeadlines !== undefined)
    throw badInput(
      `expect.${expect.slowestAcks?.length ? 'slowestAcks' : 'missedDeadlines'} can be checked only on a cluster; leave it out here`,
    );
  return expect && new ExpectationCheck(expect, writtenUnits);
}

export function run({ source, controller, rate: askedRate, options }: RunRequest) {
  return withOptionNames(async () => {
    const file = scenarioIn(source);
    const { scenario } = file;
    const rate = askedRate ?? scenario.control?.rate ?? DEFAULT_LOOP.rate;
    const knownEnd = options.until === undefined ? (scenario.maxTime ?? emptyScenario().maxTime) : undefined;
    const recorder = new TrajectoryRecorder(rate, knownEnd);
    const samplers = rate === 0 ? [] : [recorder];
    const check = checkOf(file);
    const result = await runAndCheck(scenario, { ...options, controller: controllerFor(controller), samplers }, check);
    const expectations = check?.verdicts(result);
    return {
      ...result,
      expectations: expectations ?? [],
      passed: expectations?.every(({ passed }) => passed) ?? null,
      trajectory: { rate, ...recorder.trajectory() },
      warnings: warningsOf(file, result),
    };
  });
}

interface DrawRequest {
  source: Source;
  result: RunResult;
  trajectory: Trajectory<number[]> & { rate: number };
}

/** From the trajectory, since a controller cannot be asked to do it all again. */
export async function drawRun({ source, result, trajectory }: DrawRequest): Promise<string> {
  const [{ openPlot }, { svgOf }] = await Promise.all([
    import('../../lab/figures/run-plots/choose-plot.js'),
    import('../../lab/figures/figure.js'),
  ]);
  const { scenario, writtenUnits } = scenarioIn(source);
  const plot = openPlot('angle', {
    scenario,
    ids: trajectory.pendulums.map(({ id }) => Number(id)),
    areIdsChosen: false,
    fromTime: 0,
    toTime: result.time || result.maxTime,
    units: ShownUnits.of(writtenUnits),
    sampleRate: trajectory.rate,
  });
  for (const sample of samplesIn(trajectory)) for (const sampler of plot.samplers) sampler.onSample(sample);
  return svgOf(plot.draw(result));
}
