import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { type Answer, carriedAnswers } from '../../lab/sweeps/batch-of-outcomes.js';

/** Batches ahead of the earliest unfinished one, for each thread, so that one slow run does not idle the others. */
const BATCHES_AHEAD = 32;
const MOST_RUNS_SIDE_BY_SIDE = 64;

function batchesOf({ isSideBySide }: SweepPlan, points: GridPoint[], threadCount: number): GridPoint[][] {
  const size = isSideBySide ? Math.min(MOST_RUNS_SIDE_BY_SIDE, Math.ceil(points.length / threadCount)) : 1;
  return Array.from({ length: points.length && Math.ceil(points.length / size) }, (_, at) =>
    points.slice(at * size, (at + 1) * size),
  );
}

/** In the order of the points, whichever finishes first. */
export async function* answersOnThreads(
  plan: SweepPlan,
  points: GridPoint[],
  threadCount = availableParallelism(),
  signal?: AbortSignal,
) {
  if (plan.options.carry) {
    yield* carriedAnswers(plan, points);
    return;
  }
  const batches = batchesOf(plan, points, threadCount);
  const workers = Array.from(
    { length: Math.min(threadCount, batches.length) },
    // The program's own flags, such as --input-type, may not suit a thread.
    () => new Worker(new URL('worker.js', import.meta.url), { workerData: plan, execArgv: [] }),
  );
  const idle = [...workers];
  const waiting: ((worker: Worker) => void)[] = [];
  const run = async (batch: GridPoint[]): Promise<[GridPoint, Answer][]> => {
    const worker = idle.pop() ?? (await new Promise<Worker>((resolve) => waiting.push(resolve)));
    worker.postMessage(batch);
    // A signal of its own, since Node warns of more than ten listeners on one.
    const [answers] = (await once(worker, 'message', { signal: signal && AbortSignal.any([signal]) })) as [Answer[]];
    const next = waiting.shift();
    if (next) next(worker);
    else idle.push(worker);
    return batch.map((point, index) => [point, answers[index]]);
  };
  try {
    const concurrency = BATCHES_AHEAD * threadCount;
    for await (const done of Readable.from(batches).map(run, { concurrency })) yield* done as [GridPoint, Answer][];
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
