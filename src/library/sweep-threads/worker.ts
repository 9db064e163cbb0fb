// A thread that answers some points of a sweep's grid.
import { parentPort, workerData } from 'node:worker_threads';
import { answersAt } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';

parentPort?.on('message', (points: GridPoint[]) => {
  void answersAt(workerData as SweepPlan, points).then((answers) => parentPort?.postMessage(answers));
});
