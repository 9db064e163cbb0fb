import { LIMITS } from '../../core/basics/limits.js';
import type { State } from '../../core/model/state-types.js';
import { byId, changeGuard, onClick, setText } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { whenHeldUp } from '../editing/held-up.js';
import { isPlaying } from '../editing/restarting.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { isStudentView } from '../lesson/student-view.js';
import { showNotice } from '../notices.js';
import { onSingleClick } from './double-clicks.js';
import type { Shortcut } from './keyboard-shortcuts.js';

const TIME_SCALES = [0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 100, LIMITS.timeScale];

type OnKept = (keptSeconds: number | undefined) => void;

/** For a key, which is easily hit by mistake. */
const tellOfUndo: OnKept = (keptSeconds) => {
  if (keptSeconds !== undefined)
    showNotice(`The run had reached ${keptSeconds.toFixed(2)} s. Undo (Z) brings it back.`, 'warn', 'edit');
};

function playLabelOf({ state, lookedAtSeconds }: LiveSession): string {
  if (lookedAtSeconds !== undefined) return 'Play from here';
  if (state?.isRunning && !state.emergency) return isPlaying(state) ? 'Pause' : 'Resume';
  return state?.isFinished ? 'Run again' : 'Start';
}

export function mountTransport(session: LiveSession, history: SceneHistory): Shortcut[] {
  const scalePicker = byId('time-scale', HTMLSelectElement);
  const [playButton, stepButton, resetButton] = ['play', 'step', 'reset'].map((id) => byId(id, HTMLButtonElement));
  let timeScale = 1;

  /** Runs after the actions and edits before it, and on a fresh state, so that quick presses do not trip over each other. */
  const action = (act: (state: State) => Promise<unknown>) => () => {
    if (!session.isConnected) return;
    history
      .inTurn(async () => act((await session.call('GetState', { filter: { limit: 0 } })).state))
      .catch(session.report);
  };
  /** Moving time while looking at the past goes on from there. */
  const fromWhereLooking = (act: (state: State, hasGoneBack: boolean) => Promise<unknown>) => () => {
    const { lookedAtSeconds } = session;
    const next = action((state) => act(state, lookedAtSeconds !== undefined));
    if (lookedAtSeconds === undefined) next();
    else history.rewind(lookedAtSeconds).then(next, session.report);
  };

  /** Only a press made under the released stop's own banner restarts the devices, however long it has waited. */
  function play(): void {
    const { emergency, lastStop } = session.state ?? {};
    const releasedStopId = emergency === 'released' ? lastStop?.stopId : undefined;
    fromWhereLooking(async (state, hasGoneBack) => {
      if (!state.emergency) return playOrPause(state, hasGoneBack);
      if (state.lastStop?.stopId === releasedStopId) return session.call('Start', { manual: false, timeScale });
      showNotice('The emergency stop holds. Release it, and then press Start.', 'warn');
      return undefined;
    })();
  }
  async function playOrPause(state: State, hasGoneBack: boolean): Promise<unknown> {
    if (isPlaying(state)) return hasGoneBack || session.call('Pause', {});
    if (state.isRunning && state.isPaused) await session.call('Resume', {});
    if (state.isRunning && state.mode === 'real-time') return undefined;
    // Only Start sets the mode, and Stop keeps the time and the state.
    if (state.isRunning) await session.call('Stop', {});
    return session.call('Start', { timeScale });
  }
  const step = fromWhereLooking(async (state) => {
    if (state.emergency) {
      showNotice('After an emergency stop, only Release and then Start move time.', 'warn');
      return;
    }
    if (state.isFinished) {
      showNotice('The run is finished. Give it longer under “Run for”, or Reset.', 'warn');
      return;
    }
    if (!state.isRunning) await session.call('Start', { manual: true, timeScale });
    else if (isPlaying(state)) await session.call('Pause', {});
    // Not awaited: a step can wait on the interlock, and Reset must get past it.
    session.call('StepOnce', { filter: { limit: 0 } }).catch(session.report);
  });
  /** An edit before it may be waiting on the interlock too, and Reset is the way out of that. */
  function reset(): void {
    if (!session.isConnected) return;
    const send = () => session.call('Reset', {}).catch(session.report);
    const callOffOvertaking = whenHeldUp(session, () => void send());
    void history.inTurn(() => {
      callOffOvertaking();
      return send();
    });
  }
  const sendScale = action(async ({ isRunning }) => isRunning && session.call('SetTimeScale', { timeScale }));

  function showScale(): void {
    const scales = [...new Set([...TIME_SCALES, timeScale])].sort((p, q) => p - q);
    const labelOf = (scale: number) => (scale >= LIMITS.timeScale ? 'flat out' : `${scale}×`);
    scalePicker.replaceChildren(...scales.map((scale) => new Option(labelOf(scale), String(scale))));
    scalePicker.value = String(timeScale);
  }
  function chooseScale(scale = timeScale): void {
    timeScale = scale;
    showScale();
    sendScale();
  }

  /** The run that is wiped can be brought back, where there is an Undo. */
  function keepingRun(wipe: () => void, onKept?: OnKept): void {
    if (session.isConnected && !isStudentView()) history.keepRun().then(onKept, session.report);
    wipe();
  }
  const playOrRunAgain = (onKept?: OnKept) =>
    session.state?.isFinished && session.lookedAtSeconds === undefined ? keepingRun(play, onKept) : play();

  onSingleClick('play', () => playOrRunAgain());
  onClick('step', step);
  onSingleClick('reset', () => keepingRun(reset));
  scalePicker.addEventListener('change', () => chooseScale(Number(scalePicker.value)));

  const whenScaleChanges = changeGuard();
  session.onChange(() => {
    const { state, isConnected, mayControl, lookedAtSeconds } = session;
    const isAtEnd = lookedAtSeconds === undefined && state?.isFinished === true;
    resetButton.disabled = !isConnected || !mayControl;
    playButton.disabled = resetButton.disabled || state?.emergency === 'held';
    stepButton.disabled = resetButton.disabled || state?.emergency !== undefined || isAtEnd;
    setText(playButton, playLabelOf(session));
    const runningScale = state?.isRunning ? state.timeScale : undefined;
    whenScaleChanges(runningScale, () => {
      timeScale = runningScale ?? timeScale;
      showScale();
    });
  });

  const slower = () => chooseScale(TIME_SCALES.findLast((scale) => scale < timeScale));
  const faster = () => chooseScale(TIME_SCALES.find((scale) => scale > timeScale));
  return [
    { label: 'Space', meaning: 'Start, pause or resume', keys: { ' ': () => playOrRunAgain(tellOfUndo) } },
    { label: '.', meaning: 'Step one tick', keys: { '.': step } },
    { label: 'R', meaning: 'Reset', keys: { r: () => keepingRun(reset, tellOfUndo) } },
    { label: '[ ]', meaning: 'Slower or faster', keys: { '[': slower, ']': faster } },
  ];
}
