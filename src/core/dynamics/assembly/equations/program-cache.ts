// Programs are built from a topology alone, and kept for every mechanism that has it.
import { COST, spend } from '../../../basics/work-budget.js';
import { FIRST_ONLY } from '../../../series/graph-to-tape.js';
import { Program } from '../../../series/programs/interpret-then-compile.js';
import type { Structure } from '../build-parts.js';
import { FlightProgram } from './flight-program.js';
import { NewtonEuler } from './newton-euler.js';

/** Instructions, in each of the two caches. One that is in use stays alive whether or not it is kept here. */
const MOST_KEPT = 1_000_000;
/** Stands for what a program takes besides its instructions. */
const LEAST_SIZE = 2_000;

class Cache<Built extends { program: Program }> {
  /** The least recently used first. */
  private readonly byTopology = new Map<string, Built>();
  private size = 0;

  constructor(private readonly build: (structure: Structure) => Built) {}

  of(structure: Structure): Built {
    const { byTopology } = this;
    const topology = structure.topology();
    let built = byTopology.get(topology);
    if (built) byTopology.delete(topology);
    else {
      spend(COST.programEntry * structure.size);
      built = this.build(structure);
      for (const [oldest, { program }] of byTopology) {
        if (this.size + built.program.size <= MOST_KEPT) break;
        byTopology.delete(oldest);
        this.size -= LEAST_SIZE + program.size;
      }
      this.size += LEAST_SIZE + built.program.size;
    }
    byTopology.set(topology, built);
    return built;
  }
}

export const flightPrograms = new Cache((structure) => new FlightProgram(structure));

/** Leaves the elimination's factors after the inputs, row after row. */
export const factorPrograms = new Cache(({ coordinates, parts, ports }) => {
  const factors = new NewtonEuler(coordinates, parts).elimination.factors.flat();
  const outputs = factors.map((series, at) => ({ series, lead: FIRST_ONLY, cell: ports.inputs.length + at }));
  return { program: new Program({ outputs, cellCount: ports.inputs.length + outputs.length }) };
});
