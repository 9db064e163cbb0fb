// Chooses how a mechanism's series are worked out. Either way gives the same bits, so this is a matter of speed alone.
import type { scratch } from '../scratch.js';
import type { Structure } from '../structure.js';
import { expandByLoops } from './expansion.js';
import { topologyOf, unrolledSource } from './unrolled.js';

/** Fills in the speeds' series and all that a flight reads. Returns how many terms they have. */
export type Expander = (memory: typeof scratch, structure: Structure, wantedSeconds: number) => number;

/** The code for more is longer than V8 will optimise, and then slower than the loops. It also bounds the cache. */
const MOST_UNROLLED_LINKS = 2;

const byLoops: Expander = (_, structure, wantedSeconds) => expandByLoops(structure, wantedSeconds);
const byTopology = new Map<string, Expander>();

export function expanderOf({ coordinates, springs, rough }: Structure): Expander {
  const linkCount = coordinates.filter(({ isCart }) => !isCart).length;
  if (linkCount > MOST_UNROLLED_LINKS || springs.length > 0 || rough.length > 0) return byLoops;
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
