import { cross, dot, minus, norm, type Vector } from '../basics/physics/vector.js';

/** A corner that turns by less than this, in rad, is straight. */
const STRAIGHT_RAD = 1e-9;

export type Outline = { corners: Vector[]; badIndex?: undefined } | { corners?: undefined; badIndex: number };

/** A convex shape's corners, without repeated vertices or those in mid-edge; or the vertex at which it is not convex. */
export function convexOutline(vertices: readonly Vector[]): Outline {
  const distinct = vertices.filter((vertex, index) => norm(minus(vertex, vertices[(index + 1) % vertices.length])) > 0);
  if (distinct.length < 3) return { corners: distinct.length === 0 ? vertices.slice(0, 1) : distinct };

  const edges = distinct.map((vertex, index) => minus(distinct[(index + 1) % distinct.length], vertex));
  const before = (index: number): Vector => edges[(index + edges.length - 1) % edges.length];
  const turns = edges.map((edge, index) => cross(before(index), edge) / (norm(before(index)) * norm(edge)));
  const isStraight = (index: number): boolean => Math.abs(turns[index]) < STRAIGHT_RAD;
  if (turns.every((_, index) => isStraight(index))) {
    const inLine = distinct.toSorted((p, q) => dot(minus(p, q), edges[0]));
    return { corners: [inLine[0], inLine[inLine.length - 1]] };
  }

  const area = distinct.reduce((sum, vertex, index) => sum + cross(minus(vertex, distinct[0]), edges[index]), 0);
  const way = area < 0 ? -1 : 1;
  const turnsWrongWay = (_: Vector, index: number): boolean =>
    isStraight(index) ? dot(before(index), edges[index]) < 0 : way * turns[index] < 0;
  // A star turns the right way at every vertex, but has some outside its own edges.
  const isOutside = (vertex: Vector): boolean =>
    edges.some((edge, index) => {
      const offset = minus(vertex, distinct[index]);
      return way * cross(edge, offset) < -STRAIGHT_RAD * norm(edge) * norm(offset);
    });
  const isRepeated = (vertex: Vector, index: number): boolean =>
    distinct.slice(0, index).some((other) => norm(minus(other, vertex)) === 0);
  const bad = distinct.find(turnsWrongWay) ?? distinct.find(isOutside) ?? distinct.find(isRepeated);
  return bad ? { badIndex: vertices.indexOf(bad) } : { corners: distinct.filter((_, index) => !isStraight(index)) };
}
