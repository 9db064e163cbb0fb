// Whether what the textbook says of a pendulum holds for this one. The cards say it only where it does.
import { bodyOfForce } from '../../core/model/force.js';
import type { PendulumState } from '../../core/model/state-types.js';
import type { Scenery } from '../link/read-pages.js';
import { hasWinch } from '../scene/pose.js';

/** Its length is fixed, and it has no motor, limit or formula. */
export function isPlain(pendulum: PendulumState, { pegs, forces }: Scenery): boolean {
  const { id, stiffness, string, stretch, motor, minAngle, maxAngle } = pendulum;
  const canChangeLength = hasWinch(pendulum) || Boolean(stiffness) || (string && (pegs.length > 0 || Boolean(stretch)));
  return (
    !canChangeLength &&
    (motor ?? minAngle ?? maxAngle) === undefined &&
    !forces.some((force) => bodyOfForce(force) === id)
  );
}

/** A point on a fixed pivot, whose small swings take 2π√(L/g). */
export function isSimple(pendulum: PendulumState, scenery: Scenery): boolean {
  const { rodMass, massOffset, inertia, parent, cart } = pendulum;
  return isPlain(pendulum, scenery) && !(rodMass ?? massOffset ?? inertia) && (parent ?? cart) === undefined;
}
