import { byId, element } from './dom.js';

const SHOWN_MS = 8000;
const MOST_SHOWN = 3;

export function showNotice(text: string, tone: 'warn' | 'danger'): void {
  const list = byId('notices', HTMLElement);
  if (list.lastElementChild?.textContent === text) return;
  const notice = element('button', {}, text);
  notice.dataset.tone = tone;
  notice.title = 'Dismiss';
  notice.addEventListener('click', () => notice.remove());
  list.append(notice);
  if (list.children.length > MOST_SHOWN) list.firstElementChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

export function showWarnings({ warnings }: { warnings: string[] }): void {
  if (warnings.length > 0) showNotice(warnings.slice(0, MOST_SHOWN).join('\n'), 'warn');
}
