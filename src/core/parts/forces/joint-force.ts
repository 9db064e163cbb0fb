import type { Ports } from '../../series/lane.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import type { Part } from '../part.js';

/** A kind of part that acts at the joint of a pendulum or a cart, if the body's fields ask for it. */
export interface JointForceKind<Field extends string = string> {
  /** The part is there while this field is not 0. */
  readonly presence: Field;
  new (joint: Coordinate, given: Given<Field>, ports: Ports): Part;
}
