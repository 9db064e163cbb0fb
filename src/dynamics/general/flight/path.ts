// A flight's dense output: each piece's start and the series of its speeds. Reading it gives the bits that a flight
// which ended at that moment would.
import type { Motion } from '../../motion.js';
import { scratch } from '../scratch.js';
import { RECIPROCALS } from '../series/polynomial.js';
import type { Coordinate } from '../structure.js';

interface Piece {
  startSeconds: number;
  terms: number;
  /** For each coordinate, its position and then its speed's terms. */
  numbers: number[];
}

export class Path {
  private readonly pieces: Piece[] = [];

  /** From the scratch. */
  add(coordinates: readonly Coordinate[], startSeconds: number, terms: number): void {
    const { position, speeds } = scratch;
    const numbers: number[] = [];
    for (const { index, at } of coordinates) {
      numbers.push(position[index]);
      for (let k = 0; k < terms; k++) numbers.push(speeds[at + k]);
    }
    this.pieces.push({ startSeconds, terms, numbers });
  }

  /** Sets the angle and the velocity alone. */
  read(index: number, atSeconds: number, out: Motion): void {
    const { startSeconds, terms, numbers } = this.pieceAt(atSeconds);
    const at = index * (terms + 1) + 1;
    const seconds = atSeconds - startSeconds;
    let speed = 0;
    let meanSpeed = 0;
    for (let k = terms - 1; k >= 0; k--) {
      speed = speed * seconds + numbers[at + k];
      meanSpeed = meanSpeed * seconds + numbers[at + k] * RECIPROCALS[k];
    }
    out.angle = numbers[at - 1] + meanSpeed * seconds;
    out.velocity = speed;
  }

  private pieceAt(atSeconds: number): Piece {
    const { pieces } = this;
    let first = 0;
    for (let last = pieces.length - 1; first < last;) {
      const middle = (first + last + 1) >> 1;
      if (pieces[middle].startSeconds <= atSeconds) first = middle;
      else last = middle - 1;
    }
    return pieces[first];
  }
}
