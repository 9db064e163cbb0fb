import { Simulation, type SimulationSnapshot } from '../../core/engine/simulation.js';
import { parseEventFile } from '../../core/scenario/file/event-file.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import { SteppedSimulation } from '../../library/stepped-simulation.js';
import { heldBy, hold } from '../held.js';
import { readSource, scenarioIn, type Source, warningsOf } from './scenario-source.js';

interface Saved {
  snapshot: SimulationSnapshot;
  warnings: string[];
}

class HeldSimulation {
  readonly #local: LocalEngine;
  readonly #simulation: SteppedSimulation;
  readonly #written: { warnings: string[] };

  constructor(local: LocalEngine, warnings: string[], given?: object) {
    this.#local = local;
    this.#simulation = new SteppedSimulation(local, given);
    this.#written = { warnings };
  }

  /** As text, which Python only keeps. */
  save = () => JSON.stringify({ snapshot: this.#local.simulation.snapshot(), warnings: this.state().warnings });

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

export function openSimulation({ source, saved }: { source: Source; saved: string | null }): number {
  if (saved === null) {
    const { scenario, warnings } = scenarioIn(source);
    return hold(new HeldSimulation(new LocalEngine(scenario), warnings, scenario));
  }
  const { snapshot, warnings } = JSON.parse(saved) as Saved;
  return hold(new HeldSimulation(new LocalEngine(Simulation.restore(snapshot)), warnings));
}

export function onSimulation(request: { handle: number; method: keyof HeldSimulation; argument: never }): unknown {
  return (heldBy(request.handle) as HeldSimulation)[request.method](request.argument);
}
