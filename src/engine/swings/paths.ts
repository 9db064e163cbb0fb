// A pendulum's motion between two samples, and the moment in it at which it turns round or passes the bottom.
import { Motion } from '../../dynamics/motion.js';
import { fly, type LoneForces } from '../../dynamics/simple/flight.js';
import type { MotionSample } from '../../model/swings.js';

export interface Path {
  before: MotionSample;
  /** The second sample's time; or that of an impact, where the velocity jumps and `at` ends. */
  endTime: number;
  hasImpact: boolean;
  at(time: number): MotionSample;
  /** A more exact path for the part that matters, if one can be had. */
  narrowed?: () => Path | undefined;
}

const TURN_RAD = 2 * Math.PI;
/** Slower than this is the tremor of a resting bob. */
export const LEAST_RAD_PER_SECOND = 1e-5;
/** rad/s. A free flight that ends further than this from the next sample was not free: something leant on the bob. */
const FREE_FLIGHT_TOLERANCE = 1e-7;
/** A path is nearly straight, so each round gains about three digits. */
const ROOT_ROUNDS = 5;
/** They narrow a tick to 10⁻¹² s. */
const HALVINGS = 34;

const scratch = new Motion();

export const turnsOf = (angle: number): number => Math.floor(angle * (1 / TURN_RAD));

const bestOf = (path: Path): Path => path.narrowed?.() ?? path;

/** A bob that is struck at rest turns round at the blow, whatever its tremor did before. */
export function reversalOn(wholePath: Path): MotionSample {
  const path = bestOf(wholePath);
  const end = path.at(path.endTime);
  const isAtRest = [path.before, end].every(({ angularVelocity }) => Math.abs(angularVelocity) < LEAST_RAD_PER_SECOND);
  return path.hasImpact && isAtRest ? end : rootOf(path, ({ angularVelocity }) => angularVelocity);
}

/** Where it passes the bottom after so many turns. */
export function passOn(path: Path, turns: number): MotionSample {
  return rootOf(bestOf(path), ({ angle }) => angle - turns * TURN_RAD);
}

/** By false position. With no change of sign on the path, the impact at its end made it. */
function rootOf(path: Path, valueOf: (sample: MotionSample) => number): MotionSample {
  let [early, late] = [path.before, path.at(path.endTime)];
  if (valueOf(early) * valueOf(late) > 0 || valueOf(late) === 0) return late;
  let root = early;
  for (let round = 0; round < ROOT_ROUNDS && valueOf(root) !== 0; round++) {
    root = path.at(early.time + ((late.time - early.time) * valueOf(early)) / (valueOf(early) - valueOf(late)));
    if (valueOf(root) * valueOf(early) > 0) early = root;
    else late = root;
  }
  return root;
}

/**
 * The sliver of a motion in which it turns round or, if it does not, passes the bottom. That is all that a meter asks of
 * a path, so the motion need not be kept. It is found by halving, since dry friction puts a corner at a reversal.
 */
export function narrowedPath(
  motionAt: (time: number) => MotionSample,
  before: MotionSample,
  after: MotionSample,
  impactTime: number,
): Path {
  const hasImpact = impactTime <= after.time;
  let [early, late] = [before, motionAt(Math.min(impactTime, after.time))];
  const isPast = ({ angle, angularVelocity }: MotionSample): boolean =>
    before.angularVelocity * after.angularVelocity <= 0
      ? angularVelocity * after.angularVelocity > 0
      : turnsOf(angle) !== turnsOf(before.angle);
  const isStruckAtRest = hasImpact && Math.abs(late.angularVelocity) < LEAST_RAD_PER_SECOND;
  for (let round = 0; round < HALVINGS && !isStruckAtRest; round++) {
    const middle = motionAt((early.time + late.time) / 2);
    if (isPast(middle)) late = middle;
    else early = middle;
  }
  return { ...interpolatedPath(early, late), hasImpact };
}

/** The cubic that has both samples' angles and velocities. */
export function interpolatedPath(before: MotionSample, after: MotionSample): Path {
  const seconds = after.time - before.time;
  const [rise, first, last] = [after.angle - before.angle, before.angularVelocity, after.angularVelocity];
  const square = 3 * rise - (2 * first + last) * seconds;
  const cube = (first + last) * seconds - 2 * rise;
  return {
    before,
    endTime: after.time,
    hasImpact: false,
    at(time) {
      const share = seconds > 0 ? (time - before.time) / seconds : 0;
      const angle = before.angle + share * (first * seconds + share * (square + share * cube));
      return { time, angle, angularVelocity: first + share * (last - first) };
    },
  };
}

/** Flown again from the first sample, so that reversals are placed exactly. With an impact, `end` has only its time. */
export function flownPath(before: MotionSample, end: MotionSample, hasImpact: boolean, forces: LoneForces): Path {
  if (!hasImpact && !agree(flown(before, forces, end.time), end)) return interpolatedPath(before, end);
  return { before, endTime: end.time, hasImpact, at: (time) => flown(before, forces, time) };
}

export function agree(free: MotionSample, actual: MotionSample): boolean {
  return Math.abs(free.angularVelocity - actual.angularVelocity) < FREE_FLIGHT_TOLERANCE;
}

export function flown(start: MotionSample, forces: LoneForces, time: number): MotionSample {
  fly(
    scratch.set(start.angle, start.angularVelocity),
    forces.stiffness,
    forces.damping,
    forces.drive,
    time - start.time,
  );
  return { time, angle: scratch.angle, angularVelocity: scratch.velocity };
}
