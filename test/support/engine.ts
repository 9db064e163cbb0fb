import { LOCAL_FLIGHTS } from '../../src/core/dynamics/begin-and-finish-tick.js';
import { checkCommand } from '../../src/core/engine/command-checks.js';
import { applyCommand } from '../../src/core/engine/commands.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { PENDULUM_NUMBERS, pendulumWith } from '../../src/core/model/pendulum-fields.js';
import { compareInstants, instantOf } from '../../src/core/basics/time.js';
import { parse } from '../../src/core/scenario/input-checks.js';
import { Resolver } from '../../src/core/scenario/fill-defaults.js';
import { scenarioSchema } from '../../src/core/scenario/schema.js';

export function resolveScenario(input) {
  const resolver = new Resolver();
  return resolver.accept(resolver.scenario(parse(scenarioSchema, input, 'scenario')));
}

/** A lone pendulum as an order carries it. */
export function packedRow(row, id, fields) {
  const pendulum = pendulumWith(id, fields);
  return [row, id, ...PENDULUM_NUMBERS.map((field) => pendulum[field])];
}

/** The engine alone, started, with no coordinator around it. It keeps every collision and stop. */
export class EngineRun {
  collisions = [];
  stops = [];

  constructor(public simulation) {}

  static start(scenario) {
    const run = new EngineRun(Simulation.load(resolveScenario({ maxTime: 0, ...scenario })));
    return run.apply({ type: 'start', isManual: true, timeScale: 1 });
  }

  apply(command) {
    checkCommand(this.simulation, command);
    this.simulation = applyCommand(this.simulation, command);
    return this.takeNews();
  }

  /** To a time in seconds, or an instant. */
  to(time) {
    const target = typeof time === 'number' ? instantOf(time) : time;
    const { simulation } = this;
    while (
      simulation.control.isReturnDue ||
      (simulation.control.isRunning && compareInstants(simulation.now, target) < 0)
    ) {
      simulation.tick(target, LOCAL_FLIGHTS);
      this.takeNews();
    }
    return this;
  }

  state() {
    return this.simulation.state();
  }

  /** A run that goes on from here, after a trip through JSON. */
  restored() {
    return new EngineRun(Simulation.restore(JSON.parse(JSON.stringify(this.simulation.snapshot()))));
  }

  private takeNews() {
    const news = this.simulation.takeNews();
    for (const collision of news?.collisions ?? []) this.collisions.push(collision);
    if (news?.stopFor.length) this.stops.push(news.stopFor);
    return this;
  }
}
