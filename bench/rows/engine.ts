// The engine in this process: time, events, the collision pipeline, and a report of every collision.
import { LOCAL_FLIGHTS } from '../../dist/collision/steps.js';
import { applyCommand } from '../../dist/engine/commands.js';
import { Simulation } from '../../dist/engine/simulation.js';
import { parse } from '../../dist/scenario/fields.js';
import { Resolver } from '../../dist/scenario/resolver.js';
import { scenarioSchema } from '../../dist/scenario/schema.js';
import { scenarioOf } from './scenes.js';

export function create(pendulums) {
  const resolver = new Resolver();
  const scenario = resolver.accept(resolver.scenario(parse(scenarioSchema, scenarioOf(pendulums), 'scenario')));
  const simulation = applyCommand(Simulation.load(scenario), { type: 'start', isManual: true, timeScale: 1 });
  return {
    advance(ticks) {
      const target = { tick: simulation.now.tick + ticks, thirds: 0 };
      while (simulation.now.tick < target.tick) {
        simulation.tick(target, LOCAL_FLIGHTS);
        simulation.takeNews();
      }
    },
    swings: () => simulation.state({ limit: Infinity }).pendulums,
    hash: () => simulation.state({ limit: 0 }).stateHash,
  };
}
