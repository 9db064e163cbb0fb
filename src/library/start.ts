import { accepted } from '../coordinator/calls/scenario-calls.js';
import { applyCommand } from '../engine/commands.js';
import { Simulation } from '../engine/simulation.js';
import { parse } from '../scenario/fields.js';
import { type ScenarioInput, scenarioSchema } from '../scenario/schema.js';

/** The engine alone, checked and started as a master would, with nothing around it to pace or hold it. */
export function startEngine(input: ScenarioInput): { engine: Simulation; warnings: string[] } {
  const { scenario, warnings } = accepted(parse(scenarioSchema, input, 'the scenario'));
  const { participants } = scenario;
  if (participants.length > 0) {
    warnings.push(
      `participants (${participants.join(', ')}) were left out: they can answer only on a cluster, with \`pendulum run --server\``,
    );
  }
  return { engine: applyCommand(Simulation.load(scenario), { type: 'start', isManual: true, timeScale: 1 }), warnings };
}
