// Contacts come in order of time, so each is at a random place in every column, and in a large scene each of those is a
// wait for memory. Asked for together, the waits overlap. WebAssembly has no prefetch, so they are read.
import {
  angle,
  cos,
  damping,
  drive,
  freeDrive,
  inverseInertia,
  pivotInertia,
  sin,
  stiffness,
  velocity,
} from '../columns.js';
import {
  endAngle,
  endCos,
  endSeconds,
  endSin,
  endSquares,
  endVelocity,
  interruptions,
  startSeconds,
} from '../columns.js';
import { extent, isSimpleDisc, length, pivotX, pivotY, rank, revision, skin } from '../columns.js';
import { crossHigh, crossLow, firstValidSerial, high, low, place } from '../columns.js';

/** Written so that the compiler keeps the reads. */
export let warmth: f64 = 0;

export function warmUp(a: i32, b: i32): void {
  // In a row, the bodies on either side are read too.
  warmth = sumOf(a - 1) + sumOf(b + 1);
}

function sumOf(slot: i32): f64 {
  const body = rank[slot] + revision[slot] + pivotX[slot] + pivotY[slot] + length[slot] + skin[slot] + extent[slot];
  const forces =
    stiffness[slot] + damping[slot] + drive[slot] + freeDrive[slot] + pivotInertia[slot] + inverseInertia[slot];
  const start = startSeconds[slot] + angle[slot] + velocity[slot] + sin[slot] + cos[slot] + interruptions[slot];
  const end = endSeconds[slot] + endAngle[slot] + endVelocity[slot] + endSin[slot] + endCos[slot] + endSquares[slot];
  const box = low[slot] + high[slot] + crossLow[slot] + crossHigh[slot] + (place[slot] + isSimpleDisc[slot]);
  return body + forces + start + end + box + firstValidSerial[slot];
}
