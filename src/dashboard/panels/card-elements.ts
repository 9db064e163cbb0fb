// What the cards are made of.
import { element } from '../dom.js';
import { seriesColour } from '../palette.js';
import './panels.css';

export function card(id: string, title: string, ...children: Node[]): HTMLElement {
  return element('section', { id, class: 'card panel-card' }, element('h2', {}, title), ...children);
}

export function swatch(pendulumId: number): HTMLElement {
  const dot = element('i', { class: 'panel-swatch' });
  dot.style.background = seriesColour(pendulumId);
  return dot;
}

/** A line of a `dl`, and the cell that holds its value. */
export function reading(label: string): { row: HTMLElement; value: HTMLElement } {
  const value = element('dd', {}, '–');
  return { row: element('div', {}, element('dt', {}, label), value), value };
}
