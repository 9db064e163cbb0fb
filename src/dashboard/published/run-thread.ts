// Runs as `pendulum run` does, apart from the run that the page shows.
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { runScenario } from '../../lab/runs/run-scenario.js';
import { serveCalls } from './thread-calls.js';

export function serveRuns(): void {
  serveCalls(async function* ({ request }) {
    yield await runScenario(request as ScenarioInput);
  });
}
