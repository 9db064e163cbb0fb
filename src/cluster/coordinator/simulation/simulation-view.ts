import type { EngineState, State, StateFilter } from '../../../core/model/state-types.js';
import { secondsOf } from '../../../core/basics/time.js';
import type { History } from '../history/history.js';
import type { LoopDriver } from '../control-loop/sample-pacer.js';
import type { CallExecutor } from './executor/call-executor.js';
import type { InterlockDriver } from './interlock-driver.js';
import type { Services } from './shared-services.js';
import type { Timekeeper } from './time/timekeeper.js';

interface Parts {
  history: History;
  interlock: InterlockDriver;
  executor: CallExecutor;
  loop: LoopDriver;
  timekeeper: Timekeeper;
}

/** It names no rate, since the page shows each new text anew. */
export const BEHIND_WARNING =
  'the run has fallen behind the clock, and is slower than its time scale; lower that, or give the cluster less to do';

function runPhaseOf({ isPaused, isRunning, isFinished }: EngineState): State['phase'] {
  if (isRunning) return isPaused ? 'paused' : 'running';
  return isFinished ? 'finished' : 'idle';
}

/** The engine's state, with what the cluster around it is doing. */
export function stateOf(
  { history, interlock, executor, loop, timekeeper }: Parts,
  { cluster, store, clock }: Services,
  filter?: StateFilter,
): State {
  const state = history.simulation.state(filter);
  const { phase } = interlock.machine.state;
  const view = interlock.view();
  const away = interlock.owners().filter((id) => !cluster.peers[id].isReady);
  const isWaiting = !interlock.isHolding && (executor.mover?.kind ?? 'step') !== 'step';
  const nowMs = clock.monotonicMs();
  const isBehind = timekeeper.isBehind(nowMs);
  const command = isWaiting && loop.awaitedSample !== undefined ? [`a command for sample ${loop.awaitedSample}`] : [];
  // Fields after a spread are added one by one, which took longer than the step that they report.
  return Object.assign(state, view, {
    simulation: history.name,
    timeline: history.timeline,
    phase: phase === 'running' ? runPhaseOf(state) : phase,
    waitingFor: [...new Set([...view.waitingFor, ...away.map((id) => `instance ${id}`), ...command])],
    warnings: [...state.warnings, ...loop.warnings(), ...(isBehind ? [BEHIND_WARNING] : [])],
    achievedTimeScale: timekeeper.achievedTimeScale(nowMs),
    isBehind,
    isDurable: history.store === store,
    retainedFrom: secondsOf(history.retainedFrom),
    problems: cluster.view.problems,
  });
}
