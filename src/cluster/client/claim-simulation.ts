import type { MasterApi } from '../coordinator/api-types.js';
import { hasCode, refusal } from '../../core/basics/errors.js';
import type { State } from '../../core/model/state-types.js';

/** Whether the simulation exists. Throws if loading a scenario into it would cost work that nobody has given up. */
export async function claimSimulation(
  master: MasterApi,
  { simulation, replace = false, signal }: { simulation: string; replace?: boolean; signal?: AbortSignal },
): Promise<boolean> {
  let state: State;
  try {
    ({ state } = await master.call('GetState', { simulation, filter: { limit: 0 } }, signal));
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return false;
    throw error;
  }
  if (replace) return true;
  const { scenario } = await master.call('GetScenario', { simulation }, signal);
  const { pendulums, carts, obstacles, events } = scenario;
  const hasItems =
    scenario.parameters !== undefined ||
    [pendulums, carts, obstacles, events, state.carts].some(({ length }) => length > 0);
  if (!state.isRunning && !hasItems && state.pendulumCount + state.pendingEventCount + state.time === 0) return true;
  const work = state.isRunning
    ? `is running, at ${state.time} s`
    : `holds a scenario${state.time > 0 ? ` and ${state.time} s of its run` : ''}`;
  throw refusal(`simulation "${simulation}" ${work}; give --replace to discard that, or name another`);
}
