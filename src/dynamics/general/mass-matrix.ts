// M·a = r at the scratch's pose. Two coordinates are coupled only if one hangs from the other, by
//   Mᵢⱼ = momentᵢ·lengthⱼ·cos(θᵢ − θⱼ)
// so eliminating from the leaves fills nothing in, and a row needs an entry only for each ancestor, kept by depth.
//
// A joint's `freedom` is 1 if it turns and 0 if it is locked, as a stuck joint and a servo are. A locked joint's row is
// added to its parent's instead of being eliminated. A freedom in between is a joint with inertia added to it.
import { scratch } from './scratch.js';
import type { Coordinate } from './structure.js';

/** For the whole trees from one index up to another. */
export function factorise(coordinates: readonly Coordinate[], from: number, to: number): void {
  const { sin, cos, rows, factors, inverse, freedom } = scratch;
  for (let index = from; index < to; index++) {
    const { rowAt, depth, inertia, moment, holder } = coordinates[index];
    rows[rowAt + depth] = inertia;
    for (let above = holder; above; above = above.holder)
      rows[rowAt + above.depth] =
        moment * above.length * (cos[index] * cos[above.index] + sin[index] * sin[above.index]);
  }
  for (let index = to - 1; index >= from; index--) {
    const { rowAt, depth, holder, parent } = coordinates[index];
    inverse[index] = freedom[index] === 0 ? 0 : freedom[index] / rows[rowAt + depth];
    for (let above = holder; above; above = above.holder) {
      const factor = (factors[rowAt + above.depth] = rows[rowAt + above.depth] * inverse[index]);
      for (let column = 0; column <= above.depth; column++) rows[above.rowAt + column] -= factor * rows[rowAt + column];
    }
    const locked = 1 - freedom[index];
    if (locked === 0 || !parent) continue;
    factors[rowAt + parent.depth] -= locked;
    for (let column = 0; column <= parent.depth; column++) rows[parent.rowAt + column] += locked * rows[rowAt + column];
    rows[parent.rowAt + parent.depth] += locked * (rows[rowAt + parent.depth] + rows[rowAt + depth]);
  }
}

/** From `residual`, which is left reduced, into `solution`. */
export function solve(coordinates: readonly Coordinate[], from: number, to: number): void {
  const { factors, inverse, residual, solution } = scratch;
  for (let index = to - 1; index >= from; index--) {
    const { rowAt, holder } = coordinates[index];
    for (let above = holder; above; above = above.holder)
      residual[above.index] -= factors[rowAt + above.depth] * residual[index];
  }
  for (let index = from; index < to; index++) {
    const { rowAt, holder } = coordinates[index];
    let value = residual[index] * inverse[index];
    for (let above = holder; above; above = above.holder) value -= factors[rowAt + above.depth] * solution[above.index];
    solution[index] = value;
  }
}

/** After `solve`: the force at a locked joint that keeps it so. */
export function holdingForce(joint: Coordinate): number {
  const { rows, residual, solution } = scratch;
  let force = -residual[joint.index];
  for (let above: Coordinate | undefined = joint; above; above = above.holder)
    force += rows[joint.rowAt + above.depth] * solution[above.index];
  return force;
}
