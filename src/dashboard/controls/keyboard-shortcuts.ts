import { byId, element, onClick } from '../dom.js';
import { ignoreSecondClicks } from './double-clicks.js';

export interface Shortcut {
  /** The key caps, apart by spaces. */
  label: string;
  meaning: string;
  /** By `KeyboardEvent.key`, in lower case. */
  keys: Record<string, () => void>;
}

/** Held down, these would go on removing, adding or wiping. */
const UNREPEATED_KEYS = ['delete', 'a', 'r', 'c', ' '];
const TYPED_IN = 'input, textarea, [contenteditable], [role=listbox], [role=menu]';

function belongsToTarget({ key, target, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (document.querySelector('dialog[open]')) return true;
  if (!(target instanceof Element)) return false;
  if (target instanceof HTMLSelectElement) return !ctrlKey && !metaKey;
  return target.closest(key === ' ' ? `${TYPED_IN}, button, summary` : TYPED_IN) !== null;
}

/** A control that was only clicked does not keep the focus, since Space would then press it again. */
function returnFocusAfterClicks(): void {
  let isPointing = false;
  addEventListener('pointerdown', () => (isPointing = true), true);
  addEventListener('keydown', () => (isPointing = false), true);
  const giveBack = ({ type, target }: Event) => {
    const control =
      target instanceof Element
        ? target.closest<HTMLElement>(type === 'click' ? 'button, summary, [type=checkbox], [type=range]' : 'select')
        : null;
    if (isPointing && !control?.closest('dialog')) control?.blur();
  };
  // Before a dialog opens, which gives the focus back on closing.
  for (const type of ['click', 'change']) addEventListener(type, giveBack, true);
}

/** The legend is made from the same list that binds the keys, so the two cannot differ. */
export function mountKeys(shortcuts: Shortcut[]): void {
  const showLegend = () => byId('help-dialog', HTMLDialogElement).showModal();
  const all = [...shortcuts, { label: '?', meaning: 'This list', keys: { '?': showLegend } }];
  for (const { label, meaning } of all) {
    const term = element('dt');
    term.append(...label.split(' ').flatMap((cap) => [element('kbd', {}, cap), ' ']));
    byId('legend', HTMLElement).append(term, element('dd', {}, meaning));
  }
  onClick('help', showLegend);
  returnFocusAfterClicks();
  ignoreSecondClicks();

  const actions = new Map(all.flatMap(({ keys }) => Object.entries(keys)));
  document.addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    const act = actions.get(key === 'z' && event.shiftKey ? 'y' : key);
    // Many layouts need AltGr, which reads as Ctrl and Alt, for the brackets.
    const isBrowsers = (event.metaKey || (event.ctrlKey && !event.altKey)) && !['z', 'y'].includes(key);
    if (isBrowsers || event.defaultPrevented || (event.altKey && /^[a-z]$/.test(key))) return;
    // A list would jump to the entry that begins with a letter, and so load or change something unasked.
    if (event.target instanceof HTMLSelectElement && /^\S$/.test(key)) event.preventDefault();
    if (!act || belongsToTarget(event)) return;
    event.preventDefault();
    if (!event.repeat || !UNREPEATED_KEYS.includes(key)) act();
  });
}
