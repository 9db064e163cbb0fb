// What to tell the user when a mechanism cannot be flown.
import { refusal, type PendulumError } from '../../../basics/errors.js';
import { PORT, type Coordinate } from '../../../parts/coordinates/coordinate.js';
import type { Lane } from '../../../series/program-inputs-outputs.js';
import type { Bodies } from '../../bodies/bodies.js';
import { Runaway } from '../../runaway-error.js';
import type { Structure } from '../build-parts.js';

export function nameOf({ rails, rank }: Bodies, slot: number): string {
  const rail = rails.get(slot);
  return rail ? `cart ${JSON.stringify(rail.id)}` : `pendulum ${rank[slot]}`;
}

export function crushError(bodies: Bodies, servo: Coordinate): PendulumError {
  return refusal(
    `${nameOf(bodies, servo.slot)} is a servo, and crushes a bob against something that cannot give way; stop it sooner, give it a mass, or move what is in the way`,
  );
}

/** From the lane in which the flight gave up. The springs are the cause if nothing else is as fast as they are. */
export function flightError(
  bodies: Bodies,
  { coordinates, springs, pace, paceWithoutSprings }: Structure,
  lane: Lane,
): PendulumError {
  const speedOf = ({ firstPort, isAngle }: Coordinate): number =>
    isAngle ? Math.abs(lane.get(firstPort + PORT.velocity)) : -1;
  const fastest = coordinates.reduce((top, next) => (speedOf(next) <= speedOf(top) ? top : next));
  if (springs.length === 0 || pace <= Math.max(paceWithoutSprings, speedOf(fastest)))
    return new Runaway(nameOf(bodies, fastest.slot));
  return refusal(springs.reduce((top, next) => (next.pace > top.pace ? next : top)).complaint);
}
