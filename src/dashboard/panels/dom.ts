import './panels.css';

/** Children given as strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...children);
  return created;
}

export function card(id: string, title: string, ...children: Node[]): HTMLElement {
  return element('section', { id, class: 'card panel-card' }, element('h2', {}, title), ...children);
}

/** Leaves unchanged text alone, which spares a layout and keeps the reader's selection. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function seriesColour(pendulumId: number): string {
  return `var(--series-${pendulumId % 8})`;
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
