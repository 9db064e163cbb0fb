// The terms of a reported ledger. What is held is the sum of the others, each with its sign.
import type { EnergyWords } from '../parts/forces/joint-force-kind.js';
import { KINDS } from '../parts/joint-force-list.js';
import type { EnergyLedger } from './state-types.js';
import { Tether } from '../parts/length/tether.js';

export interface EnergyTerm extends EnergyWords {
  name: keyof EnergyLedger;
  sign: 1 | -1;
}

const termsOf = (table: Record<string, EnergyWords>): EnergyTerm[] =>
  Object.entries(table).map(([name, words]) => ({
    ...words,
    name: name as keyof EnergyLedger,
    sign: name.endsWith('Loss') ? -1 : 1,
  }));

/** By kind. A ledger has all of a kind's, from when such a part is there or has done work, or else none. */
export const PART_TERMS = [...KINDS, Tether].map(({ energyTerms = {} }) => termsOf(energyTerms));

const ofParts = (pattern: RegExp): EnergyTerm[] => PART_TERMS.flat().filter(({ name }) => pattern.test(name));

/** What has come and gone since the start. */
export const ENERGY_CHANGES = [
  ...termsOf({
    torqueWork: { brief: 'torque', label: 'Work of torques' },
    driveWork: { brief: 'drives', label: 'Work of drives' },
    forceWork: { brief: 'forces on carts', label: 'Work of forces' },
    servoWork: { brief: 'servos', label: 'Work of servos' },
  }),
  ...ofParts(/Work$/),
  ...termsOf({
    eventWork: { brief: 'events', label: 'Events and edits' },
    dampingLoss: { brief: 'damping', label: 'Damping' },
    dragLoss: { brief: 'drag', label: 'Drag' },
    frictionLoss: { brief: 'friction', label: 'Dry friction' },
  }),
  ...ofParts(/Loss$/),
  ...termsOf({
    impactLoss: { brief: 'impacts', label: 'Impacts' },
    restingLoss: { brief: 'resting contact', label: 'Resting contacts' },
    correction: { brief: 'correction', label: 'Overlap correction' },
  }),
];

/** What is held besides `kinetic` and `potential`. */
export const ENERGY_STORES = [
  ...termsOf({ spring: { brief: 'of it in springs', label: 'Of that, in springs' } }),
  ...ofParts(/(?<!Work|Loss)$/),
];

export function joulesOf(energy: Partial<EnergyLedger>, { name, sign }: EnergyTerm): number {
  return sign * (energy[name] ?? 0);
}

export function heldJoulesOf(energy: EnergyLedger): number {
  return ENERGY_STORES.reduce((sum, term) => sum + joulesOf(energy, term), energy.kinetic + energy.potential);
}

/** It is 0 but for rounding. */
export function unaccountedJoulesOf(energy: EnergyLedger): number {
  return heldJoulesOf(energy) - ENERGY_CHANGES.reduce((sum, term) => sum + joulesOf(energy, term), energy.initial);
}
