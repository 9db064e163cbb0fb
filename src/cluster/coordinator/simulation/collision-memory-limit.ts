import { LIMITS } from '../../../core/basics/limits.js';
import type { History } from '../history/history.js';

/**
 * Which of a worker's simulations are to take a checkpoint, which leaves their collisions to the store. That bounds both
 * the memory and what a start after a crash computes again. Those with the most go first, down to half the limit, so that
 * idle ones do not leave a busy one to take a checkpoint at every beat.
 */
export function mustShedCollisions(histories: History[]): Set<History> {
  const countOf = ({ collisions }: History): number => collisions.inMemoryCount;
  const shedding = new Set<History>();
  let count = histories.reduce((sum, history) => sum + countOf(history), 0);
  if (count <= LIMITS.heldCollisions) return shedding;
  for (const history of histories.toSorted((p, q) => countOf(q) - countOf(p))) {
    if (count <= LIMITS.heldCollisions / 2) break;
    count -= countOf(history);
    shedding.add(history);
  }
  return shedding;
}
