import { Simulation } from '../../engine/simulation.js';
import type { EngineState, State, StateFilter } from '../../model/reports.js';
import { emptyScenario } from '../../model/scenario.js';
import { secondsOf } from '../../model/time.js';
import type { Runner } from './runner.js';
import { problemsOf, type Services } from './services.js';

function runPhaseOf({ isPaused, isRunning, isFinished }: EngineState): State['phase'] {
  if (isRunning) return isPaused ? 'paused' : 'running';
  return isFinished ? 'finished' : 'idle';
}

/** The engine's state, with what the cluster around it is doing. */
export function stateOf(runner: Runner, services: Services, filter?: StateFilter): State {
  const { history, interlock } = runner;
  const state = history.simulation.state(filter);
  runner.reads.noteListed(state.pendulums.length);
  const { phase } = interlock.machine.state;
  const view = interlock.view();
  const away = runner.owners().filter((id) => !services.pool.peers[id].isReady);
  return {
    ...state,
    ...view,
    simulation: history.name,
    timeline: history.timeline,
    phase: phase === 'running' ? runPhaseOf(state) : phase,
    waitingFor: [...new Set([...view.waitingFor, ...away.map((id) => `instance ${id}`)])],
    achievedTimeScale: runner.achievedTimeScale(),
    isDurable: history.store === services.store,
    retainedFrom: secondsOf(history.retainedFrom),
    problems: [...problemsOf(services), ...damageNoticeOf(services)],
  };
}

/** It names none, since a token for one simulation must not learn of the others. */
function damageNoticeOf({ damaged: { size } }: Services): string[] {
  if (size === 0) return [];
  return [
    `${size === 1 ? 'another simulation is' : `${size} other simulations are`} damaged; ListSimulations says more`,
  ];
}

/** For the list of simulations: empty, with no hash, and paused for that reason. */
export function stateOfDamaged(simulation: string, reason: string): State {
  return {
    ...Simulation.load(emptyScenario()).state(),
    simulation,
    stateHash: '',
    timeline: 0,
    phase: 'paused',
    isPaused: true,
    pauseReason: reason,
    waitingFor: [],
    collisionDetected: false,
    pauseRemainingSeconds: 0,
    achievedTimeScale: 0,
    isDurable: true,
    retainedFrom: 0,
    problems: [reason],
  };
}
