// The expanding polytope algorithm: grows a polygon inside the set b − a, always at the edge nearest the origin, until
// that edge is a true face. Starting from two opposite points needs no simplex, so it also serves shapes that touch.
import { dot, minus, norm, rightOf, scaled, unit, type Vector } from '../../basics/physics/vector.js';
import type { Separation } from './gjk.js';
import { roundingOf, supportOfDifference } from './farthest-vertex.js';

/** The shortest move that parts two overlapping convex shapes, of which at least one is more than a point. */
export function depthBetween(a: readonly Vector[], b: readonly Vector[]): Separation {
  const across = (direction: Vector): Vector[] =>
    [scaled(direction, -1), direction].map((way) => supportOfDifference(a, b, way));
  const spanOf = ([from, to]: Vector[]): number => norm(minus(to, from));
  // Counter-clockwise, so that each edge's outside is on its right.
  const polygon = [across({ x: 1, y: 0 }), across({ x: 0, y: 1 })].reduce((p, q) => (spanOf(q) > spanOf(p) ? q : p));

  for (;;) {
    const edges = polygon.map((from, index) => {
      const outward = unit(rightOf(minus(polygon[(index + 1) % polygon.length], from)));
      return { index, from, outward, depth: dot(from, outward) };
    });
    // Of equally near faces, take the one that moves the first shape toward −x.
    const tieCm = roundingOf(...polygon);
    const { index, from, outward, depth } = edges.reduce((p, q) =>
      q.depth < p.depth - tieCm || (q.depth <= p.depth + tieCm && q.outward.x < p.outward.x) ? q : p,
    );
    const next = supportOfDifference(a, b, outward);
    const isFace = dot(next, outward) - depth <= roundingOf(next, from);
    if (isFace || polygon.length > 2 * (a.length + b.length)) {
      return { normal: scaled(outward, -1), distance: -dot(next, outward) };
    }
    polygon.splice(index + 1, 0, next);
  }
}
