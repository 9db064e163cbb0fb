// When the page may start a run again by itself.
import type { Scenario } from '../../core/model/scenario.js';
import type { State } from '../../core/model/state-types.js';
import { pageMode } from '../page-mode.js';
import type { Link } from '../session.js';

export const isPlaying = ({ isRunning, isPaused, mode }: State): boolean =>
  isRunning && !isPaused && mode === 'real-time';

export const isStanding = ({ phase, mode }: State): boolean => phase !== 'running' || mode === 'manual';

export const isAtStart = ({ time, isRunning }: State): boolean => time === 0 && !isRunning;

/** Devices or a controller may be following the run. One on MQTT cannot be seen, so the scenario's word counts. */
export const isFollowed = ({ participants, control }: Scenario): boolean =>
  !pageMode.isPublished && (participants.length > 0 || control !== undefined);

/** Starts a run that has not begun, unless a person has to: after an emergency stop, or for those who follow it. */
export async function playIfHarmless(link: Link, state: State, scenario: Scenario, timeScale: number): Promise<State> {
  if (!isAtStart(state) || state.emergency || isFollowed(scenario)) return state;
  return (await link.call('Start', { timeScale })).state;
}
