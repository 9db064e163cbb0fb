import type { Anchor } from '../geometry/contact-point-identity.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { Manifold, NearPoint } from '../geometry/manifold.js';
import { BySlot } from '../../dynamics/sparse-vector.js';
import type { MovingRow } from './jacobian.js';
import type { Role } from '../../dynamics/bodies/pendulum-fittings.js';

/** A point at which two bodies touch. */
export class Contact implements MovingRow, Anchor {
  a = 0;
  b = 0;
  vertex = 0;
  end = 0;
  levers: BySlot | undefined;
  response: BySlot | undefined;
  drivenSpeed = 0;
  /** Of `b`, if that is a joint's limit or a string's full length. The mechanism's own flight rests on those. */
  role: Role | undefined;
  /** It was found to be a graze, which takes no impulse. */
  isGrazing = false;
  /** How much deeper its graze may go, through skins that are only lent. */
  lentDepthCm = 0;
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
}

/** A `contact` to fill in again must have been between simple bodies. */
export function contactAt(
  bodies: Bodies,
  a: number,
  b: number,
  manifold: Manifold,
  point: NearPoint,
  contact = new Contact(),
): Contact {
  contact.a = a;
  contact.b = b;
  contact.vertex = point.vertex;
  contact.end = point.end;
  contact.leverA = point.leverA;
  contact.leverB = point.leverB;
  contact.gap = point.gap;
  contact.x = manifold.motionA.pivotX + point.x;
  contact.y = manifold.motionA.pivotY + point.y;
  contact.normalX = manifold.normalX;
  contact.normalY = manifold.normalY;
  contact.residual = contact.multiplier = contact.change = contact.force = 0;
  contact.closingSpeed = contact.impulse = contact.energyLost = 0;
  contact.isGrazing = false;
  if (!bodies.areSimple(a, b)) {
    contact.role = bodies.roleOf(b);
    contact.levers = new BySlot();
    contact.drivenSpeed = manifold.fillLevers(a, b, point, contact.levers);
  }
  return contact;
}
