import { PAUSED_ON_REQUEST, type State } from '../../core/model/state-types.js';
import { byId, changeGuard, onClick, setText } from '../dom.js';
import { counted } from '../format.js';
import { followAddress, isLink } from '../link/page-address.js';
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

/** A run in lockstep waits a moment at every sample. */
const LEAST_TOLD_WAIT_MS = 400;

/** Returns what gives a state without a wait that has only just begun, and calls `onLasting` if that one goes on. */
function withoutBriefWaits(onLasting: () => void): (state: State) => State {
  const whenRunMoves = changeGuard();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isLasting = false;
  return (state) => {
    const isWaiting = state.phase === 'running' && state.waitingFor.length > 0;
    whenRunMoves(isWaiting && state.time, () => {
      clearTimeout(timer);
      isLasting = false;
      if (!isWaiting) return;
      timer = setTimeout(() => {
        isLasting = true;
        onLasting();
      }, LEAST_TOLD_WAIT_MS);
    });
    return isWaiting && !isLasting ? { ...state, waitingFor: [] } : state;
  };
}

function phaseOf({ phase, mode, waitingFor, pauseRemainingSeconds, timeScale, achievedTimeScale }: State): string {
  if (phase === 'stopped' && pauseRemainingSeconds > 0) return `stopped, ${pauseRemainingSeconds.toFixed(1)} s left`;
  if (phase !== 'running') return phase;
  if (waitingFor.length > 0) return 'waiting';
  if (mode === 'manual') return 'stepping';
  const isBehind = achievedTimeScale > 0 && achievedTimeScale < LEAST_PACE_SHARE * timeScale;
  return isBehind ? `running, reaches ${Number(achievedTimeScale.toPrecision(2))}×` : phase;
}

/** The rest is for whoever reads the master's log. */
const withoutSocketTalk = (problem: string): string =>
  problem.replace(/^(instance \d+) at \S+: (?!refused).*/s, '$1 does not answer');

function bannerFor({ failure, simulation, isFromClassLink }: LiveSession): string {
  if (!failure) return '';
  // What follows the cause is advice for the command line.
  if (failure.code === 'UNAVAILABLE') return `Connection lost: ${failure.message.split(';')[0]}. Trying again…`;
  if (failure.code === 'NOT_FOUND')
    return `There is no simulation “${String(simulation)}”. It may have been deleted; this page waits for it.`;
  if (failure.code === 'UNAUTHENTICATED') return isFromClassLink ? 'Your copy has been deleted.' : '';
  return `This page cannot be shown: ${failure.message}.`;
}

/** Why time stands still, where the phase does not say it. */
function remarkOn({ pauseReason, waitingFor, problems }: State): string {
  const pause = pauseReason === undefined || pauseReason === PAUSED_ON_REQUEST ? [] : [`Paused: ${pauseReason}`];
  // Every stop waits a moment for the instances, and one that is away is among the problems.
  const others = waitingFor.filter((name) => !name.startsWith('instance '));
  return [
    ...pause,
    ...(others.length > 0 ? [`Waiting for ${others.join(', ')}`] : []),
    ...problems.map(withoutSocketTalk),
  ].join(' · ');
}

export function mountStatus(session: LiveSession): void {
  const [connection, banner, bannerText, clock, phase, tally, remark, empty] = [
    'connection',
    'outage',
    'outage-text',
    'clock',
    'phase',
    'tally',
    'remark',
    'empty',
  ].map((id) => byId(id, HTMLElement));
  onClick('new-copy', () => void followAddress(session, { wantsNewCopy: true }));
  let shownWarnings: string[] = [];
  const steadied = withoutBriefWaits(show);
  session.onChange(show);

  function show(): void {
    const { isConnected, failure, scenery, lookedAtSeconds } = session;
    const state = session.state && steadied(session.state);
    const isRetrying = failure?.code === 'UNAVAILABLE';
    setText(connection, isConnected ? 'Live' : isRetrying ? 'Reconnecting' : failure ? 'Not connected' : 'Connecting');
    connection.dataset.tone = isConnected ? 'ok' : failure ? 'danger' : 'warn';
    setText(bannerText, bannerFor(session));
    banner.hidden = bannerText.textContent === '';
    byId('new-copy', HTMLElement).hidden = !(
      isLink() &&
      (failure?.code === 'NOT_FOUND' || failure?.code === 'UNAUTHENTICATED')
    );
    empty.hidden =
      state?.pendulumCount !== 0 || state.pendingEventCount > 0 || scenery.obstacles.length + scenery.carts.size > 0;
    if (!state) return;
    showWarnings({ warnings: state.warnings.filter((warning) => !shownWarnings.includes(warning)) });
    shownWarnings = state.warnings;
    setText(clock, `${(lookedAtSeconds ?? state.time).toFixed(3)} s`);
    const isPresent = isConnected && lookedAtSeconds === undefined;
    setText(phase, isPresent ? phaseOf(state) : isConnected ? 'looking back' : 'last seen');
    phase.dataset.tone = isPresent ? TONES[state.phase] : '';
    setText(remark, isConnected ? remarkOn(state) : '');
    const cut =
      state.pendulums.length < state.pendulumCount ? ` (${state.pendulums.length.toLocaleString('en')} drawn)` : '';
    setText(tally, `${counted(state.pendulumCount, 'pendulum')}${cut} · ${counted(state.collisionCount, 'collision')}`);
  }
}
