// Work that would freeze the page, done in a thread of its own.
import { fit } from '../../lab/fit/fit.js';
import { runScenario } from '../../lab/runs/run-scenario.js';
import { settledCycleOf } from '../panels/section/settled-cycle.js';
import { serveCalls } from '../threads/thread-calls.js';

const JOBS = { fit, runScenario, settledCycleOf };

export type Jobs = typeof JOBS;

export function serveJobs(): void {
  serveCalls(async function* ({ method, request }) {
    yield await JOBS[method as keyof Jobs](request as never);
  });
}
