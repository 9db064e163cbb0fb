import { describePair, type Collision, type EventRecord } from '../../../core/model/state-types.js';
import { type Action, describeSubject, subjectOf } from '../../../core/model/event-kinds.js';
import { element } from '../../dom.js';
import { shareOf, ticksOf, type Span } from './timeline-scale.js';

const TICK_SPACING_PX = 64;
const MARK_SPACING_PX = 4;

function placed(node: HTMLElement, share: number): HTMLElement {
  node.style.left = `${100 * share}%`;
  return node;
}

/** One of each crowd that would be drawn on the same spot. */
function spaced<Item>(items: readonly Item[], shareOfItem: (item: Item) => number, widthPx: number): Item[] {
  const visible = items.filter((item) => shareOfItem(item) >= 0 && shareOfItem(item) <= 1);
  const slots = new Map(visible.map((item) => [Math.round((shareOfItem(item) * widthPx) / MARK_SPACING_PX), item]));
  return [...slots.values()];
}

export function tickMarks(span: Span, widthPx: number): HTMLElement[] {
  return ticksOf(span, widthPx / TICK_SPACING_PX).map((seconds) =>
    placed(element('span', { class: 'timeline-tick' }, String(seconds)), shareOf(span, seconds)),
  );
}

export function collisionMarks(collisions: readonly Collision[], span: Span, widthPx: number): HTMLElement[] {
  return spaced(collisions, ({ time }) => shareOf(span, time), widthPx).map((collision) => {
    const title = `Collision of ${describePair(collision)} at ${collision.time.toFixed(3)} s`;
    return placed(element('i', { class: 'timeline-collision', title }), shareOf(span, collision.time));
  });
}

function detailOf(action: Action): string {
  if (action.setParameter) return ` of ${action.setParameter.parameter} to ${action.setParameter.value}`;
  const subject = subjectOf(action);
  return subject ? ` of ${describeSubject(subject)}` : '';
}

export function eventMarks(records: readonly EventRecord[], span: Span, widthPx: number): HTMLElement[] {
  const standing = records.filter(({ status }) => status !== 'cancelled');
  return spaced(standing, ({ event }) => shareOf(span, event.time), widthPx).map(({ event, kind, status }) => {
    const title = `Event ${kind}${detailOf(event)} at ${event.time.toFixed(3)} s: ${status}`;
    return placed(element('i', { class: 'timeline-event', 'data-status': status, title }), shareOf(span, event.time));
  });
}
