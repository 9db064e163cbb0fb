import { runChecked } from '../../library/run-scenario.js';
import type { RunResult } from '../../library/types.js';
import type { ExpectationCheck } from '../../scenario/expect/check.js';
import type { ScenarioInput } from '../../scenario/schema.js';
import { interruptionOf } from '../interruption.js';
import { warnOfLongWait } from '../open-master.js';
import { STANDARD_OUTPUT } from '../output/destination.js';
import { progressBar } from '../output/progress.js';
import { openRecordings, type RecordingOptions } from './recording.js';

/** What a master adds to the state of any run that it has finished, so that scripts need not care where it ran. */
const FINISHED = { phase: 'finished', collisionDetected: false, pauseRemainingSeconds: 0 };

export async function runAndRecord(
  scenario: ScenarioInput,
  { server, ...files }: RecordingOptions & { server?: string },
  check: ExpectationCheck | undefined,
): Promise<RunResult> {
  const recordings = await openRecordings(scenario, files);
  const progress = progressBar('s', { isHidden: files.csv === STANDARD_OUTPUT && process.stdout.isTTY });
  const options = {
    samplers: recordings.map(({ sampler }) => sampler),
    onProgress: progress.update,
    signal: interruptionOf('the run'),
  };
  const onLongWait = (waitingFor: string[]) => {
    progress.clear();
    warnOfLongWait(waitingFor);
  };
  const running =
    server === undefined
      ? runChecked(scenario, options, check).then((result) => ({ ...FINISHED, ...result }))
      : (await import('./on-cluster.js')).runOnCluster(scenario, { ...options, server, onLongWait, check });
  const result = await running.finally(progress.clear);
  for (const recording of recordings) await recording.finish(result);
  return result;
}
