// The outcomes of some points of the grid, as plain data that a thread can send.
import { type ErrorCode, PendulumError } from '../../core/basics/errors.js';
import type { GridPoint } from './grid.js';
import type { Outcome, SweepPlan } from './run-one-point.js';

export type Answer = Outcome | { code: ErrorCode; message: string };

export function answersAt(plan: SweepPlan, points: GridPoint[]): Promise<Answer[]> {
  return runAll(plan, points).catch((error: unknown) => points.map(() => failureOf(error)));
}

/** One after the other, each from the end of the last. */
export async function* carriedAnswers(plan: SweepPlan, points: GridPoint[]): AsyncGenerator<[GridPoint, Answer]> {
  const { outcomeAt } = await import('./run-one-point.js');
  let carried: Outcome['end'];
  for (const [index, point] of points.entries()) {
    const answer = await outcomeAt(plan, point, carried).catch(failureOf);
    if ('rows' in answer) {
      const direction = index < points.length / 2 ? 'up' : 'down';
      answer.rows = answer.rows.map((row) => ({ direction, ...row }));
      carried = answer.end;
    }
    yield [point, answer];
  }
}

function failureOf(error: unknown): Answer {
  if (!(error instanceof PendulumError)) throw error;
  return { code: error.code, message: error.message };
}

async function runAll(plan: SweepPlan, points: GridPoint[]): Promise<Answer[]> {
  // Loaded here, so that a kernel that cannot start is reported like any other failure.
  const { outcomeAt } = await import('./run-one-point.js');
  const { outcomesSideBySide } = await import('./side-by-side.js');
  const answers: Answer[] =
    (plan.isSideBySide && points.length > 1 ? await outcomesSideBySide(plan, points) : undefined) ?? [];
  for (const point of points.slice(answers.length)) answers.push(await outcomeAt(plan, point).catch(failureOf));
  return answers;
}
