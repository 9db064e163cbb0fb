// Whether what the textbook says of a pendulum holds for this one. The cards say it only where it does.
import { bodyOfForce } from '../../core/model/force.js';
import type { PendulumState } from '../../core/model/state-types.js';
import type { Scenery } from '../link/read-pages.js';
import { distance } from '../scene/link-geometry.js';
import { hasWinch } from '../scene/pose.js';

export function mayMeetPeg(
  { string, parent, cart, pivotX: x, pivotY: y, length }: PendulumState,
  { pegs }: Scenery,
): boolean {
  return string === true && (parent ?? cart) === undefined && pegs.some((peg) => distance(peg, { x, y }) < length);
}

/** Its length is fixed, and it has no motor, limit or formula. */
export function isPlain(pendulum: PendulumState, scenery: Scenery): boolean {
  const { id, stiffness, stretch, motor, minAngle, maxAngle } = pendulum;
  const canChangeLength = hasWinch(pendulum) || Boolean(stiffness) || Boolean(stretch) || mayMeetPeg(pendulum, scenery);
  return (
    !canChangeLength &&
    (motor ?? minAngle ?? maxAngle) === undefined &&
    !scenery.forces.some((force) => bodyOfForce(force) === id)
  );
}

/** A point on a fixed pivot, with nothing below it, whose small swings take 2π√(L/g). */
export function isSimple(pendulum: PendulumState, all: readonly PendulumState[], scenery: Scenery): boolean {
  if (all.some((other) => other.parent === pendulum.id)) return false;
  const { rodMass, massOffset, inertia, parent, cart } = pendulum;
  return isPlain(pendulum, scenery) && !(rodMass ?? massOffset ?? inertia) && (parent ?? cart) === undefined;
}
