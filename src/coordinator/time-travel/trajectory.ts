import { Replay } from '../../engine/replay.js';
import { Simulation } from '../../engine/simulation.js';
import type { EngineState, StateFilter } from '../../model/reports.js';
import { compareInstants, instantOf, secondsOf, type Instant } from '../../model/time.js';
import { untilCalled } from '../beacon.js';
import type { Clock } from '../ports.js';
import type { Past } from './past.js';

/** How long it may compute before the simulations get their turn. */
const SLICE_MS = 2;

export type Sample = Pick<EngineState, 'time' | 'pendulums' | 'energy' | 'stateHash'>;

export interface Sampling {
  from: Instant;
  to: Instant;
  rate: number;
  filter?: StateFilter;
}

/** The past is read at once, so that what happens to the simulation meanwhile does not show in the samples. */
export function sampleTrajectory(
  past: Past,
  { from, to, rate, filter }: Sampling,
  clock: Clock,
  signal: AbortSignal,
): AsyncGenerator<Sample> {
  const checkpoint = past.exactCheckpointBy(from);
  const replay = new Replay(Simulation.restore(checkpoint.snapshot), past.entriesAfter(checkpoint, to));
  return (async function* () {
    let sliceEndMs = clock.monotonicMs() + SLICE_MS;
    for (let count = 0, at = from; compareInstants(at, to) <= 0 && !signal.aborted;) {
      if (clock.monotonicMs() >= sliceEndMs) {
        await untilCalled(signal, (wake) => clock.after(0, wake));
        sliceEndMs = clock.monotonicMs() + SLICE_MS;
      }
      if (replay.step(at)) continue;
      const { time, pendulums, energy, stateHash } = replay.simulation.state(filter);
      yield { time, pendulums, energy, stateHash };
      at = instantOf(secondsOf(from) + ++count / rate);
    }
  })();
}
