import { parseEventFile } from '../../core/scenario/file/event-file.js';
import { Simulation } from '../../library/simulation.js';
import { heldBy, hold } from '../held.js';
import { readSource, scenarioIn, type Source, warningsOf } from './scenario-source.js';

class HeldSimulation {
  readonly #simulation: Simulation;
  readonly #written: { warnings: string[] };

  constructor(source: Source) {
    const file = scenarioIn(source);
    this.#simulation = new Simulation(file.scenario);
    this.#written = { warnings: file.warnings };
  }

  advance = (seconds: never) => this.#simulation.advance(seconds);
  step = (request: never) => this.#simulation.step(request);
  sample = () => this.#simulation.sample();
  command = (answer: never) => this.#simulation.command(answer);

  addEvents = (source: Source) => {
    const { events, warnings } = readSource(parseEventFile, source);
    const records = this.#simulation.addEvents(events);
    this.#written.warnings.push(...warnings);
    return records;
  };

  state = () => {
    const state = this.#simulation.state();
    return { ...state, warnings: warningsOf(this.#written, state) };
  };
}

export const openSimulation = ({ source }: { source: Source }): number => hold(new HeldSimulation(source));

export function onSimulation(request: { handle: number; method: keyof HeldSimulation; argument: never }): unknown {
  return (heldBy(request.handle) as HeldSimulation)[request.method](request.argument);
}
