import { Replay } from '../../engine/replay.js';
import { Simulation } from '../../engine/simulation.js';
import { LISTED } from '../../model/limits.js';
import type { EngineState, StateFilter } from '../../model/reports.js';
import { compareInstants, printableInstantOf, secondsOf, type Target } from '../../model/time.js';
import { untilCalled } from '../simulation/change-signal.js';
import type { History } from './history.js';
import type { Clock } from '../ports.js';
import { checkpointFor, lastInstantOf } from './journey.js';

/** How long it may compute before the simulations get their turn. */
const SLICE_MS = 2;

export type Sample = Pick<EngineState, 'time' | 'pendulums' | 'energy' | 'stateHash' | 'nextId'>;

export interface Sampling {
  from: Target;
  to: Target;
  rate: number;
  filter?: StateFilter;
}

/** The past is read at once, so that what happens to the simulation meanwhile does not show in the samples. */
export function sampleTrajectory(
  history: History,
  { from, to, rate, filter }: Sampling,
  clock: Clock,
  signal: AbortSignal,
): AsyncGenerator<Sample> {
  const present = history.simulation.now;
  const checkpoint = checkpointFor(history, from);
  const entries = history.past.entriesAfter(checkpoint, lastInstantOf(to));
  const replay = new Replay(Simulation.restore(checkpoint.snapshot), entries);
  return (async function* () {
    let sliceEndMs = clock.monotonicMs() + SLICE_MS;
    for (let count = 0, at = from; (count === 0 || compareInstants(at, to) <= 0) && !signal.aborted;) {
      if (clock.monotonicMs() >= sliceEndMs) {
        await untilCalled(signal, (wake) => clock.after(0, wake));
        sliceEndMs = clock.monotonicMs() + SLICE_MS;
      }
      if (replay.stepToGiven(at, present)) continue;
      yield* messagesOf(replay.simulation.state({ ...filter, limit: filter?.limit ?? Infinity }));
      at = printableInstantOf(secondsOf(from) + ++count / rate);
    }
  })();
}

function* messagesOf({ time, pendulums, energy, stateHash, nextId: firstUnwantedId }: EngineState): Generator<Sample> {
  for (let start = 0; start === 0 || start < pendulums.length; start += LISTED.pendulums) {
    const end = start + LISTED.pendulums;
    const nextId = pendulums.at(end)?.id ?? firstUnwantedId;
    yield { time, pendulums: pendulums.slice(start, end), energy, stateHash, ...(nextId !== undefined && { nextId }) };
  }
}
