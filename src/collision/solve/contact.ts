import type { Anchor } from '../geometry/anchor.js';
import type { Bodies } from '../../dynamics/bodies.js';
import type { Manifold, NearPoint } from '../geometry/manifold.js';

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
export class Contact implements Row, Anchor {
  vertex = 0;
  end = 0;
  // NaN makes the engine lay these fields out as doubles from the start.
  leverA = NaN;
  leverB = NaN;
  residual = NaN;
  multiplier = NaN;
  change = NaN;
  gap = NaN;
  /** World coordinates. */
  x = NaN;
  y = NaN;
  normalX = NaN;
  normalY = NaN;
  /** kg·cm/s², while resting. */
  force = NaN;
  /** Summed over the rounds of an impact; `closingSpeed` stays 0 unless the contact takes part. */
  closingSpeed = NaN;
  impulse = NaN;
  energyLost = NaN;

  constructor(
    readonly a: number,
    readonly b: number,
  ) {}
}

export function contactAt(bodies: Bodies, a: number, b: number, manifold: Manifold, point: NearPoint): Contact {
  const contact = new Contact(a, b);
  contact.vertex = point.vertex;
  contact.end = point.end;
  contact.leverA = point.leverA;
  contact.leverB = point.leverB;
  contact.gap = point.gap;
  contact.x = bodies.pivotX[a] + point.x;
  contact.y = bodies.pivotY[a] + point.y;
  contact.normalX = manifold.normalX;
  contact.normalY = manifold.normalY;
  contact.residual = contact.multiplier = contact.change = contact.force = 0;
  contact.closingSpeed = contact.impulse = contact.energyLost = 0;
  return contact;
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
