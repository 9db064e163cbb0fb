// A thread that answers each point of the grid with the outcome of its run.
import { parentPort, workerData } from 'node:worker_threads';
import { runScenario } from '../../library/run-scenario.js';
import { type ErrorCode, PendulumError } from '../../model/errors.js';
import type { ScenarioInput } from '../../scenario/schema.js';
import type { Target } from './axis.js';
import { type GridPoint, scenarioAt } from './grid.js';
import { type Row, rowsOf } from './rows.js';

export interface SweepPlan {
  scenario: ScenarioInput;
  targets: Target[];
}

export type Outcome = { rows: Row[]; warnings: string[] } | { code: ErrorCode; message: string };

const { scenario, targets } = workerData as SweepPlan;

async function outcomeAt(point: GridPoint): Promise<Outcome> {
  try {
    const result = await runScenario(scenarioAt(scenario, targets, point));
    return { rows: rowsOf(result), warnings: result.warnings };
  } catch (error) {
    if (!(error instanceof PendulumError)) throw error;
    return { code: error.code, message: error.message };
  }
}

parentPort?.on('message', (point: GridPoint) => {
  void outcomeAt(point).then((outcome) => parentPort?.postMessage(outcome));
});
