// A short cut for two lone discs that plainly miss or plainly hit. The gap and its slope at both ends of their steps are
// known without flying. The cubic through them is within about 1e-6 cm of the gap, so one or two of Newton's steps from
// its root find the contact. Conservative bounds, forward from the start and back from the answer, prove that nothing
// came sooner; where they do not meet, the pair is left to the general search.
import type { Bodies } from '../../dynamics/bodies.js';
import { gapPrecision, type Manifold } from '../geometry/manifold.js';
import { tightTopAcceleration, topVelocity } from '../../dynamics/simple/steps.js';
import { RESTING_CM_PER_SECOND, TOUCH_CM } from '../tolerances.js';

const MOST_NEWTON_STEPS = 4;

/** How long a gap that opens at `speed` stays open, if its second derivative is no less than −`bound`. */
export function safeSeconds(gap: number, speed: number, bound: number): number {
  const root = Math.sqrt(speed * speed + 2 * bound * gap);
  return speed < 0 ? (2 * gap) / (root - speed) : (root + speed) / bound;
}

export class DiscSweep {
  /** The answer, once decided; Infinity for a miss. */
  contactSeconds = NaN;

  constructor(
    private readonly bodies: Bodies,
    private readonly manifold: Manifold,
  ) {}

  decides(a: number, b: number): boolean {
    const { bodies, manifold } = this;
    const point = manifold.points[0];
    const startSeconds = Math.max(bodies.startSeconds[a], bodies.startSeconds[b]);
    const endSeconds = Math.min(bodies.endSeconds[a], bodies.endSeconds[b]);
    const seconds = endSeconds - startSeconds;
    const bound =
      tightTopAcceleration(bodies, a) * bodies.length[a] + tightTopAcceleration(bodies, b) * bodies.length[b];

    const startSpeed = manifold.measure(a, b, startSeconds).partingSpeed(point);
    const startGap = point.gap;
    const isTouching = startGap <= TOUCH_CM;
    if (isTouching && startSpeed < RESTING_CM_PER_SECOND) return false;
    const openSeconds = safeSeconds(isTouching ? 0 : startGap, startSpeed, bound);
    this.contactSeconds = Infinity;
    if (openSeconds > seconds) return true;

    const endSpeed = manifold.measure(a, b, endSeconds).partingSpeed(point);
    const endGap = point.gap;
    if (endGap > TOUCH_CM) return openSeconds + safeSeconds(endGap, -endSpeed, bound) > seconds;
    if (isTouching || endGap >= 0) return false;

    this.contactSeconds =
      startSeconds + seconds * cubicRoot(startGap, startSpeed * seconds, endGap, endSpeed * seconds);
    if (!this.polish(a, b, bound)) return false;
    const closingSpeed = -manifold.partingSpeed(point);
    // Half of what the bound allows, since the speed is from the last look and not from the answer itself.
    return (
      closingSpeed > 2 * RESTING_CM_PER_SECOND &&
      startSeconds + openSeconds + closingSpeed / bound > this.contactSeconds
    );
  }

  /** Newton's method, until what its last step can have left is below the gap's precision. */
  private polish(a: number, b: number, bound: number): boolean {
    const { bodies, manifold } = this;
    const point = manifold.points[0];
    const speedBound = topVelocity(bodies, a) * bodies.length[a] + topVelocity(bodies, b) * bodies.length[b];
    // Discs that slide past each other also curve apart.
    const curvature = bound + (speedBound * speedBound) / (bodies.skin[a] + bodies.skin[b]);
    const precisionCm = gapPrecision(bodies, a, b);
    for (let left = MOST_NEWTON_STEPS; left > 0 && this.isInBothSteps(a, b); left--) {
      const speed = manifold.measure(a, b, this.contactSeconds).partingSpeed(point);
      const stepSeconds = -point.gap / speed;
      this.contactSeconds += stepSeconds;
      if (curvature * stepSeconds * stepSeconds <= precisionCm) return this.isInBothSteps(a, b);
    }
    return false;
  }

  private isInBothSteps(a: number, b: number): boolean {
    const { startSeconds, endSeconds } = this.bodies;
    const at = this.contactSeconds;
    return at > startSeconds[a] && at > startSeconds[b] && at <= endSeconds[a] && at <= endSeconds[b];
  }
}

/** Near the root in (0, 1) of the cubic with these values and slopes at 0 and 1. */
function cubicRoot(start: number, startSlope: number, end: number, endSlope: number): number {
  const square = 3 * (end - start) - 2 * startSlope - endSlope;
  const cube = 2 * (start - end) + startSlope + endSlope;
  let u = start / (start - end);
  for (let round = 0; round < 2; round++)
    u -= (start + u * (startSlope + u * (square + u * cube))) / (startSlope + u * (2 * square + 3 * u * cube));
  return u;
}
