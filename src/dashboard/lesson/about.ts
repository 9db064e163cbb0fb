// The scenario's title and description.
import { byId, onClick, setText } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import './lesson.css';

export function mountAbout(session: LiveSession): void {
  const [title, about, description, more] = ['title', 'about', 'description', 'read-more'].map((id) =>
    byId(id, HTMLElement),
  );
  const untitled = 'Pendulum cluster';

  /** A long text is folded, so that it does not push the scene and the sliders apart. */
  function offerMore(): void {
    const isOpen = about.classList.contains('unfolded');
    setText(more, isOpen ? 'Less' : 'More');
    more.hidden = !isOpen && description.scrollHeight <= description.clientHeight + 1;
  }
  onClick('read-more', () => {
    about.classList.toggle('unfolded');
    offerMore();
  });
  new ResizeObserver(offerMore).observe(description);

  session.onChange(() => {
    const heading = session.scenario?.title?.trim() ?? '';
    const text = session.scenario?.description?.trim() ?? '';
    if (title.textContent !== (heading || untitled)) document.title = title.textContent = heading || untitled;
    if (description.textContent === text) return;
    description.textContent = text;
    about.hidden = text === '';
    about.classList.remove('unfolded');
    offerMore();
  });
}
