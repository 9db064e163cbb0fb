import type { Ports } from '../../series/program-inputs-outputs.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import type { Part } from '../part.js';

/** What a part is put on. A servo may be a cart or an arm. */
export type Site = 'pendulum' | 'cart' | 'arm' | 'servo';

/** What the command's summary and the page call a term of the energy. */
export interface EnergyWords {
  brief: string;
  label: string;
}

/**
 * A kind of part that acts at the joint of a pendulum or a cart, if the body's fields ask for it. It adds those as
 * `pendulumFields` and `cartFields`. A number with a default takes room in every pendulum; an optional one and a group
 * take room only where they are given. A group's member is named as `group.member`.
 */
export interface JointForceKind<Field extends string = string> {
  /** The part is there while this field is not 0. */
  readonly presence: Field;
  /** It is there for this joint whatever that field is. */
  isNeededBy?(joint: Coordinate): boolean;
  /** The optional numbers that it reports. Each is a state of its own while the field named with it is not 0. */
  readonly readings?: Record<string, { isStateWith: Field }>;
  /** Those that end in Work or Loss are booked, and the others are held. */
  readonly energyTerms?: Record<string, EnergyWords>;
  /** Of a body that has any optional number or group, and whether or not the part is there. */
  problemOf?(given: Given, site: Site): string | undefined;
  /** It can push or hold a joint that stands still. */
  actsAtRest?(given: Given<Field>): boolean;
  new (joint: Coordinate, given: Given<Field>, ports: Ports): Part;
}
