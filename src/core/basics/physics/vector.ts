export interface Vector {
  x: number;
  y: number;
}

export const minus = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y });
export const scaled = (a: Vector, factor: number): Vector => ({ x: a.x * factor, y: a.y * factor });
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y;
export const cross = (a: Vector, b: Vector): number => a.x * b.y - a.y * b.x;
export const norm = (a: Vector): number => Math.sqrt(dot(a, a));
export const unit = (a: Vector): Vector => scaled(a, 1 / norm(a));
/** A quarter turn clockwise. */
export const rightOf = (a: Vector): Vector => ({ x: a.y, y: -a.x });

/** Where a bob is, given the sine and cosine of its angle from straight down. */
export function bobAt(pose: { pivotX: number; pivotY: number; sin: number; cos: number }, length: number): Vector {
  return { x: pose.pivotX + length * pose.sin, y: pose.pivotY - length * pose.cos };
}

/** The same direction, from −π to π. */
export const wrappedAngle = (rad: number): number => rad - 2 * Math.PI * Math.round(rad / (2 * Math.PI));
