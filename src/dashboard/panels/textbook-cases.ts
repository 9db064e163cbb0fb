// Whether what the textbook says of a pendulum holds for this one. The cards say it only where it does.
import { bodyOfForce } from '../../core/model/force.js';
import type { PendulumState } from '../../core/model/state-types.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import type { LiveSession } from '../live-session.js';
import { distance } from '../../lab/scene/link-geometry.js';
import { hasWinch } from '../../lab/scene/pose.js';

export function mayMeetPeg(
  { string, parent, cart, pivotX: x, pivotY: y, length }: PendulumState,
  { pegs }: Scenery,
): boolean {
  return string === true && (parent ?? cart) === undefined && pegs.some((peg) => distance(peg, { x, y }) < length);
}

/** One link of fixed length on a fixed pivot, with no motor, limit or formula. */
export function isPlain(pendulum: PendulumState, { state, scenery }: LiveSession): boolean {
  const { id, parent, cart, stiffness, stretch, motor, minAngle, maxAngle } = pendulum;
  const canChangeLength = hasWinch(pendulum) || Boolean(stiffness) || Boolean(stretch) || mayMeetPeg(pendulum, scenery);
  return (
    !canChangeLength &&
    (parent ?? cart ?? motor ?? minAngle ?? maxAngle) === undefined &&
    !state?.pendulums.some((other) => other.parent === id) &&
    !scenery.forces.some((force) => bodyOfForce(force) === id)
  );
}

/** And its mass is a point, so that its small swings take 2π√(L/g). */
export function isSimple(pendulum: PendulumState, session: LiveSession): boolean {
  return isPlain(pendulum, session) && !(pendulum.rodMass ?? pendulum.massOffset ?? pendulum.inertia);
}
