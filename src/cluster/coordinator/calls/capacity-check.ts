import { itemsInSimulation } from '../../../core/engine/limits/scene-size.js';
import { isCopysCaller } from '../../common/caller-identity.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import type { CallContext } from './define-call.js';

/** Throws unless the simulation may gain so many bodies, events and vertices, in place of `replacedCount`. */
export function requireRoom({ services, caller, runner }: CallContext, itemCount: number, replacedCount = 0): void {
  services.held.requireRoom(itemCount, replacedCount);
  if (!isCopysCaller(caller) || itemCount <= replacedCount) return;
  const count = itemsInSimulation(runner.history.simulation) - replacedCount + itemCount;
  if (count <= LIMITS.itemsInCopy) return;
  const message = `a copy from a class link may hold ${LIMITS.itemsInCopy} bodies, events and vertices, and this would make ${count}`;
  throw new PendulumError('RESOURCE_EXHAUSTED', message);
}
