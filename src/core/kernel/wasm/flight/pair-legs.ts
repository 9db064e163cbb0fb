// The legs of two lone pendulums or obstacles, each a flight under constant drive.
'use lanes';
import { topAccelerationOf, topVelocityOf } from '../../../dynamics/lone/speed-bounds.js';
import { sinCos } from '../../../basics/physics/trig.js';
import {
  angle,
  cos,
  damping,
  drive,
  freeDrive,
  interruptions,
  inverseInertia,
  sin,
  stiffness,
  velocity,
} from '../columns.js';
import { endAngle, endCos, endSeconds, endSin, endSquares, endVelocity, startSeconds } from '../columns.js';
import { TICK_SECONDS } from '../host-imports.js';
import { both, pairOf, setBoth } from '../two-lane-helpers.js';
import { fly, flyToAngle } from './flight.js';
import { motion } from './motion.js';

function takeStarts(a: i32, b: i32): void {
  motion.angle = both(angle, a, b);
  motion.velocity = both(velocity, a, b);
  motion.sin = both(sin, a, b);
  motion.cos = both(cos, a, b);
  motion.squares = 0;
}

/** Leaves their motions at that moment in `motion`. @noinline */
export function lookAt(a: i32, b: i32, atSeconds: f64): void {
  const at = pairOf(atSeconds, atSeconds);
  const flownSeconds = at - both(startSeconds, a, b);
  const isAtStart = flownSeconds === 0 || both(inverseInertia, a, b) === 0;
  takeStarts(a, b);
  if (isAtStart) return;
  const isAtEnd = !isAtStart && at === both(endSeconds, a, b);
  if (isAtStart || isAtEnd) {
    takeEnds(a, b, isAtEnd);
    return;
  }
  fly(both(stiffness, a, b), both(damping, a, b), both(drive, a, b), isAtStart || isAtEnd ? 0 : flownSeconds);
  if (!isAtEnd) return;
  takeEnds(a, b, isAtEnd);
}

function takeEnds(a: i32, b: i32, isAtEnd: boolean): void {
  motion.angle = isAtEnd ? both(endAngle, a, b) : motion.angle;
  motion.velocity = isAtEnd ? both(endVelocity, a, b) : motion.velocity;
  motion.sin = isAtEnd ? both(endSin, a, b) : motion.sin;
  motion.cos = isAtEnd ? both(endCos, a, b) : motion.cos;
  motion.squares = isAtEnd ? both(endSquares, a, b) : motion.squares;
}

/** Fills in the angles, velocities and squares at the end of legs under these drives. `completeLegs` must follow. */
export function flyLegs(a: i32, b: i32, drives: number, untilSeconds: f64): void {
  takeStarts(a, b);
  const seconds = pairOf(untilSeconds, untilSeconds) - both(startSeconds, a, b);
  flyToAngle(both(stiffness, a, b), both(damping, a, b), drives, seconds);
  setBoth(endAngle, a, b, motion.angle);
  setBoth(endVelocity, a, b, motion.velocity);
  setBoth(endSquares, a, b, motion.squares);
}

/** Returns false if either has run away. */
export function completeLegs(a: i32, b: i32, drives: number, untilSeconds: f64): bool {
  motion.angle = both(endAngle, a, b);
  sinCos(motion);
  setBoth(endSin, a, b, motion.sin);
  setBoth(endCos, a, b, motion.cos);
  setBoth(endSeconds, a, b, pairOf(untilSeconds, untilSeconds));
  setBoth(drive, a, b, drives);
  // Only NaN fails this.
  if (Math.abs(motion.angle) >= 0) return true;
  return false;
}

/** Ends the tick for two that flew to its end with nothing to book. Returns false, with nothing changed, for any others. */
export function finishIdealLegs(a: i32, b: i32): bool {
  const end = pairOf(TICK_SECONDS as f64, TICK_SECONDS as f64);
  const hasNothingToBook = both(drive, a, b) === 0 && both(freeDrive, a, b) === 0 && both(damping, a, b) === 0;
  if (hasNothingToBook && both(startSeconds, a, b) < end && both(endSeconds, a, b) === end) {
    setBoth(angle, a, b, both(endAngle, a, b));
    setBoth(velocity, a, b, both(endVelocity, a, b));
    setBoth(sin, a, b, both(endSin, a, b));
    setBoth(cos, a, b, both(endCos, a, b));
    beginTick(a, b);
    return true;
  }
  return false;
}

export function beginTick(a: i32, b: i32): void {
  setBoth(startSeconds, a, b, 0);
  setBoth(endSeconds, a, b, 0);
  setBoth(interruptions, a, b, 0);
}

export function secondsOfLegs(a: i32, b: i32): number {
  return both(endSeconds, a, b) - both(startSeconds, a, b);
}

export function topVelocities(a: i32, b: i32): number {
  return topVelocityOf(both(velocity, a, b), both(stiffness, a, b), both(drive, a, b), secondsOfLegs(a, b));
}

export function topAccelerations(a: i32, b: i32): number {
  return topAccelerationOf(topVelocities(a, b), both(stiffness, a, b), both(damping, a, b), both(drive, a, b));
}

/** The same, allowing for how little of gravity acts along a swing near the vertical. */
export function tightTopAccelerations(a: i32, b: i32): number {
  const topVelocity = topVelocities(a, b);
  const topSin = Math.abs(both(sin, a, b)) + topVelocity * secondsOfLegs(a, b);
  return topAccelerationOf(topVelocity, both(stiffness, a, b) * topSin, both(damping, a, b), both(drive, a, b));
}
