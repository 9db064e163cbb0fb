// Chooses how a mechanism's series are worked out. Either way gives the same bits, so this is a matter of speed alone.
import type { scratch } from '../scratch.js';
import type { Structure } from '../structure.js';
import { expandByLoops } from './expansion.js';
import { topologyOf, unrolledSource } from './unrolled.js';

/** Fills in the speeds' series and all that a flight reads. Returns how many terms they have. */
export type Expander = (memory: typeof scratch, structure: Structure, wantedSeconds: number) => number;

/** Longer code than this gives is more than V8 will optimise. It also keeps the topologies to a few hundred. */
const MOST_UNROLLED_COORDINATES = 3;

const byLoops: Expander = (_, structure, wantedSeconds) => expandByLoops(structure, wantedSeconds);
const byTopology = new Map<string, Expander>();

export function expanderOf({ coordinates, springs, rough }: Structure): Expander {
  if (coordinates.length > MOST_UNROLLED_COORDINATES || springs.length > 0 || rough.length > 0) return byLoops;
  const topology = topologyOf(coordinates);
  const expander = byTopology.get(topology) ?? compiled(unrolledSource(coordinates));
  byTopology.set(topology, expander);
  return expander;
}

function compiled(source: string): Expander {
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- No user's text or number is in the source.
    return new Function('scratch', 'structure', 'seconds', source) as Expander;
  } catch (error) {
    // The host forbids code from strings.
    if (error instanceof EvalError) return byLoops;
    throw error;
  }
}
