// What to tell the user when a mechanism cannot be flown.
import { refusal, type PendulumError } from '../../../model/errors.js';
import type { Bodies } from '../../bodies.js';
import { Runaway } from '../../runaway.js';
import { scratch } from '../scratch.js';
import { paceOf, type Coordinate, type Spring, type Structure } from '../structure.js';

export function nameOf({ rails, rank }: Bodies, slot: number): string {
  const rail = rails.get(slot);
  return rail ? `cart ${JSON.stringify(rail.id)}` : `pendulum ${rank[slot]}`;
}

export function crushError(bodies: Bodies, servo: Coordinate): PendulumError {
  return refusal(
    `${nameOf(bodies, servo.slot)} is a servo, and crushes a bob against something that cannot give way; stop it sooner, give it a mass, or move what is in the way`,
  );
}

/** In the scratch's pose, where the flight gave up. The springs are the cause if nothing else is as fast as they are. */
export function flightError(bodies: Bodies, structure: Structure, fastest: Coordinate): PendulumError {
  const { coordinates, springs, pace } = structure;
  if (pace <= Math.max(paceOf(coordinates, []), Math.abs(scratch.velocity[fastest.index])) || springs.length === 0)
    return new Runaway(nameOf(bodies, fastest.slot));
  const { id, stiffness, damping } = springs.reduce((top, next) =>
    paceOfSpring(next) > paceOfSpring(top) ? next : top,
  );
  return refusal(
    `spring ${JSON.stringify(id)}, with stiffness ${stiffness} and damping ${damping}, is too stiff to follow; soften it, or give its pendulums more mass`,
  );
}

function paceOfSpring({ from, to, stiffness, damping }: Spring): number {
  const inverseMass = Math.max(...[from, to ?? from].map(({ link, reach }) => (reach * reach) / link.inertia));
  return Math.sqrt(stiffness * inverseMass) + damping * inverseMass;
}
