// Finds a single flipped bit, and flips it back.
import { type StoredRow, sumOf } from '../../sqlite/row-checksums.js';

const CRC_POLYNOMIAL = 0xedb88320;
/** Wider damage passes for one flip with a chance of the row's bits in 2³², which is 1 in 8,000 here. */
const MOST_MENDED_BYTES = 2 ** 16;

/** The last value is the sum. */
export const fitsSum = (row: StoredRow): boolean => sumOf(row.slice(0, -1)) === row.at(-1);

/** Tries each bit at those offsets, and leaves flipped the first with which `read` finds something. */
export function withOneFlip<Found>(bytes: Buffer, offsets: number[], read: () => Found | undefined): Found | undefined {
  for (const offset of offsets) {
    for (let bit = 1; bit < 256; bit *= 2) {
      bytes[offset] ^= bit;
      const found = read();
      if (found !== undefined) return found;
      bytes[offset] ^= bit;
    }
  }
  return undefined;
}

/**
 * For a flip in a text, a blob or the sum. A CRC is linear, so how the two sums differ depends only on how far the bit is
 * from the end. Returns whether the row now fits.
 */
export function mendValues(row: StoredRow): boolean {
  const values = row.slice(0, -1);
  const difference = sumOf(values) ^ (row.at(-1) as number);
  if ((difference & (difference - 1)) === 0) {
    row[values.length] = sumOf(values);
    return true;
  }
  let [change, byteCount] = [1, 0];
  for (const value of values.reverse()) {
    const isNumber = typeof value === 'number';
    for (let at = (isNumber ? ` ${value} ` : value).length - 1; at >= 0 && byteCount++ < MOST_MENDED_BYTES; at--) {
      for (let bit = 128; bit > 0; bit >>= 1) {
        change = (change >>> 1) ^ (change & 1 ? CRC_POLYNOMIAL : 0);
        if (change !== difference || isNumber) continue;
        value[at] ^= bit;
        return true;
      }
    }
  }
  return false;
}
