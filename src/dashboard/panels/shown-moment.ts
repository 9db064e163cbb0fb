// What every card shows: the present, or the past moment that the user is looking at.
import type { PendulumState, State } from '../../core/model/state-types.js';
import type { LiveSession } from '../live-session.js';

export type FullMoment = Pick<State, 'time' | 'pendulums' | 'carts' | 'energy' | 'parameters'>;

export const shownMomentOf = ({ looked, state }: LiveSession): FullMoment | undefined => looked ?? state;

/** The picked pendulum, or else the first. */
export function focusOf(session: LiveSession): PendulumState | undefined {
  const pendulums = shownMomentOf(session)?.pendulums;
  return pendulums?.find(({ id }) => id === session.selectedId) ?? pendulums?.at(0);
}
