import { byId, element, onClick } from '../dom.js';

export interface Shortcut {
  /** The key caps, apart by spaces. */
  label: string;
  meaning: string;
  /** By `KeyboardEvent.key`, in lower case. */
  keys: Record<string, () => void>;
}

function belongsToTarget({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  return target.closest(key === ' ' ? 'input, select, dialog, button, summary' : 'input, select, dialog') !== null;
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

  const actions = new Map(all.flatMap(({ keys }) => Object.entries(keys)));
  document.addEventListener('keydown', (event) => {
    const act = actions.get(event.key.toLowerCase());
    // Many layouts need AltGr, which reads as Ctrl and Alt, for the brackets.
    const isBrowsers = event.metaKey || (event.ctrlKey && !event.altKey);
    if (!act || isBrowsers || event.defaultPrevented || belongsToTarget(event)) return;
    event.preventDefault();
    act();
  });
}
