// A pendulum's motion between two samples, and the moment in it at which it turns round or passes the bottom.
import { Motion } from '../../../core/basics/physics/body-motion.js';
import { fly, type LoneForces } from '../../../core/dynamics/lone/flight.js';
import { TURN_RAD } from '../../../core/basics/physics/unit-factors.js';
import { LEAST_RAD_PER_SECOND, type MotionSample } from '../../../core/model/swing-types.js';

export interface Arc {
  before: MotionSample;
  /** The second sample; or the moment of an impact, just before the velocity jumps. */
  end: MotionSample;
  hasImpact: boolean;
  at(time: number): MotionSample;
  /** Where it turns round, if there is a quicker way to tell than by searching. */
  quickReversal?(): MotionSample | undefined;
}

/** rad/s. A free flight that ends further than this from the next sample was not free: something leant on the bob. */
const FREE_FLIGHT_TOLERANCE = 1e-7;
/** Of an arc's time. After a move this short, the secant's error is below rounding. */
const LAST_MOVE_SHARE = 1e-7;
/** rad of a small swing's phase. What a step this short to a reversal leaves out, its cube, is below rounding. */
const MOST_LAST_PHASE = 3e-5;
/** So many narrow a tick to 10⁻¹² s. */
const HALVINGS = 34;

const scratch = new Motion();

// These run for every pendulum in every tick, and V8 folds a module's own constants but not those that it imports.
const TURNS_PER_RAD = 1 / TURN_RAD;
const LEAST_MOVING = LEAST_RAD_PER_SECOND;

export const turnsOf = (angle: number): number => Math.floor(angle * TURNS_PER_RAD);
export const isMoving = (velocity: number): boolean => Math.abs(velocity) >= LEAST_MOVING;

/** A bob that is struck at rest turns round at the blow, whatever its tremor did before. */
export function reversalOn(arc: Arc): MotionSample {
  const { before, end, hasImpact } = arc;
  const isStruckAtRest = hasImpact && !isMoving(before.angularVelocity) && !isMoving(end.angularVelocity);
  return isStruckAtRest ? end : (arc.quickReversal?.() ?? rootOf(arc, ({ angularVelocity }) => angularVelocity));
}

export function timeOfPassing(arc: Arc, passedAngle: number): number {
  return rootOf(arc, ({ angle }) => angle - passedAngle).time;
}

/** By secants, kept within the bracket. With no change of sign on the arc, the impact at its end made it. */
function rootOf(arc: Arc, valueOf: (sample: MotionSample) => number): MotionSample {
  let { before: early, end: late } = arc;
  if (valueOf(early) * valueOf(late) > 0 || valueOf(late) === 0) return late;
  const lastMoveSeconds = LAST_MOVE_SHARE * (late.time - early.time);
  let previous = late;
  let root = early;
  for (let round = 0; round < HALVINGS && valueOf(root) !== 0; round++) {
    const time = root.time + ((previous.time - root.time) * valueOf(root)) / (valueOf(root) - valueOf(previous));
    if (Math.abs(time - root.time) <= lastMoveSeconds) return { time, angle: root.angle, angularVelocity: 0 };
    previous = root;
    root = arc.at(time > early.time && time < late.time ? time : (early.time + late.time) / 2);
    if (valueOf(root) * valueOf(early) > 0) early = root;
    else late = root;
  }
  return root;
}

/** The sliver of an arc in which it sets off the other way. It is found by halving, since dry friction puts a corner there. */
export function sliverOfReversal(arc: Arc): Arc {
  let { before: early, end: late } = arc;
  for (let round = 0; round < HALVINGS; round++) {
    const middle = arc.at((early.time + late.time) / 2);
    if (middle.angularVelocity * late.angularVelocity > 0) late = middle;
    else early = middle;
  }
  return interpolatedArc(early, late);
}

/** The cubic that has both samples' angles and velocities. */
function interpolatedArc(before: MotionSample, end: MotionSample): Arc {
  const seconds = end.time - before.time;
  const [rise, first, last] = [end.angle - before.angle, before.angularVelocity, end.angularVelocity];
  const square = 3 * rise - (2 * first + last) * seconds;
  const cube = (first + last) * seconds - 2 * rise;
  return {
    before,
    end,
    hasImpact: false,
    at(time) {
      const share = seconds > 0 ? (time - before.time) / seconds : 0;
      const angle = before.angle + share * (first * seconds + share * (square + share * cube));
      return { time, angle, angularVelocity: first + share * (last - first) };
    },
  };
}

/** A lone pendulum's, flown again from the first sample, so that reversals are placed exactly. */
export function flownArc(before: MotionSample, after: MotionSample, impactTime: number, forces: LoneForces): Arc {
  const hasImpact = impactTime <= after.time;
  const end = flown(before, forces, Math.min(impactTime, after.time));
  const isFree = hasImpact || Math.abs(end.angularVelocity - after.angularVelocity) < FREE_FLIGHT_TOLERANCE;
  return isFree ? new FlownArc(before, end, hasImpact, forces) : interpolatedArc(before, after);
}

class FlownArc implements Arc {
  constructor(
    readonly before: MotionSample,
    readonly end: MotionSample,
    readonly hasImpact: boolean,
    private readonly forces: LoneForces,
  ) {}

  at(time: number): MotionSample {
    return flown(this.before, this.forces, time);
  }

  /** The velocity is nearly straight there, so one flight to the chord's root leaves only a short step. */
  quickReversal(): MotionSample | undefined {
    const { before, end } = this;
    const { stiffness, damping, drive } = this.forces;
    if (!(before.angularVelocity * end.angularVelocity < 0)) return undefined;
    const seconds =
      ((end.time - before.time) * before.angularVelocity) / (before.angularVelocity - end.angularVelocity);
    fly(scratch.set(before.angle, before.angularVelocity), stiffness, damping, drive, seconds);
    const { angle, velocity, sin } = scratch;
    const step = velocity / (stiffness * sin + damping * velocity - drive);
    if (!(Math.abs(step) * (Math.sqrt(stiffness) + damping) < MOST_LAST_PHASE)) return undefined;
    const time = before.time + (seconds + step * (1 + (damping * step) / 2));
    return { time, angle: angle + (velocity * step) / 2, angularVelocity: 0 };
  }
}

export function flown(start: MotionSample, forces: LoneForces, time: number): MotionSample {
  if (time <= start.time) return start;
  fly(
    scratch.set(start.angle, start.angularVelocity),
    forces.stiffness,
    forces.damping,
    forces.drive,
    time - start.time,
  );
  return { time, angle: scratch.angle, angularVelocity: scratch.velocity };
}
