// A thread that answers some points of a sweep's grid.
import { parentPort, workerData } from 'node:worker_threads';
import { type Failure, failureIn, PendulumError } from '../../core/basics/errors.js';
import { type Answer, answersAt } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { controlledAnswerAt } from './controlled-answers.js';

export type Order = GridPoint[] | 'stop';
/** A failure is the whole sweep's. */
export type Reply = Answer[] | Failure;

const plan = workerData as SweepPlan;
const stop = new AbortController();

async function replyTo(points: GridPoint[]): Promise<Reply> {
  const { controller } = plan.options;
  if (controller === undefined) return answersAt(plan, points);
  try {
    const answers = [];
    for (const point of points) answers.push(await controlledAnswerAt(plan, point, controller, stop.signal));
    return answers;
  } catch (error) {
    if (error instanceof PendulumError) return failureIn(error);
    throw error;
  }
}

parentPort?.on('message', (order: Order) => {
  if (order !== 'stop') return void replyTo(order).then((reply) => parentPort?.postMessage(reply));
  stop.abort(new PendulumError('CANCELLED', 'the sweep has ended'));
  parentPort?.close();
});
