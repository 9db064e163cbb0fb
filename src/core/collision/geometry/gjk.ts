// Gilbert–Johnson–Keerthi: walks a point or a segment of the set b − a toward the origin, until no point is nearer.
import { cross, dot, minus, norm, rightOf, scaled, unit, type Vector } from '../../basics/physics/vector.js';
import { roundingOf, supportOfDifference } from './farthest-vertex.js';
import { CORE_TOUCH_CM } from '../tolerances.js';

export interface Separation {
  /** Of length 1, from the first shape toward the second. */
  normal: Vector;
  /** Along the normal; negative for an overlap. */
  distance: number;
}

interface Simplex extends Separation {
  points: Vector[];
}

/** The distance between two convex shapes, or undefined if they overlap or all but touch. */
export function distanceBetween(a: readonly Vector[], b: readonly Vector[]): Separation | undefined {
  let simplex = ofPoint(minus(b[0], a[0]));
  for (let round = 0; round < a.length + b.length + 4 && simplex.distance > CORE_TOUCH_CM; round++) {
    const { normal, distance, points } = simplex;
    const next = supportOfDifference(a, b, scaled(normal, -1));
    if (distance - dot(next, normal) <= roundingOf(next, ...points)) return { normal, distance };
    if (points.length === 2 && enclosesOrigin(points[0], points[1], next)) return undefined;
    simplex = points.map((point) => ofSegment(point, next)).reduce((p, q) => (q.distance < p.distance ? q : p));
  }
  return undefined;
}

function ofPoint(point: Vector): Simplex {
  return { points: [point], normal: unit(point), distance: norm(point) };
}

function ofSegment(from: Vector, to: Vector): Simplex {
  const along = minus(to, from);
  if (dot(to, along) <= 0) return ofPoint(to);
  if (dot(from, along) >= 0) return ofPoint(from);
  // The segment's own normal stays accurate however near the origin is.
  const normal = unit(rightOf(along));
  const distance = dot(from, normal);
  return { points: [from, to], normal: distance < 0 ? scaled(normal, -1) : normal, distance: Math.abs(distance) };
}

function enclosesOrigin(p: Vector, q: Vector, r: Vector): boolean {
  const side = Math.sign(cross(p, q));
  return side * cross(q, r) >= 0 && side * cross(r, p) >= 0;
}
