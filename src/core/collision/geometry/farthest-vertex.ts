import { dot, minus, scaled, type Vector } from '../../basics/physics/vector.js';

/** The index of the vertex that lies farthest along `direction`. */
export function farthestVertex(shape: readonly Vector[], direction: Vector): number {
  let best = 0;
  for (let index = 1; index < shape.length; index++) {
    if (dot(shape[index], direction) > dot(shape[best], direction)) best = index;
  }
  return best;
}

/** The farthest point along `direction` of the set b − a, which holds the origin exactly when the shapes overlap. */
export function supportOfDifference(a: readonly Vector[], b: readonly Vector[], direction: Vector): Vector {
  return minus(b[farthestVertex(b, direction)], a[farthestVertex(a, scaled(direction, -1))]);
}

/** How far rounding can move a point of this size. */
export function roundingOf(...points: Vector[]): number {
  return 8 * Number.EPSILON * points.reduce((sum, { x, y }) => sum + Math.abs(x) + Math.abs(y), 0);
}
