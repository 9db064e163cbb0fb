// A flight's dense output: each piece's start and the series of its speeds. Reading it gives the bits that a flight
// which ended at that moment would, so whoever only watches can find an instant in it without cutting the leg.
import { PORT } from '../../../parts/coordinates/coordinate.js';
import type { Lane } from '../../../series/program-inputs-outputs.js';
import { RECIPROCALS, signChanges } from '../../../series/polynomial.js';
import type { Motion } from '../../../basics/physics/body-motion.js';
import { firstPortOf } from '../build-parts.js';
import type { OwnState } from '../../../parts/part.js';

/**
 * A piece is its start in seconds, its count of terms, and then each coordinate's position and its speed's terms.
 * The parts' own states follow, each as the speed of one more coordinate.
 */
const [START, TERMS, FIRST_COORDINATE] = [0, 1, 2];

export class Path {
  /** These are used again from leg to leg, so only their beginnings count. */
  private readonly numbers = [NaN];
  private readonly pieceStarts = [0];
  private pieceCount = 0;

  get isEmpty(): boolean {
    return this.pieceCount === 0;
  }

  clear(): void {
    this.pieceCount = 0;
  }

  add(lane: Lane, coordinateCount: number, startSeconds: number, terms: number, ownStates?: readonly OwnState[]): void {
    const { numbers, pieceStarts } = this;
    const { values, stride } = lane;
    let to = pieceStarts[this.pieceCount];
    numbers[to++] = startSeconds;
    numbers[to++] = terms;
    for (let index = 0; index < coordinateCount; index++) {
      numbers[to++] = lane.get(firstPortOf(index) + PORT.position);
      for (let k = 0, at = lane.at(index); k < terms; k++, at += stride) numbers[to++] = values[at];
    }
    if (ownStates) {
      for (const { series } of ownStates) {
        numbers[to++] = 0;
        for (let k = 0, at = lane.at(series); k < terms; k++, at += stride) numbers[to++] = values[at];
      }
    }
    pieceStarts[++this.pieceCount] = to;
  }

  /** Sets the angle and the velocity alone. */
  read(index: number, atSeconds: number, out: Motion): void {
    const { numbers } = this;
    const piece = this.pieceStarts[this.pieceAt(atSeconds)];
    const at = this.speedAt(piece, index);
    const seconds = atSeconds - numbers[piece + START];
    let speed = 0;
    let meanSpeed = 0;
    for (let k = (numbers[piece + TERMS] | 0) - 1; k >= 0; k--) {
      speed = speed * seconds + numbers[at + k];
      meanSpeed = meanSpeed * seconds + numbers[at + k] * RECIPROCALS[k];
    }
    out.angle = numbers[at - 1] + meanSpeed * seconds;
    out.velocity = speed;
  }

  /** Every moment at which that coordinate's speed changes sign or starts from 0, in order. */
  reversalSeconds(index: number, endSeconds: number): number[] {
    const { numbers, pieceStarts, pieceCount } = this;
    const moments: number[] = [];
    for (let count = 0; count < pieceCount; count++) {
      const piece = pieceStarts[count];
      const startSeconds = numbers[piece + START];
      const untilSeconds = count + 1 < pieceCount ? numbers[pieceStarts[count + 1] + START] : endSeconds;
      const at = this.speedAt(piece, index);
      const speed = numbers.slice(at, at + numbers[piece + TERMS]);
      const zeroCount = speed.findIndex((term) => term !== 0);
      if (zeroCount < 0) continue;
      if (zeroCount > 0) moments.push(startSeconds);
      for (const seconds of signChanges(speed.slice(zeroCount), untilSeconds - startSeconds))
        moments.push(startSeconds + seconds);
    }
    return moments;
  }

  private speedAt(piece: number, index: number): number {
    return piece + FIRST_COORDINATE + index * ((this.numbers[piece + TERMS] | 0) + 1) + 1;
  }

  private pieceAt(atSeconds: number): number {
    const { numbers, pieceStarts } = this;
    let first = 0;
    for (let last = this.pieceCount - 1; first < last;) {
      const middle = (first + last + 1) >> 1;
      if (numbers[pieceStarts[middle] + START] <= atSeconds) first = middle;
      else last = middle - 1;
    }
    return first;
  }
}
