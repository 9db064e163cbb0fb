import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { errorFrom } from '../../core/basics/errors.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { type Answer, carriedAnswers } from '../../lab/sweeps/batch-of-outcomes.js';
import { controlledAnswerAt } from './controlled-answers.js';
import type { Order, Reply } from './worker.js';

/** Batches ahead of the earliest unfinished one, for each thread, so that one slow run does not idle the others. */
const BATCHES_AHEAD = 32;
const MOST_RUNS_SIDE_BY_SIDE = 64;

function batchesOf({ isSideBySide }: SweepPlan, points: GridPoint[], threadCount: number): GridPoint[][] {
  const size = isSideBySide ? Math.min(MOST_RUNS_SIDE_BY_SIDE, Math.ceil(points.length / threadCount)) : 1;
  return Array.from({ length: points.length && Math.ceil(points.length / size) }, (_, at) =>
    points.slice(at * size, (at + 1) * size),
  );
}

/** A thread with a program is let end it, since a terminated one would leave a zombie. */
async function endAll(workers: Worker[], hasPrograms: boolean): Promise<void> {
  const end = (worker: Worker) => {
    if (!hasPrograms || worker.threadId < 0) return worker.terminate();
    worker.postMessage('stop' satisfies Order);
    return once(worker, 'exit');
  };
  await Promise.all(workers.map(end));
}

/** In the order of the points, whichever finishes first. */
export async function* answersOnThreads(
  plan: SweepPlan,
  points: GridPoint[],
  threadCount = availableParallelism(),
  signal?: AbortSignal,
): AsyncGenerator<[GridPoint, Answer]> {
  const { controller } = plan.options;
  if (typeof controller === 'function') {
    for (const point of points) yield [point, await controlledAnswerAt(plan, point, controller, signal)];
    return;
  }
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
    const [answers] = (await once(worker, 'message', { signal: signal && AbortSignal.any([signal]) })) as [Reply];
    if (!Array.isArray(answers)) throw errorFrom(answers);
    const next = waiting.shift();
    if (next) next(worker);
    else idle.push(worker);
    return batch.map((point, index) => [point, answers[index]]);
  };
  try {
    const concurrency = BATCHES_AHEAD * threadCount;
    for await (const done of Readable.from(batches).map(run, { concurrency })) yield* done as [GridPoint, Answer][];
  } finally {
    await endAll(workers, controller !== undefined);
  }
}
