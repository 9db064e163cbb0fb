// One task of a sweep's job array. Its arguments are the shared folder, and the range of each task.
// It saves its answers as it goes, so that a repeat after a time limit or a preemption starts where it had got to.
import { setTimeout as delay } from 'node:timers/promises';
import { type Failure, failureIn, PendulumError } from '../../core/basics/errors.js';
import type { Answer } from '../../lab/sweeps/batch-of-outcomes.js';
import { gapsIn, rangeIn, type RunRange } from '../../lab/sweeps/run-ranges.js';
import { tellsOfSignal } from '../controller-program/controller-program.js';
import { answersOnThreads } from '../sweep-threads/pool.js';
import { SharedFolder, type Work } from './shared-folder.js';
import { buildDigest } from './sweep-identity.js';

const LEAST_SAVE_MS = 1000;
/** Of the time so far. That much may be lost, and a day's task writes only some fifty files. */
const SAVE_SHARE = 0.25;
const MOST_UNSAVED_ROWS = 200_000;
/** Slurm may signal a controller just before this process. Its death must not be saved as a run's result. */
const SIGNAL_SPREAD_MS = 300;
/** On a busy node the two may be seconds apart. Only a save with such a death in it need wait that long. */
const WIDEST_SIGNAL_SPREAD_MS = 10_000;

function messagesIn(answer: Answer): string[] {
  if ('code' in answer) return [answer.message];
  return [...answer.warnings, ...(answer.judgement?.failures.map(({ message }) => message) ?? [])];
}

async function answer(folder: SharedFolder, { plan, points }: Work, [start, end]: RunRange): Promise<void> {
  const { carry, controller } = plan.options;
  let unsaved = { start, answers: [] as Answer[], rowCount: 0, dueMs: performance.now() + LEAST_SAVE_MS };
  const save = async (to: number, failure?: Failure) => {
    if (controller !== undefined)
      await delay(unsaved.answers.flatMap(messagesIn).some(tellsOfSignal) ? WIDEST_SIGNAL_SPREAD_MS : SIGNAL_SPREAD_MS);
    await folder.writePiece([unsaved.start, to], { answers: unsaved.answers, failure });
    const dueMs = performance.now() + Math.max(LEAST_SAVE_MS, SAVE_SHARE * performance.now());
    unsaved = { start: to, answers: [], rowCount: 0, dueMs };
  };
  const answers = answersOnThreads(plan, points.slice(start, end), Number(process.env.SLURM_CPUS_PER_TASK ?? 1));
  for (;;) {
    const next = await answers.next().catch((error: unknown) => {
      if (error instanceof PendulumError) return failureIn(error);
      throw error;
    });
    if ('code' in next) return save(end, next);
    if (next.done) return unsaved.start < end ? save(end) : undefined;
    const [, latest] = next.value;
    unsaved.answers.push(latest);
    unsaved.rowCount += 'rows' in latest ? latest.rows.length : 0;
    const isDue = performance.now() >= unsaved.dueMs || unsaved.rowCount >= MOST_UNSAVED_ROWS;
    // Carried runs cannot be taken up in the middle.
    if (isDue && !carry) await save(unsaved.start + unsaved.answers.length);
  }
}

const [path, ...ranges] = process.argv.slice(2);
const folder = new SharedFolder(path);
const work = await folder.readWork();
if (work.build !== buildDigest()) {
  console.error('pendulum-cluster or Node is not the same here as when and where the sweep was submitted');
  process.exit(1);
}
if (work.plan.options.controller !== undefined) process.chdir(work.directory);
const own = rangeIn(ranges[Number(process.env.SLURM_ARRAY_TASK_ID)]);
for (const gap of gapsIn(own, await folder.finishedRanges())) await answer(folder, work, gap);
