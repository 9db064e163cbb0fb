/** What identifies a point of contact from one moment to the next, however far the bodies slide. */
export interface Anchor {
  /** The vertex that it is at: the first body's count up from 1, and the second's down from −1. 0 for a lone point. */
  vertex: number;
  /** Which end of two facing edges it is, −1 or 1; 0 for a lone point. It tells where two corners line up. */
  end: number;
}

/** The index of the point that continues `anchor`, among one or two. */
export function indexOfAnchor(anchor: Anchor, points: readonly Anchor[]): number {
  if (points.length < 2 || points[0].vertex === anchor.vertex) return 0;
  return points[1].vertex === anchor.vertex || points[1].end === anchor.end ? 1 : 0;
}
