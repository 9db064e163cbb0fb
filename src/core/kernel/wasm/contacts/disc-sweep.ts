// A short cut for two lone discs that plainly miss or plainly hit. The gap and its slope at both ends of their legs are
// known without flying. The cubic through them is within about 1e-6 cm of the gap, so one or two of Newton's rounds from
// its root find the contact. Conservative bounds, forward from the start and back from the answer, prove that nothing
// came sooner; where they do not meet, the pair is left to the general search.
import { gapPrecisionOf, roundedSizeOf, safeSeconds } from '../../../collision/geometry/gap-bounds.js';
import { RESTING_CM_PER_SECOND, TOUCH_CM } from '../../../collision/tolerances.js';
import { angle, endSeconds, extent, length, skin, startSeconds } from '../columns.js';
import { tightTopAccelerations, topVelocities } from '../flight/pair-legs.js';
import { firstOf, secondOf } from '../two-lane-helpers.js';
import { results } from '../results-for-javascript.js';
import { takeWork } from '../work-counter.js';
import { discs, measureDiscs } from './discs.js';

const MOST_NEWTON_ROUNDS = 4;

export function sweepDiscs(a: i32, b: i32): i32 {
  results.contactSeconds = discContactSeconds(a, b);
  return takeWork();
}

/** Infinity for a miss, and NaN if it cannot say. `a` is the lower rank. */
export function discContactSeconds(a: i32, b: i32): f64 {
  const fromSeconds = Math.max(startSeconds[a], startSeconds[b]);
  const untilSeconds = Math.min(endSeconds[a], endSeconds[b]);
  const seconds = untilSeconds - fromSeconds;
  const accelerations = tightTopAccelerations(a, b);
  const bound = firstOf(accelerations) * length[a] + secondOf(accelerations) * length[b];

  measureDiscs(a, b, fromSeconds);
  const startSpeed = discs.partingSpeed;
  const startGap = discs.gap;
  const isTouching = startGap <= TOUCH_CM;
  if (isTouching && startSpeed < RESTING_CM_PER_SECOND) return NaN;
  const openSeconds = safeSeconds(isTouching ? 0 : startGap, startSpeed, bound);
  if (openSeconds > seconds) return Infinity;

  measureDiscs(a, b, untilSeconds);
  const endSpeed = discs.partingSpeed;
  const endGap = discs.gap;
  if (endGap > TOUCH_CM) return openSeconds + safeSeconds(endGap, -endSpeed, bound) > seconds ? Infinity : NaN;
  if (isTouching || endGap >= 0) return NaN;

  const guessSeconds = fromSeconds + seconds * cubicRoot(startGap, startSpeed * seconds, endGap, endSpeed * seconds);
  const contactSeconds = polished(a, b, guessSeconds, bound);
  const closingSpeed = -discs.partingSpeed;
  // Half of what the bound allows, since the speed is from the last look and not from the answer itself.
  const isProved =
    closingSpeed > 2 * RESTING_CM_PER_SECOND && fromSeconds + openSeconds + closingSpeed / bound > contactSeconds;
  return isProved ? contactSeconds : NaN;
}

/** Newton's method, until what its last move can have left is below the gap's precision; or NaN. */
function polished(a: i32, b: i32, guessSeconds: f64, bound: f64): f64 {
  const velocities = topVelocities(a, b);
  const speedBound = firstOf(velocities) * length[a] + secondOf(velocities) * length[b];
  // Discs that slide past each other also curve apart.
  const curvature = bound + (speedBound * speedBound) / (skin[a] + skin[b]);
  const precisionCm = gapPrecisionOf(
    roundedSizeOf(length[a], extent[a], angle[a]) + roundedSizeOf(length[b], extent[b], angle[b]),
  );
  let atSeconds = guessSeconds;
  for (let left = MOST_NEWTON_ROUNDS; left > 0 && isInBothLegs(a, b, atSeconds); left--) {
    measureDiscs(a, b, atSeconds);
    const moveSeconds = -discs.gap / discs.partingSpeed;
    atSeconds += moveSeconds;
    if (curvature * moveSeconds * moveSeconds <= precisionCm) return isInBothLegs(a, b, atSeconds) ? atSeconds : NaN;
  }
  return NaN;
}

function isInBothLegs(a: i32, b: i32, at: f64): bool {
  return at > startSeconds[a] && at > startSeconds[b] && at <= endSeconds[a] && at <= endSeconds[b];
}

/** Near the root in (0, 1) of the cubic with these values and slopes at 0 and 1. */
function cubicRoot(start: f64, startSlope: f64, end: f64, endSlope: f64): f64 {
  const square = 3 * (end - start) - 2 * startSlope - endSlope;
  const cube = 2 * (start - end) + startSlope + endSlope;
  let u = start / (start - end);
  for (let round = 0; round < 2; round++)
    u -= (start + u * (startSlope + u * (square + u * cube))) / (startSlope + u * (2 * square + 3 * u * cube));
  return u;
}
