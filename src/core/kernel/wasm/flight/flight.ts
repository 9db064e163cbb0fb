// Free flight of two pendulums, each in Taylor pieces that are short enough for its own pace. A lane with no seconds to
// fly stays as it is. The bits of a lane never depend on the other.
'use lanes';
import { MAX_PACE, paceOf, PIECE_PHASE } from '../../../dynamics/lone/speed-bounds.js';
import { sinCos } from '../../../basics/physics/trig.js';
import { FLIGHT_PIECE_COST } from '../host-imports.js';
import { countOf } from '../two-lane-helpers.js';
import { countWork } from '../work-counter.js';
import { dampedPiece } from './damped-piece.js';
import { idealPiece } from './ideal-piece.js';
import { motion } from './motion.js';

export function fly(stiffness: number, damping: number, drive: number, seconds: number): void {
  flyToAngle(stiffness, damping, drive, seconds);
  sinCos(motion);
}

/** Leaves the sine and cosine behind, for a caller that works them out for many at once. */
export function flyToAngle(stiffness: number, damping: number, drive: number, seconds: number): void {
  const velocity = motion.velocity;
  const isShort = (velocity * velocity + stiffness) * seconds * seconds <= PIECE_PHASE * PIECE_PHASE;
  const isOneIdealPiece = damping === 0 && drive === 0 && isShort;
  motion.squares = 0;
  if (isOneIdealPiece) idealPiece(stiffness, seconds, seconds > 0);
  else flyInPieces(stiffness, damping, drive, seconds, isOneIdealPiece);
}

/** @noinline */
function flyInPieces(stiffness: number, damping: number, drive: number, seconds: number, isOnePiece: boolean): void {
  let leftSeconds = seconds;
  while (leftSeconds > 0) {
    const pace = paceOf(motion.velocity, stiffness, damping, drive);
    const isRunaway = leftSeconds > 0 && !isOnePiece && !(pace <= MAX_PACE);
    const isFlying = leftSeconds > 0 && !isRunaway;
    const pieces = pace * leftSeconds * (1 / PIECE_PHASE);
    const isDivided = isFlying && !isOnePiece && pieces > 1;
    countWork((FLIGHT_PIECE_COST * countOf(isDivided)) as i32);
    takePiece(stiffness, damping, drive, isDivided ? leftSeconds / Math.ceil(pieces) : leftSeconds, isFlying);
    motion.angle = isRunaway ? NaN : motion.angle;
    motion.velocity = isRunaway ? NaN : motion.velocity;
    if (!isDivided) return;
    leftSeconds = isDivided ? leftSeconds - leftSeconds / Math.ceil(pieces) : 0;
    sinCos(motion);
  }
}

function takePiece(stiffness: number, damping: number, drive: number, seconds: number, isFlying: boolean): void {
  const isIdeal = damping === 0 && drive === 0;
  if (isIdeal || !isFlying) idealPiece(stiffness, seconds, isFlying);
  else if (!isIdeal || !isFlying) dampedPiece(stiffness, damping, drive, seconds, isFlying);
  else {
    idealPiece(stiffness, seconds, isFlying && isIdeal);
    dampedPiece(stiffness, damping, drive, seconds, isFlying && !isIdeal);
  }
}
