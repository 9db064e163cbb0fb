// What to tell the user when a mechanism cannot be flown.
import { refusal, type PendulumError } from '../../../basics/errors.js';
import type { Coordinate } from '../../../parts/coordinates/coordinate.js';
import type { Bodies } from '../../bodies/bodies.js';
import { Runaway } from '../../runaway-error.js';
import type { Structure } from '../build-parts.js';
import type { NameOf } from '../../../parts/part.js';
import type { LanePose } from '../../../parts/pose.js';
import { MAX_PACE } from '../../lone/speed-bounds.js';

export function nameOf(bodies: Bodies, slot: number): string {
  const rail = bodies.rails.get(slot);
  return rail ? `cart ${JSON.stringify(rail.id)}` : `pendulum ${bodies.rank[bodies.ownerOf(slot)]}`;
}

export function crushError(bodies: Bodies, { slot }: Coordinate): PendulumError {
  const name = nameOf(bodies, slot);
  return refusal(
    bodies.roleOf(slot)
      ? `the hoist of ${name} crushes a bob against something that cannot give way; stop it sooner, or move what is in the way`
      : `${name} is a servo, and crushes a bob against something that cannot give way; stop it sooner, give it a mass, or move what is in the way`,
  );
}

/** A spring slower than this is not what made a flight give up. */
const LEAST_SUSPECT_PACE = MAX_PACE / 10;

/** From the pose in which the flight gave up. The springs are the cause if nothing else is as fast as they are. */
export function flightError(bodies: Bodies, structure: Structure, pose: LanePose): PendulumError {
  const { coordinates, parts, springs, formulas, pace, paceWithoutSprings } = structure;
  const speedOf = (coordinate: Coordinate): number => (coordinate.turns ? Math.abs(pose.speedOf(coordinate)) : -1);
  const fastest = coordinates.reduce((top, next) => (speedOf(next) <= speedOf(top) ? top : next));
  const name: NameOf = ({ slot }) => nameOf(bodies, slot);
  const causes = [
    ...parts.map((part) => part.complaint?.(pose, name)),
    ...parts.map((part) => part.suspicion?.(pose, name, Math.max(pace, LEAST_SUSPECT_PACE))),
  ];
  const cause = causes.find((each) => each !== undefined);
  if (cause) return refusal(cause);
  const isOfSprings = springs.length > 0 && !(pace <= Math.max(paceWithoutSprings, speedOf(fastest)));
  if (isOfSprings && (formulas.length === 0 || pace >= LEAST_SUSPECT_PACE))
    return refusal(springs.reduce((top, next) => (next.pace > top.pace ? next : top)).tooStiff);
  if (formulas.length === 0) return new Runaway(name(fastest));
  const formula = formulas.find((each) => fastest.formulas.includes(each)) ?? formulas[0];
  return refusal(
    `${name(fastest)} moves faster than can be simulated. Most likely ${formula.name} grows without bound, is about to be not finite, or is too steep`,
  );
}
