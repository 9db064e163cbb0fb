import type { ScenarioInput } from '../core/scenario/schema.js';
import { LocalEngine } from '../lab/runs/in-process-engine.js';
import { SteppedSimulation } from './stepped-simulation.js';

/** A simulation in this process, whose time moves only in `advance` and `step`. */
export class Simulation extends SteppedSimulation {
  constructor(scenario: ScenarioInput) {
    super(new LocalEngine(scenario), scenario);
  }
}
