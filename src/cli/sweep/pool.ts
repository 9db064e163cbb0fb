import { once } from 'node:events';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { GridPoint } from './grid.js';
import type { SweepPlan } from './outcome.js';
import type { Answer } from './worker.js';

/** Runs ahead of the earliest unfinished one, for each thread, so that one slow run does not idle the others. */
const RUNS_AHEAD = 32;

/** In the order of the points, whichever finishes first. */
export async function* outcomesOf(plan: SweepPlan, points: GridPoint[], threadCount: number) {
  const workers = Array.from(
    { length: Math.min(threadCount, points.length) },
    () => new Worker(new URL('worker.js', import.meta.url), { workerData: plan }),
  );
  const idle = [...workers];
  const waiting: ((worker: Worker) => void)[] = [];
  const run = async (point: GridPoint): Promise<[GridPoint, Answer]> => {
    const worker = idle.pop() ?? (await new Promise<Worker>((resolve) => waiting.push(resolve)));
    worker.postMessage(point);
    const [outcome] = (await once(worker, 'message')) as [Answer];
    const next = waiting.shift();
    if (next) next(worker);
    else idle.push(worker);
    return [point, outcome];
  };
  try {
    const concurrency = RUNS_AHEAD * threadCount;
    yield* Readable.from(points).map(run, { concurrency }) as AsyncIterable<[GridPoint, Answer]>;
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
