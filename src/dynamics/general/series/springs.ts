// The springs' forces, a term at a time. With d the span between a spring's ends, ℓ² = d·d gives its length,
// τ·ℓ = stiffness·(ℓ − restLength) + damping·ℓ′ its tension for each cm, and τ·d its pull on the first end.
import { scratch } from '../scratch.js';
import type { Coordinate, Spring, SpringEnd, Structure } from '../structure.js';
import { greatestChange, productTerm } from './polynomial.js';
import { RADIANS_PER_CM } from './truncation.js';

/** cm². Added under the root, it takes ends smoothly through each other, and is lost in rounding beyond a centimetre. */
export const LEAST_SQUARED_LENGTH = 1e-16;

/** Sets the pulls to their term k, for which the coordinates' series must have term k + 1. */
export function pullSprings({ coordinates, springs }: Structure, k: number): void {
  const { pullX, pullY, pullMomentX, pullMomentY, spansX, spansY, lengths, tensions, sizes } = scratch;
  for (let index = 0; index < coordinates.length; index++)
    pullX[index] = pullY[index] = pullMomentX[index] = pullMomentY[index] = 0;
  if (k === 0) stretch(coordinates, springs, 0);
  stretch(coordinates, springs, k + 1);
  for (const { at, from, to, stiffness, damping, restLength } of springs) {
    const extension = k === 0 ? lengths[at] - restLength : lengths[at + k];
    const tension = stiffness * extension + damping * (k + 1) * lengths[at + k + 1];
    tensions[at + k] = (tension - productTerm(tensions, at, lengths, at + 1, k - 1)) / lengths[at];
    const x = productTerm(tensions, at, spansX, at, k);
    const y = productTerm(tensions, at, spansY, at, k);
    pull(from, x, y);
    if (to) pull(to, -x, -y);
    sizes[k + 1] = Math.max(sizes[k + 1], Math.abs(lengths[at + k + 1]) * RADIANS_PER_CM);
  }
}

/** A length's series would run on through 0 where the length itself turns back, so none may halve within a piece. */
export function secondsBeforeCollapse(springs: readonly Spring[], terms: number, wantedSeconds: number): number {
  const { lengths } = scratch;
  let seconds = wantedSeconds;
  for (const { at } of springs) while (greatestChange(lengths, at, terms, seconds) > lengths[at] / 2) seconds /= 2;
  return seconds;
}

function pull({ link: { index }, reach }: SpringEnd, x: number, y: number): void {
  scratch.pullX[index] += x;
  scratch.pullY[index] += y;
  scratch.pullMomentX[index] += reach * x;
  scratch.pullMomentY[index] += reach * y;
}

/** Works out term k of the spans and their lengths. */
function stretch(coordinates: readonly Coordinate[], springs: readonly Spring[], k: number): void {
  const { pivotX, pivotY, sines, cosines, spansX, spansY, lengths } = scratch;
  placePivots(coordinates, k);
  for (const { at, from, to, anchorX, anchorY } of springs) {
    // Pivots and arms are subtracted apart, so that a small swing far from the origin keeps its digits.
    const apartX = (to ? pivotX[to.link.index] : k === 0 ? anchorX : 0) - pivotX[from.link.index];
    const apartY = (to ? pivotY[to.link.index] : k === 0 ? anchorY : 0) - pivotY[from.link.index];
    spansX[at + k] = apartX + ((to ? to.reach * sines[to.link.at + k] : 0) - from.reach * sines[from.link.at + k]);
    spansY[at + k] = apartY - ((to ? to.reach * cosines[to.link.at + k] : 0) - from.reach * cosines[from.link.at + k]);
    const square = productTerm(spansX, at, spansX, at, k) + productTerm(spansY, at, spansY, at, k);
    lengths[at + k] =
      k === 0
        ? Math.sqrt(square + LEAST_SQUARED_LENGTH)
        : (square - productTerm(lengths, at + 1, lengths, at + 1, k - 2)) / (2 * lengths[at]);
  }
}

/** Sets the pivots to term k of their positions. */
function placePivots(coordinates: readonly Coordinate[], k: number): void {
  const { pivotX, pivotY, position, speeds, sines, cosines, waves } = scratch;
  for (const coordinate of coordinates) {
    const { index, holder } = coordinate;
    let x = k === 0 ? coordinate.pivotX : 0;
    let y = k === 0 ? coordinate.pivotY : 0;
    if (holder?.isCart) {
      const wave = holder.hasWave ? waves[holder.at + k] : 0;
      x += (k === 0 ? position[holder.index] : speeds[holder.at + k - 1] / k) + holder.shakeX * wave;
      y += holder.shakeY * wave;
    } else if (holder) {
      x = pivotX[holder.index] + holder.length * sines[holder.at + k];
      y = pivotY[holder.index] - holder.length * cosines[holder.at + k];
    }
    pivotX[index] = x;
    pivotY[index] = y;
  }
}
