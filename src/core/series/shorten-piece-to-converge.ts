// The test of when-terms-suffice.ts, for series that have all their terms. The kernel is compiled from this file too.
'use lanes';
import { MOST_TERMS } from './term-counts.js';

/** The most that the last term kept may add in a tick. The first one left out is some ten times less. */
export const LAST_TERM_RAD = 1e-15;
export const LAST_BUT_ONE_OVER_LAST = 16;
const SHRINKAGE = 0.875;

/** How much of the time wanted they cover, from the sizes of their last two terms; NaN if those have overflowed. */
export function coveredSeconds(lastButOne: number, last: number, mostLast: number, wantedSeconds: number): number {
  let seconds = wantedSeconds + 0 * (last + lastButOne);
  let isTooLong = exceeds(lastButOne, last, mostLast, seconds);
  while (isTooLong) {
    seconds = isTooLong ? seconds * SHRINKAGE : seconds;
    isTooLong = exceeds(lastButOne, last, mostLast, seconds);
  }
  // A sliver left over would cost a whole piece.
  return wantedSeconds / Math.ceil(wantedSeconds / seconds);
}

function exceeds(lastButOne: number, last: number, mostLast: number, seconds: number): boolean {
  let power = seconds;
  for (let k = 3; k < MOST_TERMS; k++) power = power * seconds;
  return lastButOne * power > LAST_BUT_ONE_OVER_LAST * mostLast || last * (power * seconds) > mostLast;
}
