import type { EventRecord, State } from '../../model/reports.js';
import type { Session } from '../session.js';
import { element, setText } from '../dom.js';
import { throttled } from './throttle.js';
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
};
const SHIFT_STEP_SHARE = 0.1;

function retained({ retainedFrom, time }: State, seconds: number): number {
  return Math.min(time, Math.max(retainedFrom, Math.round(seconds * 1000) / 1000));
}

function heading(hint: HTMLElement): HTMLElement {
  const key = (className: string, label: string) => element('span', {}, element('i', { class: className }), label);
  const keys = [key('timeline-collision', 'collision'), key('timeline-event', 'event')];
  return element('div', { class: 'timeline-heading' }, hint, ...keys);
}

export function mountTimeline(root: HTMLElement, session: Session): void {
  const [past, handle] = [element('div', { class: 'timeline-past' }), element('div', { class: 'timeline-handle' })];
  const [marks, hint] = [element('div'), element('span', { class: 'timeline-hint' })];
  const track = element(
    'div',
    { id: 'timeline-track', role: 'slider', tabindex: '0', 'aria-label': 'Timeline: go back to rewind' },
    element('div', { class: 'timeline-rail' }, past),
    marks,
    handle,
  );
  root.append(element('div', { class: 'timeline-strip' }, heading(hint), track));

  let events: EventRecord[] = [];
  let markedKey = '';
  let widthPx = 0;
  let previewSeconds: number | undefined;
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
    const seconds = previewSeconds ?? state.time;
    const percentOf = (time: number) => `${100 * Math.min(1, Math.max(0, shareOf(span, time)))}%`;
    past.style.width = percentOf(state.time);
    handle.style.left = percentOf(seconds);
    track.ariaValueMin = String(state.retainedFrom);
    track.ariaValueMax = String(state.time);
    track.ariaValueNow = String(seconds);
    track.ariaValueText = `${seconds.toFixed(1)} seconds`;
    const isPreviewing = seconds < state.time;
    hint.classList.toggle('timeline-previewing', isPreviewing);
    setText(hint, isPreviewing ? `Rewind to ${seconds.toFixed(2)} s` : 'Drag back to rewind');
    mark();
  }

  function cancel(): void {
    previewSeconds = draggedSpan = undefined;
    show();
  }

  function rewind(): void {
    const { state, isConnected } = session;
    if (state && isConnected && previewSeconds !== undefined && previewSeconds < state.time) {
      const time = Math.max(previewSeconds, state.retainedFrom);
      session.call('Rewind', { time }).catch((error: unknown) => session.report(error));
    }
    cancel();
  }

  function drag({ clientX }: PointerEvent): void {
    const { state } = session;
    if (!state || !draggedSpan) return;
    const { left, width } = track.getBoundingClientRect();
    const { fromSeconds, toSeconds } = draggedSpan;
    const seconds = fromSeconds + ((clientX - left) / width) * (toSeconds - fromSeconds);
    // Letting go in the future must not rewind to the moment at which the pointer last moved.
    previewSeconds = seconds < state.time ? retained(state, seconds) : undefined;
    show();
  }

  track.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !session.state || !session.isConnected) return;
    track.setPointerCapture(event.pointerId);
    draggedSpan = spanOf(session.state);
    drag(event);
  });
  track.addEventListener('pointermove', drag);
  track.addEventListener('pointerup', rewind);
  track.addEventListener('pointercancel', cancel);
  track.addEventListener('blur', cancel);

  // Like the pointer, a key previews while it is held and rewinds when it is let go.
  track.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') cancel();
    const { state } = session;
    const stepSeconds = KEY_STEPS_SECONDS[event.key];
    if (!state || stepSeconds === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const seconds = (previewSeconds ?? state.time) + stepSeconds * (event.shiftKey ? SHIFT_STEP_SHARE : 1);
    previewSeconds = seconds < state.time ? retained(state, seconds) : undefined;
    show();
  });
  track.addEventListener('keyup', ({ key }) => {
    if (key in KEY_STEPS_SECONDS) rewind();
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
  session.onChange(show);
  show();
}
