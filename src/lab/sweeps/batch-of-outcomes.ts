// The outcomes of some points of the grid, as plain data that a thread can send.
import { type ErrorCode, PendulumError } from '../../core/basics/errors.js';
import type { GridPoint } from './grid.js';
import type { Outcome, SweepPlan } from './run-one-point.js';

export type Answer = Outcome | { code: ErrorCode; message: string };

export function answersAt(plan: SweepPlan, points: GridPoint[]): Promise<Answer[]> {
  return runAll(plan, points).catch((error: unknown) => points.map(() => failureOf(error)));
}

function failureOf(error: unknown): Answer {
  if (!(error instanceof PendulumError)) throw error;
  return { code: error.code, message: error.message };
}

async function runAll(plan: SweepPlan, points: GridPoint[]): Promise<Answer[]> {
  // Loaded here, so that a kernel that cannot start is reported like any other failure.
  const { outcomeAt } = await import('./run-one-point.js');
  const { outcomesSideBySide } = await import('./batch-lone-pendulums.js');
  const answers: Answer[] = (points.length > 1 ? await outcomesSideBySide(plan, points) : undefined) ?? [];
  for (const point of points.slice(answers.length)) answers.push(await outcomeAt(plan, point).catch(failureOf));
  return answers;
}
