import { CollisionLog } from '../../model/collision-log.js';
import { KEPT } from '../../model/limits.js';
import type { Collision } from '../../model/reports.js';
import type { Store } from './store-port.js';

export function collisionsEndingAt(count: number, latest: readonly Collision[] = []): CollisionLog {
  const collisions = new CollisionLog(KEPT.collisions, count - latest.length);
  for (const collision of latest) collisions.push(collision);
  return collisions;
}

/** The log as it was at a checkpoint with that count. */
export function storedCollisions(store: Store, name: string, count: number): CollisionLog {
  return collisionsEndingAt(count, store.collisionsUpTo(name, count));
}
