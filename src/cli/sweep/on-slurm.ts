// A sweep on Slurm, as a terminal or a log shows it.
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { answersOnSlurm, type SlurmOptions } from '../../library/slurm/answers-on-slurm.js';
import { interruptionOf } from '../ending-signals.js';
import type { Progress } from '../output/progress.js';

const LOGGED_STEPS = 10;

export async function* followOnSlurm(plan: SweepPlan, points: GridPoint[], options: SlurmOptions, progress: Progress) {
  const onLog = (text: string) => {
    progress.clear();
    process.stderr.write(text);
  };
  const onNote = (line: string) => onLog(`${line}\n`);
  let loggedStep = 0;
  const onProgress = (doneCount: number, runCount: number) => {
    progress.update(doneCount, runCount);
    // Such a sweep is often left to itself, with its messages going to a file, where no bar is drawn.
    const step = Math.floor((LOGGED_STEPS * doneCount) / runCount);
    if (step > loggedStep && !process.stderr.isTTY) onNote(`${doneCount} of ${runCount} runs are done.`);
    loggedStep = step;
  };
  const following = new AbortController();
  // A lost connection leaves the tasks running, for the same command to find.
  const signal = interruptionOf('the sweep', {
    isCleaningVital: true,
    signals: ['SIGINT', 'SIGTERM'],
    until: following.signal,
  });
  try {
    yield* answersOnSlurm(plan, points, { ...options, onLog, onNote, onProgress, signal });
    signal.throwIfAborted();
  } finally {
    following.abort();
  }
}
