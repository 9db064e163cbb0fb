// The second half of a double click is no decision of its own.
import { byId, onClick } from '../dom.js';

const DOUBLE_CLICK_MS = 500;
const DOUBLE_TAP_PX = 24;

/** It presses no button that has only just come under the pointer, and none that is marked `data-once`. */
export function ignoreSecondClicks(): void {
  let first: { button: Element | null; event: MouseEvent } | undefined;
  let isTouch = false;
  addEventListener('pointerdown', ({ pointerType }) => (isTouch = pointerType === 'touch'), true);
  addEventListener(
    'click',
    (event) => {
      // Made by a key or a script.
      if (event.detail === 0 || !(event.target instanceof Element)) return;
      const [before, button] = [first, event.target.closest('button')];
      first = { button, event };
      if (!before || !button || button.id === 'emergency-stop') return;
      // Not every phone counts taps.
      const isSecondTap =
        isTouch &&
        event.timeStamp - before.event.timeStamp < DOUBLE_CLICK_MS &&
        Math.hypot(event.clientX - before.event.clientX, event.clientY - before.event.clientY) < DOUBLE_TAP_PX;
      if (event.detail === 1 && !isSecondTap) return;
      if (button === before.button && !button.hasAttribute('data-once')) return;
      first = { button: before.button, event };
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}

/** For a button whose second press would take back, or do twice, what the first did. */
export function onSingleClick(id: string, listener: () => void): void {
  byId(id, HTMLElement).dataset.once = '';
  onClick(id, listener);
}

/** Returns what asks the question. The button takes no answer, by pointer or key, before that can have been read. */
export function confirmation(button: HTMLButtonElement): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  button.dataset.once = '';
  button.addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && event.preventDefault());
  button.addEventListener(
    'click',
    (event) => {
      if (button.ariaDisabled !== 'true') return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    true,
  );
  return () => {
    button.ariaDisabled = 'true';
    clearTimeout(timer);
    timer = setTimeout(() => (button.ariaDisabled = null), DOUBLE_CLICK_MS);
  };
}
