import type { EventRecord, State } from '../../../core/model/state-types.js';
import type { SceneHistory } from '../../editing/scene-history.js';
import type { LiveSession } from '../../live-session.js';
import { element, setText } from '../../dom.js';
import { throttled } from '../throttle.js';
import { watchEvents } from './timeline-events.js';
import { collisionMarks, eventMarks, tickMarks } from './timeline-marks.js';
import { shareOf, spanOf, type Span } from './timeline-scale.js';
import './timeline.css';

const MARK_INTERVAL_MS = 250;
const KEY_STEPS_SECONDS: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};
const SHIFT_STEP_SHARE = 0.1;

function retained({ retainedFrom, time }: State, seconds: number): number {
  return Math.min(time, Math.max(retainedFrom, Math.round(seconds * 1000) / 1000));
}

function heading(...before: HTMLElement[]): HTMLElement {
  const key = (className: string, label: string) => element('span', {}, element('i', { class: className }), label);
  const keys = [key('timeline-collision', 'collision'), key('timeline-event', 'event')];
  return element('div', { class: 'timeline-heading' }, ...before, ...keys);
}

/** Moving along it only looks. The run goes back when the user goes on from there. */
export function mountTimeline(root: HTMLElement, session: LiveSession, history: SceneHistory): void {
  const rewindButton = element('button', { id: 'rewind', title: 'Drop what came after' }, 'Go back to here');
  const presentButton = element('button', { id: 'to-present' }, 'Back to now');
  const [past, handle] = [element('div', { class: 'timeline-past' }), element('div', { class: 'timeline-handle' })];
  const [marks, hint] = [element('div'), element('span', { class: 'timeline-hint' })];
  const track = element(
    'div',
    { id: 'timeline-track', role: 'slider', tabindex: '0', 'aria-label': 'Timeline: go back to look at the past' },
    element('div', { class: 'timeline-rail' }, past),
    marks,
    handle,
  );
  root.append(element('div', { class: 'timeline-strip' }, heading(hint, rewindButton, presentButton), track));

  let events: EventRecord[] = [];
  let markedKey = '';
  let widthPx = 0;
  /** Held during a drag, so that the scale does not move under the pointer. */
  let draggedSpan: Span | undefined;

  const mark = throttled(MARK_INTERVAL_MS, () => {
    const { state, collisions } = session;
    if (!state) return;
    const span = draggedSpan ?? spanOf(state);
    const key = JSON.stringify([span, widthPx, state.simulation, collisions.length, collisions.at(-1)?.time]);
    if (key === markedKey) return;
    markedKey = key;
    marks.replaceChildren(
      ...tickMarks(span, widthPx),
      ...collisionMarks(collisions, span, widthPx),
      ...eventMarks(events, span, widthPx),
    );
  });

  function show(): void {
    const { state, isConnected } = session;
    track.ariaDisabled = String(!state || !isConnected);
    if (!state) return;
    const span = draggedSpan ?? spanOf(state);
    const seconds = session.lookedAtSeconds ?? state.time;
    const percentOf = (time: number) => `${100 * Math.min(1, Math.max(0, shareOf(span, time)))}%`;
    past.style.width = percentOf(state.time);
    handle.style.left = percentOf(seconds);
    track.ariaValueMin = String(state.retainedFrom);
    track.ariaValueMax = String(state.time);
    track.ariaValueNow = String(seconds);
    track.ariaValueText = `${seconds.toFixed(1)} seconds`;
    const isLooking = session.lookedAtSeconds !== undefined;
    hint.classList.toggle('timeline-previewing', isLooking);
    setText(hint, isLooking ? `Looking at ${seconds.toFixed(2)} s` : 'Drag back to look at the past');
    presentButton.hidden = !isLooking;
    rewindButton.hidden = !isLooking || !session.mayControl;
    mark();
  }

  function lookAt(state: State, seconds: number): void {
    session.lookAt(seconds < state.time ? retained(state, seconds) : undefined);
  }

  function letGo(): void {
    draggedSpan = undefined;
    show();
  }

  function rewind(): void {
    if (session.lookedAtSeconds !== undefined) history.rewind(session.lookedAtSeconds).catch(session.report);
  }

  function drag({ clientX }: PointerEvent): void {
    const { state } = session;
    if (!state || !draggedSpan) return;
    const { left, width } = track.getBoundingClientRect();
    const { fromSeconds, toSeconds } = draggedSpan;
    const seconds = fromSeconds + ((clientX - left) / width) * (toSeconds - fromSeconds);
    lookAt(state, seconds);
  }

  track.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !session.state || !session.isConnected) return;
    track.setPointerCapture(event.pointerId);
    draggedSpan = spanOf(session.state);
    drag(event);
  });
  track.addEventListener('pointermove', drag);
  track.addEventListener('pointerup', letGo);
  track.addEventListener('pointercancel', letGo);
  rewindButton.addEventListener('click', rewind);
  presentButton.addEventListener('click', () => session.lookAt(undefined));

  track.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') session.lookAt(undefined);
    if (event.key === 'Enter') rewind();
    const { state } = session;
    const stepSeconds = KEY_STEPS_SECONDS[event.key];
    if (!state || stepSeconds === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    lookAt(state, (session.lookedAtSeconds ?? state.time) + stepSeconds * (event.shiftKey ? SHIFT_STEP_SHARE : 1));
  });

  new ResizeObserver(([{ contentRect }]) => {
    widthPx = contentRect.width;
    mark();
  }).observe(track);
  watchEvents(session, (fetched) => {
    events = fetched;
    markedKey = '';
    mark();
  });
  rewindButton.hidden = presentButton.hidden = true;
  session.onChange(show);
  show();
}
