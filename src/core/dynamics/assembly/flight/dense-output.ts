// A flight's dense output: each piece's start and the series of its speeds. Reading it gives the bits that a flight
// which ended at that moment would, so whoever only watches can find an instant in it without cutting the leg.
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Lane } from '../../../series/program-inputs-outputs.js';
import { firstNegativeOf, RECIPROCALS, signChanges, valueOf } from '../../../series/polynomial.js';
import type { Motion } from '../../../basics/physics/body-motion.js';
import { firstPortOf } from '../build-parts.js';
import type { OwnStates } from './part-state-variables.js';

/**
 * A piece is its start in seconds, its count of terms, and then each coordinate's position and its speed's terms.
 * The parts' own states follow, each as the speed of one more coordinate, or as one number if it has no series.
 */
const [START, TERMS, FIRST_COORDINATE] = [0, 1, 2];

/** A cut at the very start of a piece comes before a jump there. This much later, it comes after. */
export const AFTER_JUMP_SECONDS = 1e-15;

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

  add(lane: Lane, coordinateCount: number, startSeconds: number, terms: number, ownStates?: OwnStates): void {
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
      for (const series of ownStates.series) {
        numbers[to++] = 0;
        for (let k = 0, at = lane.at(series); k < terms; k++, at += stride) numbers[to++] = values[at];
      }
      for (const { start, series } of ownStates.ports) if (series === undefined) numbers[to++] = lane.get(start);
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

  /** A state that has no series, by its place counted back from the last, which is 1. */
  steadyState(fromLast: number, atSeconds: number): number {
    return this.numbers[this.pieceStarts[this.pieceAt(atSeconds) + 1] - fromLast];
  }

  startsOfPieces(): number[] {
    return this.pieceStarts.slice(0, this.pieceCount).map((piece) => this.numbers[piece + START]);
  }

  /** Every moment at which that coordinate's speed changes sign, smoothly or at a stroke, or starts from 0; in order. */
  reversalSeconds(index: number, endSeconds: number, mayJump: boolean): number[] {
    const moments: number[] = [];
    let speedBefore = 0;
    for (let count = 0; count < this.pieceCount; count++) {
      const { startSeconds, seconds, speed } = this.pieceOf(count, index, endSeconds);
      const zeroCount = speed.findIndex((term) => term !== 0);
      if (zeroCount > 0 || speedBefore * speed[0] < 0) moments.push(startSeconds);
      if (mayJump) speedBefore = valueOf(speed, seconds);
      if (zeroCount < 0) continue;
      for (const change of signChanges(speed.slice(zeroCount), seconds)) moments.push(startSeconds + change);
    }
    return moments;
  }

  /**
   * When the angle of a joint first goes past a limit, which is on the side that `way` (±1) points to; Infinity if it
   * does not. One that rounding has left beyond it counts as at it.
   */
  limitSeconds(index: number, parentIndex: number | undefined, way: number, limit: number, endSeconds: number): number {
    for (let count = 0; count < this.pieceCount; count++) {
      const { startSeconds, seconds, position, speed } = this.pieceOf(count, index, endSeconds);
      const parent = parentIndex === undefined ? undefined : this.pieceOf(count, parentIndex, endSeconds);
      const room = Math.max(0, way * (limit - (position - (parent?.position ?? 0))));
      const closing = speed.map((term, k) => -way * (term - (parent?.speed[k] ?? 0)) * RECIPROCALS[k]);
      const passing = firstNegativeOf([room, ...closing], seconds);
      if (passing < Infinity) return Math.min(endSeconds, startSeconds + Math.max(passing, AFTER_JUMP_SECONDS));
    }
    return Infinity;
  }

  private pieceOf(count: number, index: number, endSeconds: number) {
    const { numbers, pieceStarts } = this;
    const piece = pieceStarts[count];
    const startSeconds = numbers[piece + START];
    const untilSeconds = count + 1 < this.pieceCount ? numbers[pieceStarts[count + 1] + START] : endSeconds;
    const at = this.speedAt(piece, index);
    const speed = numbers.slice(at, at + numbers[piece + TERMS]);
    return { startSeconds, seconds: untilSeconds - startSeconds, position: numbers[at - 1], speed };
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
