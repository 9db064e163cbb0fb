// A graze is a touch that does not close: the surfaces curve apart again before they overlap, as a bob's arc does on a
// floor that is tangent to it. While the gap is still within TOUCH_CM it has a closing speed like any contact, and a
// lever near 0, so that stopping it would stop the whole swing. Only the gap's curvature tells the two apart.
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { gapPrecision, Manifold } from '../geometry/manifold.js';
import { TOUCH_CM } from '../tolerances.js';
import { contactAt, type Contact } from './contact.js';
import { partingSpeed } from './jacobian.js';

/** rad, or cm for a cart: how far the fastest coordinate is moved to see the curvature. */
const PROBE_TURN = 1e-5;

export class GrazeTest {
  private readonly manifold: Manifold;

  constructor(private readonly bodies: Bodies) {
    this.manifold = new Manifold(bodies);
  }

  /** For bodies on legs of no length. It depends on the direction of their motion, and not on its speed. */
  grazes(contact: Contact): boolean {
    const { bodies } = this;
    const speed = partingSpeed(bodies, contact);
    if (speed >= 0 || contact.force > 0) return false;
    const acceleration = this.gapAcceleration(contact, speed);
    contact.lentDepthCm = 0;
    const roomCm = Math.max(contact.gap, 0) + grazingDepthCm(bodies, contact);
    if (speed * speed <= 2 * acceleration * roomCm) return true;
    // A bare point or segment is lent a skin, so a tangent to the shape itself goes just that deep.
    const { skin, given } = bodies;
    const lentCm = skin[contact.a] - given.radius[contact.a] + (skin[contact.b] - given.radius[contact.b]);
    const depthCm = (speed * speed) / (2 * acceleration) - contact.gap;
    const isTangent = acceleration > 0 && lentCm > 0 && Math.abs(depthCm - lentCm) <= grazingDepthCm(bodies, contact);
    if (isTangent) contact.lentDepthCm = lentCm;
    return isTangent;
  }

  /** cm/s², if every coordinate kept its speed. */
  private gapAcceleration(contact: Contact, speed: number): number {
    const { bodies, manifold } = this;
    const { a, b } = contact;
    const slots = [...new Set([a, b].flatMap((slot) => (bodies.isFixed(slot) ? [] : bodies.slotsWith(slot))))];
    const fastest = slots.reduce((top, slot) => Math.max(top, Math.abs(bodies.velocity[slot])), 0);
    if (fastest === 0) return 0;
    const seconds = PROBE_TURN / fastest;
    const angles = slots.map((slot) => bodies.angle[slot]);
    slots.forEach((slot, index) => bodies.setAngle(slot, angles[index] + seconds * bodies.velocity[slot]));
    manifold.measure(a, b, bodies.startSeconds[a]);
    const later = contactAt(bodies, a, b, manifold, manifold.pointOf(contact));
    slots.forEach((slot, index) => bodies.setAngle(slot, angles[index]));
    return (partingSpeed(bodies, later) - speed) / seconds;
  }
}

/** How deep a graze may go. */
export const grazingDepthCm = (bodies: Bodies, { a, b, lentDepthCm }: Contact): number =>
  TOUCH_CM + gapPrecision(bodies, a, b) + lentDepthCm;
