// A thread that answers some points of the grid with the outcomes of their runs.
import { parentPort, workerData } from 'node:worker_threads';
import { type ErrorCode, PendulumError } from '../../model/errors.js';
import type { GridPoint } from './grid.js';
import { type Outcome, outcomeAt, type SweepPlan } from './outcome.js';
import { outcomesSideBySide } from './side-by-side.js';

export type Answer = Outcome | { code: ErrorCode; message: string };

function failureOf(error: unknown): Answer {
  if (!(error instanceof PendulumError)) throw error;
  return { code: error.code, message: error.message };
}

async function answersAt(plan: SweepPlan, points: GridPoint[]): Promise<Answer[]> {
  const answers: Answer[] = (points.length > 1 ? await outcomesSideBySide(plan, points) : undefined) ?? [];
  for (const point of points.slice(answers.length)) answers.push(await outcomeAt(plan, point).catch(failureOf));
  return answers;
}

parentPort?.on('message', (points: GridPoint[]) => {
  void answersAt(workerData as SweepPlan, points).then((answers) => parentPort?.postMessage(answers));
});
