// What is wrong with a scenario or a simulation, including what only placing its bodies shows.
import { overlapWarningsAhead } from '../engine/reports/encounter-reports.js';
import { checkInstruments } from '../engine/control-loop/command-checks.js';
import { gravestFirst } from '../engine/reports/run-warnings.js';
import { Simulation } from '../engine/simulation.js';
import { requireVertices, verticesInScenario } from '../engine/limits/scene-size.js';
import { requirePace, startingPaceOf } from '../engine/limits/total-speed-limit.js';
import { sceneOf } from '../engine/find-in-world.js';
import { PendulumError } from '../basics/errors.js';
import { bodiesAddedBy } from '../model/event-kinds.js';
import { itemsInForces } from '../model/force.js';
import { DEFAULT_LOOP } from '../model/control-loop-types.js';
import type { Scenario } from '../model/scenario.js';
import { COST, foresee } from '../basics/work-budget.js';
import { eventWarnings } from './warnings/event-warnings.js';
import { check, shortened } from './input-checks.js';
import { Resolver } from './fill-defaults.js';
import { type ScenarioFields, scenarioSchema } from './schema.js';
import { sliderErrorsOf } from './presentation/sliders.js';

export interface Accepted {
  scenario: Scenario;
  /** As loaded, since only that shows the overlaps. Use it in place of loading the scenario again. */
  simulation: Simulation;
  warnings: string[];
}

function itemsInFormulas({ forces = [], events = [] }: ScenarioFields): number {
  return itemsInForces([...forces, ...events.flatMap(({ addForce }) => addForce ?? [])]);
}

/** For a scenario that is to be kept. A question may leave out what its sliders move, and so takes `accepted`. */
export function acceptedWithSliders(input: ScenarioFields, resolver = new Resolver()): Accepted {
  resolver.errors.push(...sliderErrorsOf(input));
  return accepted(input, resolver);
}

export function accepted(input: ScenarioFields, resolver: Resolver): Accepted {
  const { pendulums = [], obstacles = [], events = [], carts = [], springs = [], pegs = [], defaults } = input;
  const pegCount = pegs.length + events.filter(({ addPeg }) => addPeg).length;
  foresee(COST.boxTest * pegCount * (pendulums.length + events.length + pegs.length));
  foresee(COST.item * (pendulums.length + obstacles.length + events.length) * (1 + (defaults?.vertices?.length ?? 0)));
  foresee(COST.item * (carts.length + springs.length + itemsInFormulas(input)));
  const scenario = resolver.accept(resolver.scenario(input));
  requireVertices(verticesInScenario(scenario));
  const bodies = [...scenario.pendulums, ...scenario.carts, ...bodiesAddedBy(scenario.events)];
  checkInstruments(bodies, (scenario.control ?? DEFAULT_LOOP).rate);
  requirePace(startingPaceOf(scenario.pendulums));
  const simulation = Simulation.load(scenario);
  return {
    scenario,
    simulation,
    warnings: shortened([...resolver.warnings, ...overlapWarningsAhead(simulation.world)]),
  };
}

export function problemsOfScenario(input: unknown): { errors: string[]; warnings: string[] } {
  const { value, errors } = check(scenarioSchema, input, 'scenario');
  if (errors) return { errors, warnings: [] };
  const resolver = new Resolver();
  try {
    return { errors: [], warnings: acceptedWithSliders(value, resolver).warnings };
  } catch (error) {
    if (!(error instanceof PendulumError)) throw error;
    return {
      errors: resolver.errors.length > 0 ? resolver.errors : [error.message],
      warnings: shortened(resolver.warnings),
    };
  }
}

export function problemsOfSimulation({ world, events, scenario, control }: Simulation): {
  errors: string[];
  warnings: string[];
} {
  const { bodies } = world;
  const resolver = Resolver.trustingUnits();
  for (const slot of bodies.pendulumSlots) {
    // A run may take a pendulum where it could not have started.
    const unbounded = { stretch: undefined, pump: undefined, minAngle: undefined, maxAngle: undefined };
    resolver.pendulum({ ...world.pendulumIn(slot), ...unbounded }, `pendulum ${bodies.rank[slot]}`);
  }
  const pending = [...events.listFrom()]
    .filter(({ record }) => record.status === 'pending')
    .map(({ record }) => ({ name: `event ${record.id}`, event: record.event }));
  const warnings = [
    ...gravestFirst(control.warnings),
    ...resolver.warnings,
    ...overlapWarningsAhead(world),
    ...eventWarnings(pending, sceneOf(world), scenario.maxTime),
  ];
  return { errors: resolver.errors, warnings: shortened(warnings) };
}
