// The fields whose values a card would give away, were they hidden.
import { pageMode } from '../page-mode.js';

/** Each of these follows from where bobs and pivots are. */
export const PLACE_FIELDS = ['length', 'pivotX', 'pivotY'];
/** Each of these follows from an energy or a force, given the others. */
export const WEIGHT_FIELDS = ['gravity', 'mass', 'rodMass', 'length', 'inertia', 'stiffness'];
/** And each of these from what an impact took. */
export const IMPACT_FIELDS = [...WEIGHT_FIELDS, 'restitution'];

export const hidesAnyOf = (fields: readonly string[]): boolean =>
  pageMode.hiddenFields.some(({ field }) => fields.includes(field));
