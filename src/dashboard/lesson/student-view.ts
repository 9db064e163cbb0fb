// The same page with less on it: what a student needs, laid out for a phone.
import type { Shortcut } from '../controls/keyboard-shortcuts.js';
import { byId, onClick } from '../dom.js';
import { pageMode } from '../page-mode.js';
import './student-view.css';

const root = document.documentElement;

export const isStudentView = (): boolean => root.dataset.view === 'student';

/** A key must not change what the student cannot see. */
export const onlyInEditor = (shortcuts: Shortcut[]): Shortcut[] =>
  pageMode.isLocked
    ? []
    : shortcuts.map(({ keys, ...legend }) => ({
        ...legend,
        keys: Object.fromEntries(Object.entries(keys).map(([key, act]) => [key, () => isStudentView() || act()])),
      }));

function showView(view: 'student' | 'editor'): void {
  root.dataset.view = view;
  byId('switch-view', HTMLElement).textContent = view === 'student' ? 'Editor' : 'Student’s view';
}

export function mountStudentView(): void {
  root.toggleAttribute('data-gallery', pageMode.isGallery);
  root.toggleAttribute('data-locked', pageMode.isLocked);
  showView(pageMode.isPublished ? 'student' : 'editor');
  if (!pageMode.isLocked) onClick('switch-view', () => showView(isStudentView() ? 'editor' : 'student'));
  onClick('download-data', () => byId('download-trajectory', HTMLElement).click());
  onClick('send-changes', () => byId('share', HTMLElement).click());
  // The scene takes up much of a page that scrolls, so here only a pinch, or Ctrl and the wheel, zooms it.
  byId('scene', HTMLElement).parentElement?.addEventListener(
    'wheel',
    (event) => {
      if (isStudentView() && !event.ctrlKey) event.stopPropagation();
    },
    { capture: true, passive: true },
  );
}
