// Which rough joints stick, and for how long each keeps to its law.
//
// A joint can stick only while its speed is exactly 0, and whether it then does follows from the forces. So sticking is
// no state of its own: it is saved, sent and hashed with the speeds. Among the joints at rest, the accelerations minimise
// ½·aᵀMa − rᵀa + Σ friction·|a at the joint|, which is strictly convex and so has one answer. Pivoting finds it: all the
// joints that are wrong change at once, and if that does not end soon, only the first, which cannot cycle.
import { COST, spend } from '../../../model/work.js';
import { factorise, holdingForce, solve } from '../mass-matrix.js';
import { scratch, STRIDE } from '../scratch.js';
import type { Coordinate, Structure } from '../structure.js';
import { firstNegative, greatestChange } from './polynomial.js';

/** Of the forces at a joint: how far past its limit one that holds it may be, as rounding alone can put it. */
const SLACK_SHARE = 16 * Number.EPSILON;
const ROUNDS_ALL_AT_ONCE = 8;
/** rad/s. Drag that changes a speed by less than this in a piece may have either sign. */
const NEGLIGIBLE_SPEED = 1e-18;

const guard = new Float64Array(STRIDE);

/** A joint's share of numbers by coordinate: its own less its parent's. */
export const atJoint = (values: Float64Array, { index, parent }: Coordinate): number =>
  parent ? values[index] - values[parent.index] : values[index];

/** Term k of the joint's speed. */
export const jointSpeed = ({ at, parent }: Coordinate, k: number): number =>
  parent ? scratch.speeds[at + k] - scratch.speeds[parent.at + k] : scratch.speeds[at + k];

export const isStuck = ({ index, friction }: Coordinate): boolean => friction > 0 && scratch.way[index] === 0;

/** Given the residual without dry friction, settles the ways of the joints at rest, factorises, and solves. */
export function solveWithFriction({ coordinates, rough, entryCount }: Structure): void {
  const { residual, smooth, solution, slack, way, freedom } = scratch;
  const count = coordinates.length;
  const resting = rough.filter(isStuck);
  for (let index = 0; index < count; index++) smooth[index] = residual[index];
  for (const { index, friction, weightMoment, drive, force } of resting)
    slack[index] =
      SLACK_SHARE * (friction + Math.abs(weightMoment) + Math.abs(drive) + Math.abs(force) + Math.abs(smooth[index]));
  const isWrong = (joint: Coordinate): boolean =>
    isStuck(joint)
      ? Math.abs(holdingForce(joint)) > joint.friction + slack[joint.index]
      : way[joint.index] * atJoint(solution, joint) < 0;

  for (let round = 0; ; round++) {
    for (let index = 0; index < count; index++) residual[index] = smooth[index];
    for (const joint of rough) {
      const { index, parent, friction } = joint;
      freedom[index] = isStuck(joint) ? 0 : 1;
      residual[index] -= way[index] * friction;
      if (parent) residual[parent.index] += way[index] * friction;
    }
    factorise(coordinates, 0, count);
    solve(coordinates, 0, count);
    const wrong = resting.filter(isWrong);
    // Only rounding can keep it going this long, and then the choice that is left makes no difference.
    if (wrong.length === 0 || round > ROUNDS_ALL_AT_ONCE + 16 * resting.length) return;
    spend(COST.row * entryCount);
    for (const joint of round < ROUNDS_ALL_AT_ONCE ? wrong : [wrong[0]])
      way[joint.index] = isStuck(joint) ? -Math.sign(holdingForce(joint)) : 0;
  }
}

/** When the joint stops, turns back or breaks loose, if it does within that time; else Infinity. */
export function secondsToSwitch(joint: Coordinate, terms: number, seconds: number): number {
  const { index, at, friction, drag, ownInertia } = joint;
  const { way, holds, slack } = scratch;
  if (isStuck(joint)) {
    let soonest = Infinity;
    for (let side = -1; side <= 1; side += 2) {
      for (let k = 0; k < terms - 1; k++) guard[k] = side * holds[at + k];
      // Twice the slack, so that it is then found to slip.
      guard[0] += friction + 2 * slack[index];
      soonest = Math.min(soonest, firstNegative(guard, terms - 1, seconds));
    }
    return soonest;
  }
  for (let k = 0; k < terms; k++) guard[k] = way[index] * jointSpeed(joint, k);
  if (friction === 0) {
    const topSpeed = guard[0] + greatestChange(guard, 0, terms, seconds);
    if ((drag / ownInertia) * topSpeed * topSpeed * seconds < NEGLIGIBLE_SPEED) return Infinity;
  }
  return firstNegative(guard, terms, seconds);
}

/** At the end of a piece: gives a speed of exactly 0 to the joints that are stuck or have just stopped. */
export function stopJoints(rough: readonly Coordinate[], switched: Coordinate | undefined): void {
  const { velocity, way } = scratch;
  for (const joint of rough) {
    const { index, parent, friction } = joint;
    const hasStopped = joint === switched || (friction > 0 && way[index] * atJoint(velocity, joint) <= 0);
    if (hasStopped) velocity[index] = parent ? velocity[parent.index] : 0;
  }
}
