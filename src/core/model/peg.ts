import type { Vector } from '../basics/physics/vector.js';

/** A point that catches strings which hang from fixed pivots, and touches nothing else. */
export interface Peg extends Vector {
  id: string;
}
