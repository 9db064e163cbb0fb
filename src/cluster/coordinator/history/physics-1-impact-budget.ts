// Physics version 1 had a default for `maxImpactsPerTick`, and went on where a run without one now pauses. Its past is
// replayed with that setting, which is how it ran, so that a wedged bob makes none of it unreachable.
import type { Replay } from '../../../core/engine/replay.js';
import type { Simulation } from '../../../core/engine/simulation.js';
import { present } from '../../../core/basics/without-undefined.js';

const VERSION_1 = { aboveRestitution: 0.9, maxImpactsPerTick: 5_000 };

/** The simulation has it only during the step, so whatever goes on from there has today's. */
export function withBudgetOf(physicsVersion: number, replay: Replay, step: () => boolean): boolean {
  const { maxImpactsPerTick, restitution } = replay.simulation.scenario;
  if (physicsVersion !== 1 || maxImpactsPerTick !== undefined || restitution <= VERSION_1.aboveRestitution)
    return step();
  setBudget(replay.simulation, VERSION_1.maxImpactsPerTick);
  try {
    return step();
  } finally {
    setBudget(replay.simulation, undefined);
  }
}

function setBudget(simulation: Simulation, maxImpactsPerTick: number | undefined): void {
  simulation.scenario = present({ ...simulation.scenario, maxImpactsPerTick });
  simulation.world.setRules(simulation.scenario);
}
