// A sweep on Slurm, as a terminal or a log shows it.
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { answersOnSlurm, type SlurmOptions } from '../../library/slurm/answers-on-slurm.js';
import { progressNotes } from '../../library/slurm/progress-notes.js';
import { interruptionOf } from '../ending-signals.js';
import type { Progress } from '../output/progress.js';

export async function* followOnSlurm(plan: SweepPlan, points: GridPoint[], options: SlurmOptions, progress: Progress) {
  const onLog = (text: string) => {
    progress.clear();
    process.stderr.write(text);
  };
  const onNote = (line: string) => onLog(`${line}\n`);
  // Such a sweep is often left to itself, with its messages going to a file, where no bar is drawn.
  const onProgress = process.stderr.isTTY ? progress.update : progressNotes(onNote);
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
