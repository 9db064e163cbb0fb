// Where a packed step ends, and what it answers with: the same on a master and in one process.
import { type Instant, secondsOf } from '../../basics/time.js';
import { hashOf } from '../report-world-state.js';
import type { Simulation } from '../simulation.js';
import { type PackedStates, packedStatesOf } from './packed-states.js';

export const endOfPackedStep = (simulation: Simulation, seconds: number | undefined): Instant =>
  seconds === 0 ? simulation.now : simulation.endOfStep(seconds);

export function packedOutcomeOf(
  { world, loop, now }: Simulation,
  withHash = false,
): PackedStates & { time: number; stateHash?: string } {
  return {
    time: secondsOf(now),
    ...packedStatesOf(world, loop.sensors),
    ...(withHash && { stateHash: hashOf(world) }),
  };
}
