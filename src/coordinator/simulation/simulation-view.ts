import type { EngineState, State, StateFilter } from '../../model/reports.js';
import { secondsOf } from '../../model/time.js';
import type { History } from '../history/history.js';
import type { LoopDriver } from '../loop/loop-driver.js';
import type { CallExecutor } from './call-executor.js';
import type { InterlockDriver } from './interlock-driver.js';
import type { Services } from './services.js';

interface Parts {
  history: History;
  interlock: InterlockDriver;
  executor: CallExecutor;
  loop: LoopDriver;
}

function runPhaseOf({ isPaused, isRunning, isFinished }: EngineState): State['phase'] {
  if (isRunning) return isPaused ? 'paused' : 'running';
  return isFinished ? 'finished' : 'idle';
}

/** The engine's state, with what the cluster around it is doing. */
export function stateOf(
  { history, interlock, executor, loop }: Parts,
  { cluster, store }: Services,
  achievedTimeScale: number,
  filter?: StateFilter,
): State {
  const state = history.simulation.state(filter);
  const { phase } = interlock.machine.state;
  const view = interlock.view();
  const away = interlock.owners().filter((id) => !cluster.peers[id].isReady);
  const isWaiting = !interlock.isHolding && (executor.moving?.isStep === false || executor.isPaced());
  const command = isWaiting && loop.awaitedSample !== undefined ? [`a command for sample ${loop.awaitedSample}`] : [];
  // Fields after a spread are added one by one, which took longer than the step that they report.
  return Object.assign(state, view, {
    simulation: history.name,
    timeline: history.timeline,
    phase: phase === 'running' ? runPhaseOf(state) : phase,
    waitingFor: [...new Set([...view.waitingFor, ...away.map((id) => `instance ${id}`), ...command])],
    warnings: [...state.warnings, ...loop.warnings()],
    achievedTimeScale,
    isDurable: history.store === store,
    retainedFrom: secondsOf(history.retainedFrom),
    problems: cluster.view.problems,
  });
}
