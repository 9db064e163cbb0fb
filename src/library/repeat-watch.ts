import type { Simulation } from '../engine/simulation.js';
import { cyclesToRepeat, type CycleState, STATES_FOR_A_REPEAT } from '../model/repeat.js';
import type { Measures } from '../model/swings.js';
import { sampleRate } from '../scenario/schema.js';
import { drivenPendulums } from './drives.js';
import type { Sampler } from './types.js';

/** The run halts for each of them. */
const MOST_FREQUENCIES = 64;

/** Finds after how many drive cycles each driven pendulum repeats, from the end of a run. */
export class RepeatWatch {
  readonly samplers: Sampler[];
  private readonly records = new Map<number, { frequency: number; states: CycleState[] }>();
  private frequenciesAtEnd: Map<number, number> | undefined;

  constructor(private readonly simulation: Simulation) {
    const drives = [...drivenPendulums(simulation.world.bodies)].slice(0, MOST_FREQUENCIES);
    const { maxTime } = simulation.scenario;
    // A drive that does not complete a cycle gives nothing to compare.
    this.samplers = drives
      .filter(([frequency]) => frequency * maxTime >= 1 && sampleRate.safeParse(frequency).success)
      .map(([frequency, ids]) => {
        for (const id of ids) this.records.set(id, { frequency, states: [] });
        return {
          rate: frequency,
          fromTime: Math.max(0, maxTime - STATES_FOR_A_REPEAT / frequency),
          pendulums: ids,
          onSample: ({ pendulums }) => {
            for (const { id, angle, angularVelocity } of pendulums)
              this.records.get(id)?.states.push([angle, angularVelocity / (2 * Math.PI * frequency)]);
          },
        };
      });
  }

  /** Call it at the end. It has nothing for a pendulum whose drive an event has changed. */
  of(id: number): Pick<Measures, 'repeatCycles' | 'repeatPeriod'> | undefined {
    const record = this.records.get(id);
    if (!record) return undefined;
    this.frequenciesAtEnd ??= new Map(
      [...drivenPendulums(this.simulation.world.bodies)].flatMap(([hertz, ids]) => ids.map((each) => [each, hertz])),
    );
    if (record.frequency !== this.frequenciesAtEnd.get(id)) return undefined;
    const repeatCycles = cyclesToRepeat(record.states);
    return { repeatCycles, ...(repeatCycles > 0 && { repeatPeriod: repeatCycles / record.frequency }) };
  }
}
