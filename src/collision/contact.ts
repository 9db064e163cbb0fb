import type { Anchor } from './anchor.js';
import type { Bodies } from './bodies.js';
import type { Manifold, NearPoint } from './manifold.js';

/** One inequality for the solver: a quantity that changes by lever × turn of each body, and must not be negative. */
export interface Row {
  a: number;
  b: number;
  leverA: number;
  leverB: number;
  /** The quantity, with `multiplier` already acting. */
  residual: number;
  /** What pushes the two apart; never negative. */
  multiplier: number;
  /** What the last solve added to `multiplier`. */
  change: number;
}

/** A point at which two bodies touch. */
export interface Contact extends Row, Anchor {
  gap: number;
  /** World coordinates. */
  x: number;
  y: number;
  normalX: number;
  normalY: number;
  /** kg·cm/s², while resting. */
  force: number;
  /** Summed over the rounds of an impact; `closingSpeed` stays 0 unless the contact takes part. */
  closingSpeed: number;
  impulse: number;
  energyLost: number;
}

export function contactAt(bodies: Bodies, a: number, b: number, manifold: Manifold, point: NearPoint): Contact {
  return {
    a,
    b,
    leverA: point.leverA,
    leverB: point.leverB,
    residual: 0,
    multiplier: 0,
    change: 0,
    vertex: point.vertex,
    end: point.end,
    gap: point.gap,
    x: bodies.pivotX[a] + point.x,
    y: bodies.pivotY[a] + point.y,
    normalX: manifold.normalX,
    normalY: manifold.normalY,
    force: 0,
    closingSpeed: 0,
    impulse: 0,
    energyLost: 0,
  };
}

/** cm/s, at the start of the bodies' steps; negative while closing. */
export function partingSpeed({ velocity }: Bodies, { a, b, leverA, leverB }: Row): number {
  return leverA * velocity[a] + leverB * velocity[b];
}

export function applyImpulse(
  { velocity, inverseInertia }: Bodies,
  { a, b, leverA, leverB }: Row,
  impulse: number,
): void {
  velocity[a] += inverseInertia[a] * leverA * impulse;
  velocity[b] += inverseInertia[b] * leverB * impulse;
}
