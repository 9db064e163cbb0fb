// Runs of a sweep in the calling thread, each with the plan's controller.
import { type Answer, answersAt } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import type { Controller } from '../../lab/runs/types.js';
import { withControllerProgram } from '../controller-program/controller-program.js';

export async function controlledAnswerAt(
  plan: SweepPlan,
  point: GridPoint,
  given: string | Controller,
  signal?: AbortSignal,
): Promise<Answer> {
  const run = (controller: Controller) => answersAt({ ...plan, options: { ...plan.options, controller } }, [point]);
  const [answer] = await (typeof given === 'string'
    ? withControllerProgram(given, { wait: plan.options.wait, signal }, run)
    : run((sample) => {
        signal?.throwIfAborted();
        return given(sample);
      }));
  return answer;
}
