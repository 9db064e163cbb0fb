// All the examples, each with its picture. Only a click, Enter or Space loads one.
import { Resolver } from '../../core/scenario/fill-defaults.js';
import { parseScenario } from '../../core/scenario/file/scenario-file.js';
import { scenarioSchema } from '../../core/scenario/schema.js';
import { byId, element, onClick } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { pageMode } from '../page-mode.js';
import { EXAMPLES } from './examples.js';
import './gallery.css';
import { pictureOf } from './picture.js';

const ARROW_STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

function tileOf(name: string, text: string): HTMLElement {
  const scenario = Resolver.trustingUnits().scenario(scenarioSchema.parse(parseScenario(text, name).scenario));
  const words = [element('strong', {}, scenario.title ?? name), element('span', {}, scenario.description ?? '')];
  return element('button', { 'data-example': name }, pictureOf(scenario), ...words);
}

export function mountGallery(session: LiveSession, load: (name: string, text: string) => void): void {
  const [dialog, list] = [byId('gallery', HTMLDialogElement), byId('gallery-list', HTMLElement)];
  const hasScene = new Promise<void>((resolve) => session.onChange(() => session.scenario && resolve()));

  function open(): void {
    if (list.childElementCount === 0)
      for (const [name, text] of Object.entries(EXAMPLES)) {
        list.appendChild(tileOf(name, text)).addEventListener('click', () => {
          dialog.close();
          scrollTo(0, 0);
          void hasScene.then(() => load(name, text));
        });
      }
    dialog.showModal();
  }
  dialog.addEventListener('keydown', (event) => {
    const step = ARROW_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const tiles = [...list.querySelectorAll('button')];
    tiles.at(Math.max(0, tiles.findIndex((tile) => tile === document.activeElement) + step))?.focus();
  });
  onClick('examples', open);
  onClick('empty-examples', open);

  if (!pageMode.isGallery) return;
  // A published gallery begins at the list, which has its own entry in the tab's history, for Back to return to.
  const isAtList = () => history.state === null && location.hash === '';
  dialog.addEventListener('close', () => isAtList() && history.pushState({}, ''));
  addEventListener('popstate', () => (isAtList() ? open() : dialog.close()));
  if (isAtList()) open();
}
