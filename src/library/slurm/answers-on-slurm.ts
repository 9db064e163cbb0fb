import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { badInput, errorFrom } from '../../core/basics/errors.js';
import type { Answer } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { gapsIn, partsOf, runCountIn } from '../../lab/sweeps/run-ranges.js';
import type { SchedulerOptions } from '../../lab/sweeps/scheduler-options.js';
import { claim, release } from './folder-claim.js';
import { JobArray, type JobListener } from './job-array.js';
import { SharedFolder } from './shared-folder.js';
import { requireSlurm } from './slurm-commands.js';
import { buildDigest, identityOf } from './sweep-identity.js';

const MOST_DEFAULT_PARTS = 100;

export interface SlurmOptions extends SchedulerOptions, Partial<JobListener> {
  /** Cores for each task. */
  jobs?: number;
  /** Counts the runs that are finished, in whatever order. */
  onProgress?: (doneCount: number, runCount: number) => void;
  signal?: AbortSignal;
}

/** A short sweep is followed closely, and a long one spares the controller that a whole site shares. */
const pauseMsAfter = (elapsedMs: number) => Math.min(15_000, Math.max(500, elapsedMs / 20));

/** A fault may be mended outside the sweep, and must not be found here again then. The runs before it in its piece stay. */
async function forgetFaults(folder: SharedFolder, plan: SweepPlan, isInterrupted: boolean): Promise<void> {
  const isFault = (answer: Answer) => 'code' in answer || (!isInterrupted && answer.earlyError !== undefined);
  for (const [start, end] of await folder.finishedRanges()) {
    const { answers = [] } = (await folder.readPiece([start, end])) ?? {};
    const faultPlace = answers.findIndex(isFault);
    const sound = faultPlace < 0 ? answers : answers.slice(0, faultPlace);
    if (sound.length === end - start) continue;
    await folder.removePiece([start, end]);
    // Carried runs cannot be taken up in the middle.
    if (sound.length > 0 && !plan.options.carry)
      await folder.writePiece([start, start + sound.length], { answers: sound });
  }
}

/** What `answersOnThreads` gives, from a job array. Its tasks are cancelled however this ends. */
export async function* answersOnSlurm(
  plan: SweepPlan,
  points: GridPoint[],
  {
    parts,
    sbatch = [],
    workDir = '.',
    resume,
    jobs,
    signal,
    onProgress,
    onNote,
    onLog = (text) => process.stderr.write(text),
  }: SlurmOptions,
): AsyncGenerator<[GridPoint, Answer]> {
  await requireSlurm();
  const [runCount, build, startMs] = [points.length, buildDigest(), performance.now()];
  const folder = new SharedFolder(resolve(workDir, `pendulum-sweep-${identityOf(plan, points, build)}`));
  if (folder.path.includes('\\'))
    throw badInput(`Slurm cannot write logs in ${folder.path}, since that has a backslash; give another --work-dir`);
  const partCount = plan.options.carry
    ? 1
    : (parts ?? Math.min(MOST_DEFAULT_PARTS, Math.ceil(Math.sqrt(runCount) / 2)));
  const sbatchOptions = [...sbatch, ...(jobs === undefined ? [] : [`--cpus-per-task=${jobs}`])];
  const array = new JobArray(folder, partsOf(runCount, partCount), sbatchOptions, { onNote, onLog });
  signal?.throwIfAborted();
  await claim(folder);
  const opening = { hasController: plan.options.controller !== undefined, resume, signal };
  await array.survey(opening).catch(async (error: unknown) => {
    await release(folder);
    await folder.removeIfEmpty();
    throw error;
  });
  let isComplete = false;
  try {
    await array.open({ plan, points, build, directory: process.cwd() }, opening);
    for (let place = 0; ;) {
      const finished = await folder.finishedRanges();
      onProgress?.(runCount - runCountIn(gapsIn([0, runCount], finished)), runCount);
      for (const [start, end] of finished.sort(([p], [q]) => p - q)) {
        const piece = start <= place && place < end ? await folder.readPiece([start, end]) : undefined;
        for (const answer of piece?.answers.slice(place - start) ?? []) {
          signal?.throwIfAborted();
          yield [points[place++], answer];
        }
        if (piece?.failure) throw errorFrom(piece.failure);
      }
      if (place === runCount) break;
      await delay(pauseMsAfter(performance.now() - startMs), undefined, { signal }).catch(() =>
        signal?.throwIfAborted(),
      );
      await array.tend();
    }
    isComplete = true;
    await array.letTasksExit();
  } finally {
    const isInterrupted = signal?.aborted === true;
    const isWorthKeeping = !isComplete || isInterrupted;
    const isCancelled = await array.cancel();
    // Its own failure would hide the one that ended the sweep.
    if (isWorthKeeping) await forgetFaults(folder, plan, isInterrupted).catch(() => undefined);
    const hasParts = (await folder.keptRanges().catch(() => [])).length > 0;
    if (isWorthKeeping && (hasParts || array.hasLeftLog || !isCancelled)) await release(folder);
    else await folder.remove();
    if (isWorthKeeping && hasParts)
      onNote?.(
        `${isCancelled ? 'No task is left in Slurm. ' : ''}The finished runs are kept in ${folder.path}; the same command goes on from them${opening.hasController ? ', given --resume and an unchanged controller' : ''}.`,
      );
  }
}
