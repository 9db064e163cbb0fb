import { byId, element } from './dom.js';
import { namesHiddenField } from './page-mode.js';

const WARNING_SHOWN_MS = 8000;
const MOST_SHOWN = 3;

/** A notice about a file or an edit goes with the next one. That of a file stays until then, or until it is dismissed. */
type Topic = 'file' | 'edit';

export function showNotice(text: string, tone: 'warn' | 'danger', topic?: Topic): void {
  const list = byId('notices', HTMLElement);
  if (list.lastElementChild?.textContent === text) return;
  const notice = element(
    'button',
    { title: 'Dismiss', 'data-tone': tone, ...(topic && { 'data-topic': topic }) },
    text,
  );
  notice.addEventListener('click', () => notice.remove());
  list.append(notice);
  if (list.children.length > MOST_SHOWN)
    (list.querySelector(':not([data-topic=file])') ?? list.firstElementChild)?.remove();
  if (topic !== 'file') setTimeout(() => notice.remove(), WARNING_SHOWN_MS);
}

export function clearNotices(topic: Topic): void {
  for (const notice of byId('notices', HTMLElement).querySelectorAll(`[data-topic=${topic}]`)) notice.remove();
}

export function showWarnings(reply: { warnings: string[] }, topic?: Topic): void {
  const warnings = reply.warnings.filter((warning) => !namesHiddenField(warning));
  const others = warnings.length > MOST_SHOWN ? [`and ${warnings.length - MOST_SHOWN} more`] : [];
  if (warnings.length > 0) showNotice([...warnings.slice(0, MOST_SHOWN), ...others].join('\n'), 'warn', topic);
}
