import { badInput } from '../../core/basics/errors.js';
import { runChecked, runWithoutSwings } from '../../lab/runs/run-scenario.js';
import type { Controller, RunResult } from '../../lab/runs/types.js';
import type { ExpectationCheck } from '../../core/scenario/expect/check.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { interruptionOf } from '../ending-signals.js';
import { remoteMaster, warnOfLongWait } from '../connect-to-master.js';
import { STANDARD_OUTPUT } from '../output/file-or-stdout.js';
import { progressBar } from '../output/progress.js';
import type { SwingChoice } from '../../lab/measures/first-last-or-all.js';
import { warningsOfNoRise } from '../../lab/questions/questioned-run.js';
import { withStartingEnergy } from '../../lab/questions/starting-energy.js';
import type { RunQuestions } from './question-options.js';
import { openRecordings, type RecordingOptions } from './csv-and-figure.js';

/** What a master adds to the state of any run that it has finished, so that scripts need not care where it ran. */
const FINISHED = { phase: 'finished', collisionDetected: false, pauseRemainingSeconds: 0 };

export interface ClusterChoice {
  server?: string;
  simulation?: string;
  replace?: boolean;
  controller?: string;
  wait?: number;
}

async function controlled(
  { controller, wait }: ClusterChoice,
  signal: AbortSignal,
  run: (controller?: Controller) => Promise<RunResult>,
): Promise<RunResult> {
  if (controller === undefined) return run();
  const { withControllerProgram } = await import('../../library/controller-program/controller-program.js');
  return withControllerProgram(controller, { wait, signal }, run);
}

function noticeOfWaiting({ control = {} }: ScenarioInput, simulation = ''): string {
  const ways = control.mqtt ? 'the Control stream or MQTT' : 'the Control stream';
  return `Waiting for a controller on simulation "${simulation}", over ${ways}; the run is then in ${control.lockstep ? 'lockstep' : 'real time'}.`;
}

/** A figure's span and its rate of samples are fixed ahead, so a run that may end early is first flown to find its end. */
async function endOfFigure(
  scenario: ScenarioInput,
  { until, figure, to }: RecordingOptions & RunQuestions,
  program: ClusterChoice,
) {
  if (until === undefined || figure === undefined) return to;
  const signal = interruptionOf('the run');
  const { time, maxTime } = await controlled(program, signal, (controller) =>
    runWithoutSwings(scenario, { until, signal, controller }),
  );
  return to && (to.seconds < time || to.seconds > maxTime) ? to : { seconds: time, unit: '' };
}

export async function runAndRecord(
  { scenario: written, writtenUnits }: ScenarioFile,
  {
    server,
    simulation,
    replace,
    controller,
    wait,
    swing,
    ...files
  }: RecordingOptions & RunQuestions & ClusterChoice & { swing?: SwingChoice },
  check: ExpectationCheck | undefined,
): Promise<RunResult> {
  const { until, sectionAt, lyapunov, from, to } = files;
  const { scenario, solved } = withStartingEnergy(written, files);
  const recordings = await openRecordings(
    scenario,
    { ...files, to: await endOfFigure(scenario, files, { controller, wait }) },
    ShownUnits.of(writtenUnits, files.from?.unit, files.to?.unit),
  );
  const progress = progressBar('s', { isHidden: files.csv === STANDARD_OUTPUT && process.stdout.isTTY });
  const options = {
    samplers: recordings.flatMap(({ samplers }) => samplers),
    until,
    sectionAt,
    lyapunov,
    fromTime: from?.seconds,
    toTime: to?.seconds,
    measure: recordings.find(({ measure }) => measure)?.measure,
    everySwing: swing === 'all',
    onProgress: progress.update,
    signal: interruptionOf('the run'),
  };
  const onLongWait = (waitingFor: string[]) => {
    progress.clear();
    warnOfLongWait(waitingFor);
  };
  const runOn = async (address: string) => {
    const { runOnCluster } = await import('./on-cluster.js');
    const master = remoteMaster(address);
    const onLoaded = scenario.control && (() => console.error(noticeOfWaiting(scenario, simulation)));
    const cluster = { simulation, replace, waitSeconds: wait, check, onLongWait, onLoaded };
    return runOnCluster(master, scenario, { ...options, ...cluster }).finally(() => master.close());
  };
  const running =
    server === undefined
      ? controlled({ controller, wait }, options.signal, (answer) =>
          runChecked(scenario, { ...options, controller: answer }, check),
        ).then((result) => ({ ...FINISHED, ...result }))
      : runOn(server);
  try {
    const result = await running.finally(progress.clear);
    if (from && result.until?.isReached && result.time < from.seconds)
      throw badInput(`--from is ${from.seconds} s, but --until ended the run before that, at ${result.time} s`);
    for (const recording of recordings) await recording.finish(result);
    const ofFiles = recordings.flatMap(({ warnings = [] }) => warnings);
    const warnings = [...result.warnings, ...warningsOfNoRise(result), ...ofFiles];
    return { ...result, ...(solved && { solved }), warnings };
  } finally {
    for (const recording of recordings) await recording.close?.();
  }
}
