// What every card shows: the present, or the past moment that the user is looking at.
import type { PendulumState, State } from '../../core/model/state-types.js';
import type { LiveSession } from '../live-session.js';
import { pageMode } from '../page-mode.js';

export type FullMoment = Pick<State, 'time' | 'pendulums' | 'carts' | 'energy' | 'parameters'>;

export const shownMomentOf = ({ looked, state }: LiveSession): FullMoment | undefined => looked ?? state;

/** The picked pendulum, or else the first. */
export function focusOf(session: LiveSession): PendulumState | undefined {
  const pendulums = shownMomentOf(session)?.pendulums;
  return pendulums?.find(({ id }) => id === session.selectedId) ?? pendulums?.at(0);
}

/** Each of these follows from where bobs and pivots are. */
export const PLACE_FIELDS = ['length', 'pivotX', 'pivotY'];
/** Each of these follows from an energy or a force, given the others. */
export const WEIGHT_FIELDS = ['gravity', 'mass', 'rodMass', 'length', 'inertia', 'stiffness'];
/** And each of these from what an impact took. */
export const IMPACT_FIELDS = [...WEIGHT_FIELDS, 'restitution'];

export const hidesAnyOf = (fields: readonly string[]): boolean =>
  pageMode.hiddenFields.some(({ field }) => fields.includes(field));
