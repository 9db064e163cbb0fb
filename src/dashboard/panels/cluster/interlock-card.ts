import type { Acknowledgement, Collision, State, StopRecord } from '../../../core/model/state-types.js';
import { changeGuard, element, setText } from '../../dom.js';

/** Which of the four steps is under way in each phase of the interlock. */
const STEP_OF_PHASE: Partial<Record<State['phase'], number>> = { stopping: 1, stopped: 2, restarting: 3 };
const SAME_INSTANT_SECONDS = 1e-6;

/** `absence` is shown while there is no delay. */
function chipOf(
  { instanceId, participant }: Acknowledgement,
  delayMs: number | undefined,
  absence: string,
): HTMLElement {
  const name = participant ?? `instance ${instanceId ?? '?'}`;
  return element(
    'span',
    { class: 'interlock-ack', 'data-arrived': String(delayMs !== undefined), title: name },
    element('span', {}, participant ?? `#${instanceId ?? '?'}`),
    element('b', {}, delayMs === undefined ? absence : `${delayMs.toFixed(delayMs < 10 ? 1 : 0)}ms`),
  );
}

function step(title: string, value: HTMLElement = element('small')) {
  const detail = element('div', { class: 'interlock-detail' });
  return { value, detail, row: element('li', {}, element('span', {}, title), value, detail) };
}

/**
 * The interlock's record outlives a load, a reset and a rewind, after which it would tell of another run. So a stop is
 * shown if this run has its collision, or if the page saw it come in this run.
 */
function stopFinder(): (state: State, collisions: readonly Collision[]) => StopRecord | undefined {
  let seen: { run: string; stopId?: string; isOwn: boolean } | undefined;
  return ({ lastStop, phase, simulation, timeline }, collisions) => {
    const [run, stopId, isHolding] = [`${simulation} ${timeline}`, lastStop?.stopId, phase in STEP_OF_PHASE];
    seen = { run, stopId, isOwn: isHolding || (seen?.run === run && (seen.isOwn || seen.stopId !== stopId)) };
    if (!lastStop || seen.isOwn) return lastStop;
    const hasItsCollision = collisions.some(({ time }) => Math.abs(time - lastStop.time) < SAME_INSTANT_SECONDS);
    return lastStop.reason === 'collision' && hasItsCollision ? lastStop : undefined;
  };
}

export function interlockView() {
  const steps = [step('Stop'), step('Acks'), step('Pause', element('small', { id: 'countdown' })), step('Restart')];
  const [stop, acks, pause, restart] = steps;
  const [status, remaining] = [element('small'), element('i')];
  const waiting = element('p', { id: 'waiting-for', role: 'status' });
  const view = element(
    'div',
    { id: 'interlock' },
    element('h3', {}, 'Interlock', status),
    element('ol', {}, ...steps.map(({ row }) => row)),
    waiting,
  );
  pause.detail.append(element('div', { class: 'interlock-bar' }, remaining));
  const [whenStopChanges, stopOfThisRun] = [changeGuard(), stopFinder()];

  function showStop(lastStop: StopRecord | undefined, phase: State['phase']): void {
    const all = lastStop?.acks ?? [];
    const tally = (field: 'stoppedMs' | 'restartedMs') =>
      lastStop ? `${all.filter((ack) => ack[field] !== undefined).length} of ${all.length}` : '';
    setText(
      stop.value,
      lastStop
        ? `${lastStop.reason}${lastStop.source === undefined ? '' : ` (${lastStop.source})`} at ${lastStop.time.toFixed(3)} s`
        : '',
    );
    setText(acks.value, tally('stoppedMs'));
    // Nobody waits for the acks of a stop that was cut short. One that ran its course goes on only without a participant.
    const ranItsCourse = phase in STEP_OF_PHASE || all.some(({ restartedMs }) => restartedMs !== undefined);
    const absenceOf = (wasMissed: boolean) => (ranItsCourse && wasMissed ? 'no ack' : 'not awaited');
    const stopChipOf = (ack: Acknowledgement) => {
      const wasMissed = ack.participant !== undefined && ack.restartedMs === undefined;
      return chipOf(ack, ack.stoppedMs, phase === 'stopping' ? '…' : absenceOf(wasMissed));
    };
    const restartChipOf = (ack: Acknowledgement) => {
      const wasMissed = ack.participant !== undefined && ack.stoppedMs !== undefined;
      return chipOf(ack, ack.restartedMs, phase in STEP_OF_PHASE ? '…' : absenceOf(wasMissed));
    };
    setText(restart.value, ranItsCourse || !lastStop ? tally('restartedMs') : 'not awaited');
    acks.detail.replaceChildren(...all.map(stopChipOf));
    restart.detail.replaceChildren(...(ranItsCourse ? all.map(restartChipOf) : []));
  }

  function update(state: State, collisions: readonly Collision[]): void {
    const { phase, pauseRemainingSeconds, pauseSeconds, waitingFor } = state;
    const lastStop = stopOfThisRun(state, collisions);
    const current = STEP_OF_PHASE[phase];
    const isCounting = phase === 'stopped' && pauseRemainingSeconds > 0;
    view.dataset.phase = phase;
    steps.forEach(({ row }, index) => {
      if (current === undefined) row.dataset.status = lastStop ? 'past' : 'ahead';
      else row.dataset.status = index < current ? 'done' : index === current ? 'current' : 'ahead';
    });
    setText(status, current === undefined ? (lastStop ? 'clear · latest stop' : 'clear') : phase);
    setText(pause.value, isCounting ? `${pauseRemainingSeconds.toFixed(1)} s` : '');
    remaining.style.width = `${isCounting ? Math.min(100, (100 * pauseRemainingSeconds) / pauseSeconds) : 0}%`;
    setText(waiting, waitingFor.length > 0 ? `Waiting for ${waitingFor.join(', ')}` : '');
    whenStopChanges(JSON.stringify([lastStop, phase]), () => showStop(lastStop, phase));
  }

  return { view, update };
}
