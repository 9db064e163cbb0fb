import { PAUSED_ON_REQUEST, type State } from '../../model/reports.js';
import { byId, setText } from '../dom.js';
import { counted } from '../format.js';
import type { LiveSession } from '../live-session.js';
import { showWarnings } from '../notices.js';

const TONES: Record<State['phase'], string> = {
  idle: '',
  finished: '',
  running: 'ok',
  paused: 'warn',
  stopping: 'danger',
  stopped: 'danger',
  restarting: 'warn',
};

const LEAST_PACE_SHARE = 0.8;

function phaseOf({ phase, mode, waitingFor, pauseRemainingSeconds, timeScale, achievedTimeScale }: State): string {
  if (phase === 'stopped' && pauseRemainingSeconds > 0) return `stopped, ${pauseRemainingSeconds.toFixed(1)} s left`;
  if (phase !== 'running') return phase;
  if (waitingFor.length > 0) return 'waiting';
  if (mode === 'manual') return 'stepping';
  const isBehind = achievedTimeScale > 0 && achievedTimeScale < LEAST_PACE_SHARE * timeScale;
  return isBehind ? `running, reaches ${Number(achievedTimeScale.toPrecision(2))}×` : phase;
}

/** Why time stands still, where the phase does not say it. */
function remarkOn({ pauseReason, waitingFor, problems }: State): string {
  const pause = pauseReason === undefined || pauseReason === PAUSED_ON_REQUEST ? [] : [`Paused: ${pauseReason}`];
  // Every stop waits a moment for the instances, and one that is away is among the problems.
  const others = waitingFor.filter((name) => !name.startsWith('instance '));
  return [...pause, ...(others.length > 0 ? [`Waiting for ${others.join(', ')}`] : []), ...problems].join(' · ');
}

export function mountStatus(session: LiveSession): void {
  const [connection, banner, clock, phase, tally, remark, empty] = [
    'connection',
    'outage',
    'clock',
    'phase',
    'tally',
    'remark',
    'empty',
  ].map((id) => byId(id, HTMLElement));
  let shownWarnings: string[] = [];
  session.onChange(() => {
    const { state, isConnected, outage, scenery } = session;
    setText(connection, isConnected ? 'Live' : outage ? 'Reconnecting' : 'Connecting');
    connection.dataset.tone = isConnected ? 'ok' : outage ? 'danger' : 'warn';
    banner.hidden = !outage;
    // What follows the cause is advice for the command line.
    setText(banner, outage ? `Connection lost: ${outage.split(';')[0]}. Trying again…` : '');
    empty.hidden =
      state?.pendulumCount !== 0 || state.pendingEventCount > 0 || scenery.obstacles.length + scenery.carts.size > 0;
    if (!state) return;
    showWarnings({ warnings: state.warnings.filter((warning) => !shownWarnings.includes(warning)) });
    shownWarnings = state.warnings;
    setText(clock, `${state.time.toFixed(3)} s`);
    setText(phase, isConnected ? phaseOf(state) : 'last seen');
    phase.dataset.tone = isConnected ? TONES[state.phase] : '';
    setText(remark, isConnected ? remarkOn(state) : '');
    const cut =
      state.pendulums.length < state.pendulumCount ? ` (${state.pendulums.length.toLocaleString('en')} drawn)` : '';
    setText(tally, `${counted(state.pendulumCount, 'pendulum')}${cut} · ${counted(state.collisionCount, 'collision')}`);
  });
}
