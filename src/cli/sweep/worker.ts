// A thread that answers each point of the grid with the outcome of its run.
import { parentPort, workerData } from 'node:worker_threads';
import { type ErrorCode, PendulumError } from '../../model/errors.js';
import type { GridPoint } from './grid.js';
import { type Outcome, outcomeAt, type SweepPlan } from './outcome.js';

export type Answer = Outcome | { code: ErrorCode; message: string };

function failureOf(error: unknown): Answer {
  if (!(error instanceof PendulumError)) throw error;
  return { code: error.code, message: error.message };
}

parentPort?.on('message', (point: GridPoint) => {
  void outcomeAt(workerData as SweepPlan, point)
    .catch(failureOf)
    .then((answer) => parentPort?.postMessage(answer));
});
