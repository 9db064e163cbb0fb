import type { Contact } from './solve/contact.js';
import type { Surroundings } from './solve/island.js';

/** What happened to one pair at one instant. */
export interface Encounter {
  /** With the closing speed, impulse and energy lost of all the pair's points. */
  contact: Contact;
  /** How deep the pair was found, if it overlapped. */
  overlapCm: number;
  /** The overlap could not be removed, so the pair is ignored until it parts. */
  isIgnored: boolean;
  /** The pair had touched lately, with no event on either since. */
  isRepeat: boolean;
}

/** Call before the cache is told of the contact. */
export function encounterAt(contact: Contact, { bodies, cache }: Surroundings): Encounter {
  const { a, b } = contact;
  const touchedAtRevision = cache.revisionOf(bodies.pairKey(a, b), a);
  const isRepeat = touchedAtRevision >= bodies.revision[a] && touchedAtRevision >= bodies.revision[b];
  return { contact, overlapCm: 0, isIgnored: false, isRepeat };
}
