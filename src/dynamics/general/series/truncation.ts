// When a series has enough terms. It grows until its last two are negligible over the time wanted; if MOST_TERMS do not
// suffice, the time shrinks instead. Two are looked at since a motion from rest has every other term 0.
//
// A term counts against the share of a tick that its piece covers, so that a tick's error is the same however many
// pieces it takes, in the speeds as well as in the coordinates.
import { TICK_SECONDS } from '../../../model/time.js';
import { MOST_TERMS, scratch } from '../scratch.js';

export const LEAST_TERMS = 6;
/** rad/s: the most for the last term kept, over the piece's length. The first one left out is some ten times less. */
export const LAST_TERM = 1e-15 / TICK_SECONDS;
export const LAST_TERM_BUT_ONE = 16 * LAST_TERM;
/** So many radians are as large an error as a centimetre. */
export const RADIANS_PER_CM = 1 / 16;

const SHRINKAGE = 7 / 8;

export function isEnough(terms: number, seconds: number): boolean {
  const { sizes } = scratch;
  let power = 1;
  for (let k = 2; k < terms; k++) power *= seconds;
  return sizes[terms - 1] * power <= LAST_TERM_BUT_ONE && sizes[terms] * (power * seconds) <= LAST_TERM;
}

/** How much of the time wanted MOST_TERMS cover; NaN if they have overflowed. */
export function coveredSeconds(wantedSeconds: number): number {
  if (!Number.isFinite(scratch.sizes[MOST_TERMS] + scratch.sizes[MOST_TERMS - 1])) return NaN;
  let seconds = wantedSeconds;
  while (!isEnough(MOST_TERMS, seconds)) seconds *= SHRINKAGE;
  // A sliver left over would cost a whole piece.
  return wantedSeconds / Math.ceil(wantedSeconds / seconds);
}
