// A thread that answers some points of the grid with the outcomes of their runs.
import { parentPort, workerData } from 'node:worker_threads';
import { type ErrorCode, PendulumError } from '../../core/basics/errors.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { Outcome, SweepPlan } from '../../lab/sweeps/outcome.js';

export type Answer = Outcome | { code: ErrorCode; message: string };

function failureOf(error: unknown): Answer {
  if (!(error instanceof PendulumError)) throw error;
  return { code: error.code, message: error.message };
}

async function answersAt(plan: SweepPlan, points: GridPoint[]): Promise<Answer[]> {
  // Loaded here, so that a kernel that cannot start is reported like any other failure.
  const { outcomeAt } = await import('../../lab/sweeps/outcome.js');
  const { outcomesSideBySide } = await import('../../lab/sweeps/side-by-side.js');
  const answers: Answer[] = (points.length > 1 ? await outcomesSideBySide(plan, points) : undefined) ?? [];
  for (const point of points.slice(answers.length)) answers.push(await outcomeAt(plan, point).catch(failureOf));
  return answers;
}

parentPort?.on('message', (points: GridPoint[]) => {
  void answersAt(workerData as SweepPlan, points)
    .catch((error: unknown) => points.map(() => failureOf(error)))
    .then((answers) => parentPort?.postMessage(answers));
});
